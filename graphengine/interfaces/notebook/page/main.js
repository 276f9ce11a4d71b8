// Holds the state, and redraws when a control changes it.

const state = { focus: scene.focus, trueAt: scene.trueAt, knownAt: scene.knownAt, picked: null };
const allVersions = scene.facts.flatMap((fact) => fact.versions);
const bounds = boundsOf(allVersions);
const extent = extentOf(allVersions, scene.trueAt);
const [timeline, graph] = await Promise.all(["timeline", "graph"].map(Canvas.embed));
let isDrawPending = false;

function update(change) {
  Object.assign(state, change);
  if (isDrawPending) return;
  isDrawPending = true;
  document.body.ariaBusy = "true";
  requestAnimationFrame(() => {
    isDrawPending = false;
    const facts = factsAt(state.trueAt, state.knownAt);
    writeControls(state, extent);
    writeFacts(facts, state);
    writeSource(facts, state);
    drawTimeline(timeline, facts, state);
    drawGraph(graph, facts, state);
    document.body.ariaBusy = String(isDrawPending);
  });
}

function focusOn(focus) {
  const own = allVersions.filter((version) => touches(version, focus));
  const [start, end] = extentOf(own, state.trueAt);
  timeline.plot.x_range.setv({ start, end });
  update({ focus });
}

/** The timeline widens if it must, to keep the moment in view. */
function moveTrueAt(trueAt) {
  const range = timeline.plot.x_range;
  if (trueAt < range.start) range.start = extent[0];
  if (trueAt > range.end) range.end = extent[1];
  update({ trueAt });
}

const pick = (picked) => update({ picked });
const moveKnownAt = (step) => update({ knownAt: Math.max(0, Math.min(step, scene.steps.length)) });

byId("true-at").oninput = ({ target }) => moveTrueAt(target.valueAsNumber);
byId("true-back").onclick = () => moveTrueAt(bounds.findLast((t) => t < state.trueAt) ?? extent[0]);
byId("true-on").onclick = () => moveTrueAt(bounds.find((t) => t > state.trueAt) ?? extent[1]);
byId("known-at").oninput = ({ target }) => moveKnownAt(target.valueAsNumber);
byId("known-back").onclick = () => moveKnownAt(state.knownAt - 1);
byId("known-on").onclick = () => moveKnownAt(state.knownAt + 1);
byId("entity").onchange = ({ target }) => focusOn(target.value);
byId("facts").onclick = ({ target }) => pick(target.closest("button")?.value ?? state.picked);
timeline.onPick("bars", pick);
graph.onPick("grips", pick);
graph.onPick("nodes", focusOn);
for (const canvas of [timeline, graph]) canvas.onRescale(() => update({}));

// The margins leave room for the outermost labels.
graph.plot.x_range.setv({ start: -0.16, end: 1.16 });
graph.plot.y_range.setv({ start: -0.11, end: 1.11 });
writeScope();
focusOn(scene.focus);
