// The graph at the moment, over faint traces of what had ended or been corrected by then.

const STANDINGS = ["holds", "corrected", "superseded"];
const CURVE_POINTS = 12;

function drawGraph(canvas, facts, { focus, picked }) {
  const { x_range, y_range } = canvas.plot;
  const { clientWidth, clientHeight } = byId("graph");
  const scale = [
    clientWidth / (x_range.end - x_range.start),
    clientHeight / (y_range.end - y_range.start),
  ];
  // Pixels here run upwards, like the plot's own y.
  const pixelOf = (entityId) => scene.entities[entityId].place.map((v, axis) => v * scale[axis]);
  const at = ([x, y]) => ({ x: x / scale[0], y: y / scale[1] });
  const line = (points) => ({ xs: points.map((p) => at(p).x), ys: points.map((p) => at(p).y) });

  const rank = (fact) => (fact.id === picked ? -1 : STANDINGS.indexOf(fact.standing));
  const shown = facts.filter((fact) => fact.standing !== "later").sort((a, b) => rank(a) - rank(b));
  const nodes = nodesOf(shown, focus);
  const room = new Room();
  const labelOf = (id) => shortened(nameOf(id), 22);
  // The entity whose timeline is shown wears its name. The others are dots with a name beside.
  const boxOf = (id) =>
    id === focus ? [widthOf(labelOf(id), 13) + 20, 26] : [nodes.get(id).size, nodes.get(id).size];
  for (const id of nodes.keys()) room.take(pixelOf(id), ...boxOf(id));
  const focusLabel = nodes.has(focus)
    ? [{ ...at(pixelOf(focus)), text: labelOf(focus), ink: "#ffffff" }]
    : [];

  const nodeLabels = [...nodes].flatMap(([id, { size, ink }]) => {
    if (id === focus) return [];
    const [text, [x, y]] = [labelOf(id), pixelOf(id)];
    const width = widthOf(text, 12) + 6;
    const away = (size / 2 + 10) * (scene.entities[id].place[1] > 0.6 ? 1 : -1);
    const spot = [y + away, y - away].find((one) => room.claim([x, one], width, 16));
    return spot === undefined ? [] : { ...at([x, spot]), text, ink };
  });

  const [edges, grips, arrows, edgeLabels] = [[], [], [], []];
  const drawnBetween = new Map();
  for (const fact of shown) {
    const pair = [fact.subject, fact.object].sort();
    const index = drawnBetween.get(pair.join()) ?? 0;
    drawnBetween.set(pair.join(), index + 1);
    const bend = Math.ceil(index / 2) * (index % 2 ? 22 : -22) * (pair[0] === fact.subject ? 1 : -1);
    const { pointAt, angleAt, length } = curve(pixelOf(fact.subject), pixelOf(fact.object), bend);
    const points = Array.from({ length: CURVE_POINTS + 1 }, (_, i) => pointAt(i / CURVE_POINTS));
    const { id, standing, relation } = fact;
    const stroke = colour(id === picked ? "picked" : `${standing}-line`);
    const width = id === picked ? 2.5 : standing === "holds" ? 1.6 : 1.1;
    const dash = standing === "corrected" ? [5, 4] : [];
    edges.unshift({ ...line(points), id, standing, line: stroke, width, dash });
    grips.push({ ...line(points.slice(3, -3)), id, tip: tipOf(fact) });
    const tip = Math.max(0.5, 1 - (rimOf(boxOf(fact.object), angleAt(1)) + 6) / length);
    arrows.push({ ...at(pointAt(tip)), angle: angleAt(tip) - Math.PI / 2, line: stroke });

    const text = shortened(relation, 20);
    const [textWidth, angle] = [widthOf(text, 10) + 6, Math.atan(Math.tan(angleAt(0.5)))];
    const fits = (t) => textWidth + 24 < length && room.claim(pointAt(t), textWidth, 11, angle);
    const spot = [0.5, 0.58, 0.42, 0.64, 0.36].find(fits);
    const ink = colour(standing === "corrected" ? "corrected-ink" : "muted");
    if (spot) edgeLabels.push({ ...at(pointAt(spot)), text, angle, ink });
  }

  const dots = [...nodes].map(([id, look]) => ({ ...at(pixelOf(id)), ...look, id, tip: nameOf(id) }));
  const layers = { edges, grips, arrows, edgeLabels, nodes: dots, nodeLabels, focusLabel };
  for (const [name, rows] of Object.entries(layers)) canvas.fill(name, rows);
}

/** How each entity looks, by id, in the order in which their labels get room. */
function nodesOf(facts, focus) {
  const nodes = new Map();
  const ink = colour("ink");
  if (focus in scene.entities) nodes.set(focus, { size: 20, fill: ink, line: ink, ink });
  for (const standing of STANDINGS) {
    const look = {
      size: standing === "holds" ? 14 : 10,
      fill: colour(`${standing}-fill`),
      line: standing === "holds" ? "#ffffff" : colour(`${standing}-line`),
      ink: colour({ holds: "ink", corrected: "corrected-ink", superseded: "muted" }[standing]),
    };
    for (const fact of facts.filter((one) => one.standing === standing)) {
      for (const id of [fact.subject, fact.object]) if (!nodes.has(id)) nodes.set(id, look);
    }
  }
  return nodes;
}

/** How far it is from a box's middle to its rim, in that direction. */
function rimOf([width, height], angle) {
  return Math.min(width / Math.abs(Math.cos(angle)), height / Math.abs(Math.sin(angle))) / 2;
}

/** An arc between two points, which bows out by `bend` pixels. `t` runs from 0 to 1 along it. */
function curve([x0, y0], [x1, y1], bend) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const length = Math.hypot(dx, dy) || 1;
  const pointAt = (t) => {
    const bow = (4 * t * (1 - t) * bend) / length;
    return [x0 + t * dx - bow * dy, y0 + t * dy + bow * dx];
  };
  const angleAt = (t) => Math.atan2(dy, dx) + Math.atan((4 * (1 - 2 * t) * bend) / length);
  return { pointAt, angleAt, length };
}

/** The cells of the plot that marks have taken. A label with no room is left out until a zoom. */
class Room {
  static CELL = 3;
  taken = new Set();

  take(...box) {
    for (const cell of Room.cellsOf(...box)) this.taken.add(cell);
  }

  claim(...box) {
    for (const cell of Room.cellsOf(...box)) if (this.taken.has(cell)) return false;
    this.take(...box);
    return true;
  }

  static *cellsOf([x, y], width, height, angle = 0) {
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const cell = (pixel) => Math.round(pixel / Room.CELL);
    for (let along = 1 - width / 2; along < width / 2; along += Room.CELL) {
      for (let across = 2 - height / 2; across < height / 2; across += Room.CELL) {
        yield `${cell(x + along * cos - across * sin)} ${cell(y + along * sin + across * cos)}`;
      }
    }
  }
}
