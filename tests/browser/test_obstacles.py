"""Hosts, networks and browsers that get in the way. The page keeps its picture, and says what is wrong."""

import threading

import pytest

from tests.browser.pages import check_matches_desktop, desktop_readouts, paste, press, readouts, stored, wait_until
from tests.support import BAND, TABLE

POLICY = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval'"
"""The one in the guide for instructors."""
LOADED_LATE = """{
  const { send } = WebSocket.prototype;
  const announce = () => Bokeh.documents[0].event_manager.send_event(new (Bokeh.require("core/bokeh_events").DocumentReady)());
  WebSocket.prototype.send = function (message) {
    if (window.heldBack || !String(message).includes('"document_ready"')) return send.call(this, message);
    window.heldBack = true;
    setTimeout(announce, 2000);
    send.call(this, '{"events": []}');
  };
}"""
"""Bokeh's word that the page has loaded is usually only milliseconds ahead of our first request."""


def message_beside_picture(page):
    wait_until(page, "failed").locator("#first img").first.wait_for()
    page.locator("#first img").first.evaluate("image => image.decode()")
    return page.inner_text("#loading")


def blank_page(open_page, url):
    """One that can be prepared before it goes to a link."""
    return open_page(f"{url}nothing-here", state=None, errors_expected=True, alone=True)


def test_everything_works_under_a_policy_without_eval_or_blobs(open_page, site):
    site.headers["Content-Security-Policy"] = POLICY
    page = stored(open_page(site.url + BAND, service_workers="allow"))
    check_matches_desktop(page)
    assert readouts(paste(page, TABLE))["points"] == 20
    press(page, "Export")
    for kind in ("PNG", "SVG", "CSV"):
        with page.expect_download() as download:
            page.get_by_role("button", name=f"{kind}:").first.click()
        assert download.value.path().stat().st_size > 500


@pytest.mark.parametrize(
    ("policy", "advice"),
    [
        (POLICY.replace(" 'wasm-unsafe-eval'", ""), "script-src must allow 'wasm-unsafe-eval'"),
        (f"{POLICY}; worker-src 'none'", "worker-src must allow 'self'"),
    ],
    ids=["wasm", "worker"],
)
def test_a_policy_that_forbids_python_is_named(open_page, site, policy, advice):
    site.headers["Content-Security-Policy"] = policy
    page = open_page(site.url + BAND, state="failed", errors_expected=True)
    assert advice in message_beside_picture(page)


def test_a_policy_that_forbids_the_pages_own_script_is_named(open_page, site):
    site.headers["Content-Security-Policy"] = POLICY.replace("'unsafe-inline' 'wasm", "'wasm")
    text = open_page(site.url + BAND, state=None, errors_expected=True).inner_text("body")
    assert "must allow 'unsafe-inline'" in text and "Starting" not in text


@pytest.mark.parametrize("name", ["start.bin", "panel.js"])
def test_a_stalled_download_says_so_and_can_be_retried(open_page, site, name):
    site.faults[name] = arrival = threading.Event()
    page = blank_page(open_page, site.url)
    page.clock.install()
    page.goto(f"{site.url}{BAND}&seed=4", wait_until="domcontentloaded")
    while not any(path.endswith(name) for path in site.requests):
        page.wait_for_timeout(50)
    skip_until_failed(page)
    assert "stalled" in message_beside_picture(page)
    site.faults.clear()
    with page.expect_event("domcontentloaded"):
        page.get_by_role("button", name="Retry").click()
    assert readouts(page) == desktop_readouts(f"{BAND}&seed=4")
    arrival.set()


def skip_until_failed(page):
    """Other files may still be arriving, and each starts the wait again."""
    for _ in range(200):
        page.clock.fast_forward(121_000)
        page.wait_for_timeout(200)
        if page.get_attribute("html", "data-state") == "failed":
            return


def test_a_stalled_download_that_recovers_carries_on(open_page, site):
    site.faults["start.bin"] = arrival = threading.Event()
    page = blank_page(open_page, site.url)
    page.clock.install()
    page.goto(site.url + BAND, wait_until="domcontentloaded")
    page.wait_for_function("progress.value > 0")
    skip_until_failed(page)
    assert "stalled" in page.inner_text("#loading")
    arrival.set()
    page.wait_for_selector("html[data-state=ready]")
    check_matches_desktop(page)


def test_a_stalled_picture_does_not_hold_up_python(open_page, site):
    site.faults["bayes-band.json"] = arrival = threading.Event()
    check_matches_desktop(open_page(site.url + BAND))
    arrival.set()


def test_a_server_that_hears_late_that_the_page_has_loaded_still_answers(open_page, server):
    page = blank_page(open_page, server)
    page.add_init_script(LOADED_LATE)
    page.goto(server + BAND)
    check_matches_desktop(page)
    assert page.evaluate("heldBack")


def test_a_sandbox_without_its_origin_is_named(open_page, site):
    frame = f'<iframe sandbox="allow-scripts" src="prml5/{BAND}&embed=1" width="900" height="560"></iframe>'
    (site.folder.parent / "sandbox.html").write_text(frame)
    page = open_page(site.url.replace("prml5/", "sandbox.html"), state=None, errors_expected=True)
    page.wait_for_load_state()
    assert 'sandbox="allow-scripts allow-same-origin"' in message_beside_picture(page.frames[1])
    assert "bayes-band" in page.frames[1].get_attribute("#first img", "src")


def test_a_proxy_that_passes_no_websockets_is_named(open_page, server):
    page = blank_page(open_page, server)
    page.clock.install()
    refusing = [True]
    page.route_web_socket("**", lambda socket: socket.close() if refusing else socket.connect_to_server())
    page.goto(server + BAND)
    page.clock.fast_forward(21_000)
    assert "websocket upgrades" in message_beside_picture(page)
    assert "Knowing what" in page.inner_text("#first h1")
    refusing.clear()
    with page.expect_event("domcontentloaded"):
        page.get_by_role("button", name="Retry").click()
    assert readouts(page) == desktop_readouts(BAND)


@pytest.mark.parametrize(
    ("lack", "advice"), [("DecompressionStream", "needs Safari or iOS 16.4"), ("WebAssembly", "Lockdown Mode")]
)
def test_a_browser_that_cannot_run_python_is_told_so(open_page, site, lack, advice):
    page = blank_page(open_page, site.url)
    page.add_init_script(f"delete window.{lack}")
    page.goto(site.url + BAND)
    assert advice in message_beside_picture(page)
    assert not page.workers and not page.get_by_role("button", name="Retry").is_visible()


def test_an_old_browser_is_told_so_by_a_server_too(open_page, server):
    page = blank_page(open_page, server)
    page.add_init_script("delete window.DecompressionStream")
    page.goto(server + BAND)
    assert "too old" in wait_until(page, "failed").inner_text("#loading")


def test_losing_the_network_before_the_site_is_stored_keeps_the_page(open_page, site):
    site.headers["Cache-Control"] = "no-store"
    page = open_page(site.url + BAND, errors_expected=True)
    site.faults["extras.bin"] = "cut"
    page.context.set_offline(True)
    notice = page.locator(".notices")

    def dismiss():
        assert "needs a download that failed" in notice.inner_text() and "Exception" not in notice.inner_text()
        assert not page.locator("dialog").is_visible()
        notice.get_by_role("button").click()
        wait_until(page)

    press(page, "Your data")
    dismiss()
    press(page, "Export").get_by_role("button", name="CSV:").first.click()
    wait_until(page)
    dismiss()
    page.keyboard.press("p")
    page.keyboard.press("q")
    assert "needs a download that failed" in wait_until(page).text_content(".screen")
    press(page, "Close")
    assert readouts(press(page, "New seed")) == desktop_readouts(f"{BAND}&seed=1")
    page.keyboard.press("p")

    site.faults.clear()
    page.context.set_offline(False)
    assert readouts(paste(wait_until(page), TABLE))["points"] == 20


def test_the_sign_shows_only_once_the_whole_site_is_stored(open_page, site):
    site.faults["rest.bin"] = "404"
    page = open_page(site.url + BAND, service_workers="allow", errors_expected=True)
    page.evaluate("""async () => {
      const { installing } = await navigator.serviceWorker.register("service-worker.js");
      while (installing && installing.state !== "redundant") await new Promise((done) => setTimeout(done, 50));
    }""")
    assert any(path.endswith("rest.bin") for path in site.requests) and not page.locator("#offline").is_visible()
    site.faults.clear()
    page.context.set_offline(True)
    page.context.set_offline(False)
    stored(page)
    site.stop()
    assert readouts(paste(page, TABLE))["points"] == 20
