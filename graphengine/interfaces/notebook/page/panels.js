// The parts of the page that are plain text: the heading, the sliders' labels, facts and sources.

const BADGES = { holds: "true", superseded: "superseded", later: "not yet", corrected: "corrected" };
const ROLES = {
  supports: ["Said", "holds"],
  ends: ["Ended", "superseded"],
  retracts: ["Corrected", "corrected"],
};

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Times are already on the space's wall clock, so they are written as if in UTC. */
function written(time, timeStyle) {
  return new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle, timeZone: "UTC" });
}

function writeScope() {
  const [shown, space] = [counted(scene.facts.length, "fact"), `the space “${scene.space}”`];
  byId("scope").textContent = scene.isWhole
    ? `${shown} in ${space}`
    : `A neighbourhood: ${shown} near ${shortened(nameOf(scene.focus) || "this entity")}. ` +
      `In all, ${space} holds ${scene.total.toLocaleString("en")}.`;
  const entities = Object.entries(scene.entities).sort(([, a], [, b]) => a.name.localeCompare(b.name));
  byId("entity").append(...entities.map(([id, { name }]) => new Option(shortened(name, 60), id)));
  byId("entity").hidden = entities.length === 0;
}

function writeControls({ focus, trueAt, knownAt }, [first, last]) {
  byId("title").textContent = nameOf(focus) || "No facts";
  byId("entity").value = focus;
  Object.assign(byId("true-at"), { min: first, max: last, value: trueAt });
  Object.assign(byId("known-at"), { max: scene.steps.length, value: knownAt });
  byId("true-label").value = written(trueAt, last - first < 30 * DAY ? "short" : undefined);
  byId("true-note").textContent = `in the world, ${scene.zone}`;
  byId("known-label").value = knownAt ? written(scene.steps[knownAt - 1], "medium") : "The start";
  byId("known-note").textContent = `after ${knownAt} of ${counted(scene.steps.length, "write")}`;
  for (const axis of ["true", "known"]) {
    byId(`${axis}-at`).ariaValueText = byId(`${axis}-label`).value;
  }
}

function writeFacts(facts, { focus, picked }) {
  const holding = facts.filter((fact) => fact.standing === "holds");
  holding.sort((a, b) => touches(b, focus) - touches(a, focus) || a.text.localeCompare(b.text));
  const items = holding.map((fact) => {
    const parts = [element("span", {}, fact.text), element("small", {}, periodOf(fact))];
    const properties = { value: fact.id, ariaPressed: String(fact.id === picked) };
    return element("li", {}, element("button", properties, ...parts));
  });
  const hadKeyboard = byId("facts").contains(document.activeElement);
  byId("count").textContent = counted(holding.length, "fact");
  byId("facts").replaceChildren(...items);
  if (hadKeyboard) byId("facts").querySelector("[aria-pressed=true]")?.focus();
}

function writeSource(facts, { picked }) {
  const fact = facts.find((one) => one.id === picked);
  if (!fact) {
    const hint = "Pick a bar, an edge or a fact to see the words that it came from.";
    byId("source").replaceChildren(element("p", { className: "hint" }, hint));
    return;
  }
  const badge = element("span", { className: `badge ${fact.standing}` }, BADGES[fact.standing]);
  const quotes = Object.entries(ROLES).flatMap(([role, [verb, className]]) =>
    fact.quotes
      .filter((quote) => quote.role === role)
      .map(({ text, author, at }) => {
        const origin = element("small", {}, `${verb}${author && ` by ${author}`}, ${at}`);
        return element("blockquote", { className }, text, origin);
      }),
  );
  const title = element("h3", {}, fact.text, " ", badge, " ", element("small", {}, periodOf(fact)));
  byId("source").replaceChildren(title, ...quotes);
}
