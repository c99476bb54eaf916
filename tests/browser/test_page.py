"""The page's own behaviour, on the static site and under `panel serve` alike."""

import json
import socket
import sys
from xml.etree import ElementTree

import openpyxl
import pytest
from PIL import Image

from benchmarks.chromium import panel_server
from tests.browser.pages import check_matches_desktop, go, press, readouts, spot, wait_until
from tests.dashboard.test_session import TABLE
from tests.support import LIBRARY

BAND = "?demo=bayes&preset=band"


@pytest.fixture(scope="module")
def server():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with panel_server([sys.executable, "-m", "panel", "serve", "app", f"--port={port}", "--address=localhost"]) as url:
        yield url


@pytest.fixture(params=["site", "server"])
def url(request):
    host = request.getfixturevalue(request.param)
    return getattr(host, "url", host)


def test_the_gallery_leads_to_presets_and_back_skips_slider_positions(open_page, url):
    page = open_page(url)
    assert page.locator(".card img").count() == len(LIBRARY.presets)
    page.evaluate("window.sameLoad = true")
    page.get_by_role("link", name="Knowing what it does not know").click()
    for value in "456":
        wait_until(page).get_by_label("Gap").fill(f"0.{value}")
    assert wait_until(page).url == f"{url}{BAND}&gap=0.6"
    page.get_by_role("link", name="Mixture density", exact=True).click()
    check_matches_desktop(page)

    page.go_back()
    assert wait_until(page).get_by_label("Gap").input_value() == "0.6"
    check_matches_desktop(page)
    page.go_back()
    assert wait_until(page).locator("#gallery").is_visible()
    page.go_forward()
    page.go_forward()
    assert wait_until(page).url.endswith("preset=forward") and page.evaluate("window.sameLoad")


def test_replaying_training(open_page, url):
    page = open_page(f"{url}?demo=regression&preset=early-stopping")
    finished = readouts(page)
    assert readouts(press(page, "Reset"))["steps"] == 0
    assert readouts(press(page, "Step"))["steps"] == 1
    page.get_by_role("button", name="Play").click()
    page.wait_for_function("document.querySelector('[data-readout=steps]').dataset.value > 2")
    assert 2 < readouts(press(page, "Pause"))["steps"] < finished["steps"]
    check_matches_desktop(page)
    page.get_by_label("Training step").fill("27")
    assert wait_until(page).url.endswith("step=27")
    assert readouts(press(page, "Play")) == finished and "step=" not in page.url


def test_new_seed_copy_link_and_a_notice(open_page, url):
    page = open_page(f"{url}?demo=regression&preset=1&hidden=99&utm_source=mail")
    assert "1 to 20" in page.inner_text("#notices") and "utm" not in page.inner_text("#notices")
    press(press(press(page, "Dismiss"), "New seed"), "Copy link")
    page.get_by_role("button", name="Copied").wait_for()
    assert (
        page.evaluate("navigator.clipboard.readText()") == f"{url}?demo=regression&preset=three-units&seed=1&hidden=20"
    )
    assert not page.locator("#notices").is_visible()
    assert "diverged" in go(page, "?demo=regression&optimiser=descent&rate=10").inner_text("#notes")


def test_hammering_a_slider_and_switching_in_the_middle_of_training(open_page, url):
    page = open_page(f"{url}?demo=mdn&preset=mixture")
    for key in ["ArrowRight"] * 14 + ["ArrowLeft"] * 12:
        page.get_by_label("Hidden units").press(key)
    assert wait_until(page).url.endswith("hidden=7")
    check_matches_desktop(page)

    page.evaluate("document.querySelector('#tabs a').href = '?demo=mdn&preset=5&points=5000&steps=5000&hidden=20'")
    page.locator("#tabs a").first.click()
    page.wait_for_function("document.querySelector('[data-readout=points]').dataset.value === '5000'")
    assert page.get_attribute("html", "data-state") == "busy"
    page.get_by_role("link", name="Modes").click()
    assert wait_until(page).url.endswith("preset=modes")
    check_matches_desktop(page)


def test_the_mouse_adds_drags_and_removes_points(open_page, url):
    page = open_page(url + BAND)
    page.mouse.click(*spot(page, 0.5, 0.5))
    added = readouts(page)
    assert added["points"] == 31
    page.mouse.down()
    page.mouse.move(*spot(page, 0.5, 0.8), steps=5)
    assert readouts(page)["log_evidence"] != added["log_evidence"]  # before the button is let go
    page.mouse.up()
    assert float(wait_until(page).url.rpartition(",")[2]) == pytest.approx(1.3, abs=0.03)
    check_matches_desktop(page)

    press(page, "Remove").mouse.click(*spot(page, 0.5, 0.8))
    assert readouts(page)["points"] == 30
    page.keyboard.press("Control+z")
    page.keyboard.press("Control+z")
    assert readouts(page) == added


def test_a_finger_adds_and_drags_points(open_page, site):
    page = open_page(site.url + BAND, viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    page.touchscreen.tap(*spot(page, 0.5, 0.5))
    page.wait_for_function("location.hash")
    before, touches = wait_until(page).url, page.context.new_cdp_session(page)
    for kind, heights in [("touchStart", [0.5]), ("touchMove", [0.6]), ("touchMove", [0.75]), ("touchEnd", [])]:
        points = [dict(zip("xy", spot(page, 0.5, height), strict=True)) for height in heights]
        touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.wait_for_function("before => location.href !== before", arg=before)
    assert readouts(page)["points"] == 31 and page.evaluate("scrollY") == 0
    assert float(page.url.rpartition(",")[2]) == pytest.approx(1.08, abs=0.05)


def test_the_slice_and_the_diagram_answer_the_pointer(open_page, site):
    page = open_page(f"{site.url}?demo=mdn&preset=mixture")
    page.locator(".grip").hover()
    page.mouse.down()
    page.mouse.move(*spot(page, 0.5 - 0.3 / 1.24, 0.2), steps=3)
    page.mouse.up()
    assert float(wait_until(page).get_by_label("Slice position").input_value()) == pytest.approx(0.2, abs=0.011)

    widths = "Bokeh.documents[0].roots()[0].renderers[3].data_source.data.width.join()"
    plain = go(page, "?demo=regression").evaluate(widths)
    page.locator("#handles1 .spot").nth(3).click()
    page.wait_for_function(f"plain => {widths} !== plain", arg=plain)
    wait_until(page).get_by_label("by hand").fill("0")
    assert wait_until(page).url.endswith("weight=4#w=3:0")
    check_matches_desktop(page)


def test_own_data_by_file_drop_and_paste(open_page, url, tmp_path):
    workbook = openpyxl.Workbook()
    for row in [("<i>dose</i>", "response"), *((x, x % 7) for x in range(3, 90, 3))]:
        workbook.active.append(row)
    workbook.save(tmp_path / "trial.xlsx")
    page = press(open_page(url + BAND), "Your data")
    page.get_by_label("Choose a file").set_input_files(tmp_path / "trial.xlsx")
    page.get_by_role("columnheader", name="<i>dose</i>").wait_for()
    assert readouts(press(page, "Use these data"))["points"] == 29
    assert "<i>dose</i>" in page.inner_text("#axes0") and page.url.endswith("#data=not-included")

    deliver = """([kind, text]) => {
      const data = new DataTransfer();
      kind === "drop" ? data.items.add(new File([text], "dropped.csv")) : data.setData("text/plain", text);
      const event = kind === "drop" ? new DragEvent(kind, {dataTransfer: data, bubbles: true})
                                    : new ClipboardEvent(kind, {clipboardData: data, bubbles: true});
      document.body.dispatchEvent(event);
    }"""
    page.evaluate(deliver, ["drop", "x" * 11 * 2**20])
    page.get_by_text("larger than the limit of 10 MB").wait_for()
    page.evaluate(deliver, ["drop", TABLE.replace(",", ";").replace(".", ",")])
    page.get_by_text("dropped.csv: 20 rows").wait_for()
    dropped = readouts(press(page, "Use these data"))
    page.evaluate(deliver, ["paste", TABLE.replace(",", "\t")])
    page.get_by_text("pasted text: 20 rows").wait_for()
    assert readouts(press(page, "Use these data")) == dropped

    press(press(page, "Export"), "Copy link with data").get_by_role("button", name="Copied").wait_for()
    assert readouts(open_page(page.evaluate("navigator.clipboard.readText()"))) == dropped


def test_exports(open_page, url, tmp_path):
    page = press(open_page(url + BAND), "Export")

    def saved(name):
        with page.expect_download() as download:
            page.get_by_role("button", name=name).first.click()
        download.value.save_as(path := tmp_path / download.value.suggested_filename)
        return path

    picture = Image.open(saved("PNG")).convert("RGB")
    assert picture.width > 1100 and (0xDD, 0x3D, 0x2A) in {colour for _, colour in picture.getcolors(2**24)}
    words = "".join(ElementTree.parse(saved("SVG")).getroot().itertext())
    assert "The band" in words and "True function" in words
    assert saved("CSV: Data").read_text(encoding="utf-8-sig").startswith("x,t,predicted t")
    assert len(json.loads(saved("JSON").read_text())["layers"]) == 2
    assert json.loads(saved("Notebook").read_text())["nbformat"] == 4
    assert 'base = "bayes/band"' in saved("TOML").read_text(encoding="utf-8")


def test_visitors_to_a_server_share_nothing_and_do_not_stall_each_other(open_page, server):
    busy = open_page(f"{server}?demo=mdn&preset=5&points=5000&steps=5000&hidden=20", state="busy")
    other = open_page(server + BAND)
    other.get_by_label("Gap").fill("0.2")
    check_matches_desktop(other)
    assert busy.get_attribute("html", "data-state") == "busy" and "gap" not in busy.url
