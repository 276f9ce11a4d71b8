// What the timeline and the graph share: colours, labels, and the way into a Bokeh plot.

const pageStyle = getComputedStyle(document.body);
const colour = (name) => pageStyle.getPropertyValue(`--${name}`).trim();
const ruler = document.createElement("canvas").getContext("2d");

function widthOf(text, size) {
  ruler.font = `${size}px ${pageStyle.fontFamily}`;
  return ruler.measureText(text).width;
}

/** On one line, and cut to a length that a plot has room for. */
function shortened(text, length = 28) {
  const letters = [...text.replace(/\s+/g, " ")];
  return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : letters.join("");
}

const tipOf = (fact) => [shortened(fact.text, 120), periodOf(fact)].filter(Boolean).join(" · ");

/** An element. Strings among its children become text, never markup. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const byId = (id) => document.getElementById(id);

/** One of the plots that plots.py lays out. */
class Canvas {
  static async embed(name) {
    const views = await Bokeh.embed.embed_item(plots[name], name);
    return new Canvas(views.roots[0].model);
  }

  constructor(plot) {
    this.plot = plot;
  }

  source(name) {
    return this.plot.document.get_model_by_name(name);
  }

  fill(name, rows) {
    const source = this.source(name);
    const columns = new Set([...source.columns(), ...Object.keys(rows[0] ?? {})]);
    source.data = Object.fromEntries([...columns].map((key) => [key, rows.map((row) => row[key])]));
  }

  /** Calls back with the id of a row that is clicked. */
  onPick(name, callback) {
    const source = this.source(name);
    source.selected.properties.indices.change.connect(() => {
      const [index] = source.selected.indices;
      if (index === undefined) return;
      const id = source.data.id[index];
      queueMicrotask(() => {
        source.selected.clear();
        callback(id);
      });
    });
  }

  /** Labels are placed in pixels, so they are placed again after a resize or a zoom. */
  onRescale(callback) {
    const { properties, x_range } = this.plot;
    for (const signal of [properties.inner_width, properties.inner_height, x_range]) {
      signal.change.connect(callback);
    }
  }
}
