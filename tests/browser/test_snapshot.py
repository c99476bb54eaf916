"""The snapshot of Python's memory, from which later links start."""

import base64
import io
import json
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qsl

import openpyxl
import pytest

from benchmarks.chromium import LAPTOP
from build import firefox
from prml5.state.links import read_link
from tests.browser.pages import (
    INK,
    PARTS,
    SNAPSHOTS,
    add_point,
    check_matches_desktop,
    desktop_readouts,
    paste,
    wait_for,
    wait_until,
    with_snapshot,
)
from tests.browser.webkit import webkit_browser
from tests.support import BAND, LIBRARY, repeatable, require_browser
from tests.test_golden import GOLDEN, SMALLEST_READOUT

OFFLINE_PROFILE = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "app.normandy.enabled": False,
}
CONTOURS = "?demo=bayes&preset=classification"
"""It needs every extension, which a first visit links in its own way."""
EXPORTS = {
    "PNG": "PNG\r\n",
    "SVG": "<svg",
    "CSV: Data": "dose,response,predicted response",
    "CSV: Every": "plot,",
    "JSON": "{",
    "Notebook": "{",
    "TOML": 'base = "bayes/band"',
}
"""Each button, and something near the start of its file."""
REWRITE = f"""async ([name, change]) => {{
  const {{ cache, url }} = (await ({PARTS})())[name];
  const response = await cache.match(url);
  let bytes = new Uint8Array(await response.arrayBuffer());
  if (change === "lost") return cache.delete(url);
  if (change === "one bit") bytes[bytes.length >> 1] ^= 1;
  else if (change === "cut") bytes = bytes.subarray(0, bytes.length >> 1);
  else bytes = JSON.stringify({{ ...JSON.parse(new TextDecoder().decode(bytes)), ...change }});
  await cache.put(url, new Response(bytes, {{ headers: response.headers }}));
}}"""
HOLDS = f"""async (text) => {{
  for (const {{ cache, url }} of Object.values(await ({PARTS})())) {{
    if (new TextDecoder("latin1").decode(await (await cache.match(url)).arrayBuffer()).includes(text)) return true;
  }}
  return false;
}}"""


def is_restored(page):
    return wait_until(page).get_attribute("html", "data-restored") is not None


def reopened(page, site):
    page.goto(site.url + BAND)
    check_matches_desktop(page)
    return page


@contextmanager
def in_chromium(url, request):
    with request.getfixturevalue("browser").new_context(viewport=LAPTOP) as context:
        context.new_page().goto(url)
        yield


@contextmanager
def in_firefox(url, request):
    require_browser("Firefox", firefox())
    profile = request.getfixturevalue("tmp_path")
    preferences = [f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in OFFLINE_PROFILE.items()]
    (profile / "user.js").write_text("".join(preferences))
    command = [firefox(), "--headless", "--no-remote", "--profile", profile, url]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.terminate()


@contextmanager
def in_webkit(url, _):
    with webkit_browser() as driver:
        driver.get(url)
        yield


def checked_readouts(picture, link):
    """The plot is drawn, and the numbers are the desktop's."""
    readouts = {name: float(text) for name, text in picture["readouts"].items()}
    assert readouts == desktop_readouts(link) and picture["ink"] > 200, link
    return readouts


@pytest.mark.parametrize("opened", [in_chromium, in_firefox, in_webkit], ids=["chromium", "firefox", "webkit"])
def test_a_restored_python_gives_every_golden_link_an_upload_and_the_exports(site, opened, request):
    workbook = openpyxl.Workbook()
    for row in [("dose", "response"), *((x, x % 7) for x in range(3, 90, 3))]:
        workbook.active.append(row)
    workbook.save(file := io.BytesIO())
    task = {"first": CONTOURS, "links": [*GOLDEN], "ink": INK, "band": BAND, "exports": [*EXPORTS]}
    task["workbook"] = base64.b64encode(file.getvalue()).decode()
    driver = Path(__file__).with_name("restored.html").read_text(encoding="utf-8")
    name = f"{opened.__name__}.html"
    (site.folder.parent / name).write_text(driver.replace("TASK", json.dumps(task)))

    with opened(site.url.replace("prml5/", name), request):
        wait_for(lambda: any("/report?end=" in path for path in site.requests))
    queries = [path.partition("?")[2] for path in site.requests if "/report?" in path]
    reports = {name: json.loads(value) for name, value in parse_qsl("&".join(queries))}

    assert reports["end"] == "still restored" and reports["restored"]
    checked_readouts(reports["first"], CONTOURS)
    for link, pinned in GOLDEN.items():
        readouts = checked_readouts(reports[link], link)
        expected = repeatable(read_link(link, LIBRARY).state, pinned["readouts"])
        shown = {name: readouts[name] for name in expected}
        assert shown == pytest.approx(expected, rel=2e-3, abs=SMALLEST_READOUT), link
    assert reports["upload"]["points"] == "29"
    for name, start in EXPORTS.items():
        assert start in reports[name], name


@pytest.mark.parametrize(
    ("part", "change"),
    [
        ("heap", "one bit"),
        ("python", "cut"),
        ("files", "lost"),
        ("record", "cut"),
        ("record", {"probe": "another result"}),
    ],
    ids=str,
)
def test_a_damaged_snapshot_is_passed_over_without_a_word_and_made_again(returning, open_tab, part, change):
    page = with_snapshot(open_tab("licences.txt", state=None))
    page.evaluate(REWRITE, [part, change])
    assert not is_restored(reopened(page, returning))
    assert not page.locator(".notices").is_visible() and not page.locator("#loading").is_visible()
    assert is_restored(reopened(with_snapshot(page), returning))


def test_a_snapshot_that_storage_refuses_leaves_nothing_behind(open_page, site):
    page = open_page(site.url + "licences.txt", state=None, service_workers="allow")
    room = {"origin": site.url.removesuffix("/notes/prml5/"), "quotaSize": 60e6}  # for the site, and half a snapshot
    page.context.new_cdp_session(page).send("Storage.overrideQuotaForOrigin", room)
    with page.expect_console_message(lambda message: "No snapshot was made" in message.text, timeout=180_000) as said:
        page.goto(site.url + BAND)
    assert "Quota" in said.value.text
    wait_for(lambda: not page.evaluate(SNAPSHOTS), 60)
    assert not is_restored(reopened(page, site))


def test_there_is_one_snapshot_for_this_release_and_browser_with_nothing_of_the_visitors(open_page, site):
    secret = "a-heading-of-my-own"
    site.faults["service-worker.js"] = release = threading.Event()  # the snapshot waits for it
    page = open_page(f"{site.url}{BAND}&seed=987654", service_workers="allow")
    add_point(paste(page, f"{secret},t\n" + "".join(f"{x},{x % 5}\n" for x in range(20))), 0.5, 0.5)
    (folder,) = site.folder.glob("release-*")
    agent = page.evaluate("navigator.userAgent")
    current = f"prml5-snapshot {site.url} {folder.name}/ {agent}"
    elsewhere = current.replace("/notes/prml5/", "/notes/another-site/")
    for name in (elsewhere, current.replace(folder.name, "release-old"), current.replace(agent, "An old browser")):
        page.evaluate("name => caches.open(name)", name)
    release.set()

    assert with_snapshot(page).evaluate(SNAPSHOTS) == [elsewhere, current]
    assert page.evaluate(HOLDS, "prml5.dashboard.worker")
    assert not page.evaluate(HOLDS, secret) and not page.evaluate(HOLDS, "seed=987654")
    page = page.context.new_page()
    assert is_restored(reopened(page, site))
