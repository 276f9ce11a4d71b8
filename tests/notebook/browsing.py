"""The explorer in headless Chromium, as a person would use it."""

import shutil

# Left alone, Chromium calls home.
_FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
_ROWS = """name => {
    const data = Bokeh.documents.map(d => d.get_model_by_name(name)).find(Boolean).data;
    const keys = Object.keys(data);
    return [...data[keys[0]]].map((_, i) => Object.fromEntries(keys.map(k => [k, data[k][i]])));
}"""
_PIXEL = """([name, x, y]) => {
    const view = [...Bokeh.index].find(one => one.model.name === name);
    return {x: view.frame.x_scale.compute(x), y: view.frame.y_scale.compute(y)};
}"""


def find_chromium():
    return shutil.which("chromium") or shutil.which("chromium-browser")


def launch(playwright):
    return playwright.chromium.launch(executable_path=find_chromium(), args=_FLAGS.split())


class Screen:
    """A page or a frame that holds the explorer. Every action waits for the redraw."""

    def __init__(self, frame):
        self.frame = frame
        self.settle()

    def settle(self):
        self.frame.wait_for_selector("body[aria-busy=false]")

    def text(self, selector):
        return self.frame.text_content(selector)

    def facts(self):
        return self.frame.locator("#facts span").all_text_contents()

    def rows(self, source):
        """What a layer of a plot is drawing."""
        return self.frame.evaluate(_ROWS, source)

    def standings(self):
        return {bar["tip"].partition(" · ")[0]: bar["standing"] for bar in self.rows("bars")}

    def press(self, selector, key):
        self.frame.press(selector, key)
        self.settle()

    def click(self, selector, **options):
        self.frame.click(selector, **options)
        self.settle()

    def slide(self, selector, fraction):
        width = self.frame.locator(selector).bounding_box()["width"]
        self.click(selector, position={"x": width * fraction, "y": 8})

    def spot(self, plot, x, y):
        """Where a point of a plot's data is, in the plot's element."""
        return self.frame.evaluate(_PIXEL, [plot, x, y])

    def bar_spot(self, words):
        [bar] = [bar for bar in self.rows("bars") if words in bar["tip"]]
        middle = (bar["left"] + bar["right"]) / 2, (bar["top"] + bar["bottom"]) / 2
        return self.spot("timeline", *middle)
