// One entity's facts as bars, in a row for each relation. The plot's y is in pixels, downwards.

const LANE = 30;
const BAR = 23;
const THINNEST_BAR = 7;
const ROW_PADDING = 5;

function drawTimeline(canvas, facts, { focus, trueAt, picked }) {
  const { x_range, y_range } = canvas.plot;
  const width = byId("timeline").clientWidth;
  const perPixel = (x_range.end - x_range.start) / width;
  const toPixel = (time) => (time - x_range.start) / perPixel;
  const toTime = (pixel) => x_range.start + pixel * perPixel;

  const [rows, bars, labels] = [[], [], []];
  let height = 0;
  for (const [title, group] of rowsOf(facts, focus)) {
    const shapes = group.flatMap((fact) => shapeOf(fact, focus, toPixel, width) ?? []);
    const lanes = intoLanes(shapes);
    lanes.forEach((lane, index) => {
      const y = height + ROW_PADDING + LANE * (index + 0.5);
      for (const { fact, left, right, text, middle, isInside } of lane) {
        const { id, standing } = fact;
        const fill = colour(`${standing}-fill`);
        bars.push({
          id,
          standing,
          tip: tipOf(fact),
          left: toTime(left + 1),
          right: toTime(right - 1),
          top: y - BAR / 2,
          bottom: y + BAR / 2,
          fill,
          line: colour(id === picked ? "picked" : `${standing}-line`),
          width: id === picked ? 2.5 : 1,
          hatch: standing === "corrected" ? "/" : " ",
        });
        const ink = colour(standing === "holds" && !isInside ? "holds-line" : `${standing}-ink`);
        labels.push({ x: toTime(middle), y, text, ink, ground: isInside ? fill : "#ffffff" });
      }
    });
    const rowHeight = Math.max(lanes.length, 1) * LANE + 2 * ROW_PADDING;
    const style = `height: ${rowHeight}px; line-height: ${LANE + 2 * ROW_PADDING}px`;
    rows.push(element("div", { title, style }, title));
    height += rowHeight;
  }

  byId("relations").replaceChildren(...rows);
  byId("no-bars").hidden = rows.length > 0;
  y_range.setv({ start: Math.max(height, 1), end: 0 });
  canvas.fill("bars", bars);
  canvas.fill("barLabels", labels);
  canvas.fill("cursor", [{ x: trueAt }]);
}

/** Facts by relation. Those that point at the entity come last, under an arrow. */
function rowsOf(facts, focus) {
  const rows = new Map();
  const own = facts.filter((fact) => touches(fact, focus));
  const isIncoming = (fact) => fact.subject !== focus;
  own.sort((a, b) => isIncoming(a) - isIncoming(b) || a.relation.localeCompare(b.relation));
  for (const fact of own) {
    const title = isIncoming(fact) ? `← ${fact.relation}` : fact.relation;
    rows.set(title, [...(rows.get(title) ?? []), fact]);
  }
  return rows;
}

/** A bar and its label in pixels, or null if it is out of view. A label too long goes beside it. */
function shapeOf(fact, focus, toPixel, width) {
  const [start, end] = [toPixel(fact.start ?? -Infinity), toPixel(fact.end ?? Infinity)];
  if (end < 0 || start > width) return null;
  const left = Math.max(start, -10);
  const right = Math.max(Math.min(end, width + 10), left + THINNEST_BAR);
  const text = shortened(nameOf(fact.subject === focus ? fact.object : fact.subject));
  const room = widthOf(text, 12) + 16;
  const isInside = room <= Math.min(right, width) - Math.max(left, 0);
  const beside = right + room <= width ? right : left - room;
  const from = isInside ? Math.max(left, 0) : beside;
  const reach = [Math.min(left, from), Math.max(right, from + room)];
  return { fact, left, right, text, middle: from + room / 2, isInside, reach };
}

/** As few lanes as keep bars and labels apart. What was corrected lies below what is believed. */
function intoLanes(shapes) {
  const isCorrected = (shape) => shape.fact.standing === "corrected";
  const overlap = (a, b) => a.reach[0] < b.reach[1] - 0.5 && b.reach[0] < a.reach[1] - 0.5;
  const lanes = [];
  for (const shape of shapes.sort((a, b) => isCorrected(a) - isCorrected(b) || a.left - b.left)) {
    const free = lanes.find((lane) => !lane.some((other) => overlap(shape, other)));
    if (free) free.push(shape);
    else lanes.push([shape]);
  }
  return lanes;
}
