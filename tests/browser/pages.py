"""Reading and working a page."""

import time
from functools import cache, partial
from unittest.mock import ANY

import pytest

from prml5.state.links import read_link
from tests.support import LIBRARY, repeatable

FIGURE = """[...Bokeh.index.all_views()].filter((view) => view.model.type === "Plot")"""
INK = f"""slot => {{
  const {{canvas, ctx}} = {FIGURE}[slot].canvas_view.primary;
  const {{data}} = ctx.getImageData(0, 0, canvas.width, canvas.height);
  return data.filter((red, i) => i % 4 === 0 && Math.abs(red - data[i + 2]) > 40).length;
}}"""
"""How many pixels of a plot have a colour, which axes and grids do not."""
SNAPSHOTS = "async () => (await caches.keys()).filter((name) => name.startsWith('prml5-snapshot'))"
PARTS = f"""async () => {{
  const parts = {{}};
  for (const name of await ({SNAPSHOTS})()) {{
    const cache = await caches.open(name);
    for (const {{ url }} of await cache.keys()) parts[url.split("/").at(-1)] = {{ cache, url }};
  }}
  return parts;
}}"""


def plotted(page, layer, column, slot=0):
    """A column of what Bokeh draws."""
    return page.evaluate(
        f"[...{FIGURE}[{slot}].model.renderers.find((r) => r.name === '{layer}').data_source.data.{column}]"
    )


def wait_until(page, state="ready"):
    page.wait_for_selector(f"html[data-state={state}], html[data-state=failed]", state="attached")
    assert page.get_attribute("html", "data-state") != "failed" or state == "failed", page.inner_text("#loading")
    return page


def new_tab(context, url, state="ready", viewport=None):
    page = context.new_page()
    if viewport:
        page.set_viewport_size(viewport)
    page.goto(url, wait_until="domcontentloaded")
    return wait_until(page, state) if state else page


def stored(page):
    """Waits for the sign that the site works offline."""
    page.get_by_role("img", name="Works offline").wait_for()
    return page


def wait_for(condition, seconds=600):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def with_snapshot(page):
    wait_for(lambda: page.evaluate(f"async () => 'record' in await ({PARTS})()"), 180)
    return page


def readouts(page):
    found = "all => all.map((element) => [element.dataset.readout, Number(element.dataset.value)])"
    return dict(wait_until(page).locator("[data-readout]").evaluate_all(found))


def desktop_readouts(link):
    return _desktop_readouts(link.rpartition("/?")[2].removeprefix("?"))


@cache
def _desktop_readouts(link):
    state = read_link(link, LIBRARY).state
    numbers = state.run().result(state.step).numbers()
    approx = partial(pytest.approx, rel=2e-3, abs=1e-6, nan_ok=True)
    close = {name: approx(value) for name, value in repeatable(state, numbers).items()}
    return dict.fromkeys(numbers, ANY) | close


def check_matches_desktop(page):
    """The address is a link to what is on screen, and the desktop gets the same numbers from it."""
    assert readouts(page) == desktop_readouts(page.url), page.url
    assert page.evaluate(INK, 0) > 200


def go(page, link):
    """Moves to a link without loading the page again."""
    page.evaluate("link => { history.pushState(null, '', link); dispatchEvent(new PopStateEvent('popstate')) }", link)
    return wait_until(page)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    return wait_until(page)


def open_more(page):
    if not page.locator(".more").evaluate("details => details.open"):
        page.get_by_text("More", exact=True).click()
    return wait_until(page)


def paste(page, text):
    """Brings data in through the dialog."""
    press(page, "Your data").get_by_label("Paste cells").fill(text)
    page.keyboard.press("Tab")
    return press(wait_until(page), "Use these data")


def spot(page, x, y, slot=0):
    """The pixel at fractions of a frame, from its lower left corner."""
    box = page.locator(".frame").nth(slot).bounding_box()
    return box["x"] + x * box["width"], box["y"] + (1 - y) * box["height"]


def add_point(page, x, y, tool="Add points"):
    press(page, tool).mouse.click(*spot(page, x, y))
    return wait_until(page)


def overflow(page):
    return page.evaluate(
        "[document.documentElement.scrollWidth - innerWidth, document.documentElement.scrollHeight - innerHeight]"
    )
