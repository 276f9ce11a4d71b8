// What the facts look like at a valid time and a system time. Nothing here draws.

const { scene, plots } = JSON.parse(document.getElementById("data").textContent);
const DAY = 86_400_000;

const nameOf = (entityId) => scene.entities[entityId]?.name ?? "";
const touches = (fact, entityId) => fact.subject === entityId || fact.object === entityId;
const isKnown = (row, step) => row.recorded <= step && step < (row.expired ?? Infinity);

/** Each fact that had been recorded by then, in its version of that time, with its standing. */
function factsAt(trueAt, knownAt) {
  return scene.facts.flatMap(({ id, versions, quotes, isHandedOn }) => {
    const version = versions.findLast((one) => one.recorded <= knownAt);
    if (!version) return [];
    const isBelieved = isKnown(version, knownAt);
    if (!isBelieved && isHandedOn && version === versions.at(-1)) return [];
    const lastBelieved = isBelieved ? knownAt : version.expired - 1;
    return {
      ...version,
      id,
      standing: isBelieved ? standingAt(version, trueAt) : "corrected",
      quotes: quotes.filter((one) => isKnown(one, one.role === "retracts" ? knownAt : lastBelieved)),
    };
  });
}

function standingAt({ start, end }, trueAt) {
  if (trueAt < (start ?? -Infinity)) return "later";
  return trueAt < (end ?? Infinity) ? "holds" : "superseded";
}

/** The valid times at which something starts or ends, in order. */
function boundsOf(versions) {
  const times = versions.flatMap(({ start, end }) => [start, end]);
  return [...new Set(times)].filter((time) => time !== null).sort((a, b) => a - b);
}

/** A stretch of valid time that shows these versions, the present and the given moment. */
function extentOf(versions, moment) {
  const times = [...boundsOf(versions), scene.now, moment];
  const [first, last] = [Math.min(...times), Math.max(...times)];
  const margin = Math.max((last - first) * 0.04, DAY / 24);
  return [Math.floor(first - margin), Math.ceil(last + margin)];
}

function periodOf({ from, to, isEvent }) {
  if (isEvent && from === to) return from;
  if (from && to) return `${from} → ${to}`;
  if (to) return to.startsWith("by ") ? `ended ${to}` : `until ${to}`;
  return from.startsWith("by ") ? `begun ${from}` : from && `from ${from}`;
}
