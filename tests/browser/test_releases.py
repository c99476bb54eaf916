"""A site that is published again while visitors have the old one, open or stored."""

import re
import shutil
import threading

import pytest

from tests.browser.host import hosting
from tests.browser.pages import check_matches_desktop, desktop_readouts, new_tab, press, readouts, stored, wait_until
from tests.support import BAND

NEW = "release-0123456789ab"
UPDATE = """async () => {
  const registration = await navigator.serviceWorker.getRegistration();
  const next = (await registration.update()).installing;
  while (next && !["activated", "redundant"].includes(next.state)) await new Promise((done) => setTimeout(done, 50));
}"""


@pytest.fixture
def host(built, hosts, tmp_path):
    host = hosts.enter_context(hosting(shutil.copytree(built, tmp_path / "host")))
    (host.old,) = (path.name for path in host.folder.glob("release-*"))
    return host


def publish_again(host):
    (host.folder / host.old).rename(host.folder / NEW)
    for path in (host.folder / "index.html", host.folder / "service-worker.js"):
        path.write_text(path.read_text(encoding="utf-8").replace(host.old, NEW), encoding="utf-8")


def releases(page):
    return set(re.findall(r"release-\w+", str(page.evaluate("performance.getEntries().map((entry) => entry.name)"))))


def wait_for_new_release(page):
    page.wait_for_function(f"document.querySelector('script[src*={NEW}]')")
    return wait_until(page)


def test_a_returning_visitor_gets_a_lecture_published_since(open_page, host, built_lecture):
    page = stored(open_page(host.url + BAND, service_workers="allow"))
    shutil.rmtree(host.folder)
    shutil.copytree(built_lecture / "notes" / "prml5", host.folder, copy_function=shutil.copy)
    tab = new_tab(page.context, link := f"{host.url}?demo=lecture&preset=band")
    assert readouts(tab) == desktop_readouts(f"{BAND}&gap=0.2#add=0.5,1")
    assert tab.url == link and not tab.locator(".notices").is_visible()


def test_the_stored_release_is_replaced_whole_and_never_in_use(open_page, host):
    def release_without_the_page():
        host.faults[""] = "404"
        check_matches_desktop(tab := new_tab(page.context, host.url + BAND))
        found = releases(tab)
        tab.close()
        del host.faults[""]
        return found

    page = stored(open_page(host.url + BAND, service_workers="allow", errors_expected=True))
    host.faults["rest.bin"] = "404"
    publish_again(host)
    page.evaluate(UPDATE)
    assert release_without_the_page() == {host.old}
    host.faults.clear()
    page.evaluate(UPDATE)
    assert release_without_the_page() == {NEW}
    # The page that was open all along can still fetch its own release's files.
    assert press(page, "Your data").get_by_label("Choose a file").is_enabled()


def test_a_slow_host_does_not_hold_up_the_stored_release_and_its_own_follows(open_page, host):
    page = stored(open_page(host.url + BAND, service_workers="allow"))
    host.faults[""] = answer = threading.Event()
    publish_again(host)
    page.goto(f"{host.url}{BAND}&seed=5", wait_until="domcontentloaded")
    assert host.old in page.content()
    answer.set()
    assert readouts(wait_for_new_release(page)) == desktop_readouts(f"{BAND}&seed=5")


def test_a_page_from_the_browsers_cache_gives_way_to_the_current_one(open_page, host):
    host.headers["Cache-Control"] = "max-age=600"  # as on GitHub Pages
    page = open_page(host.url + BAND, errors_expected=True)
    publish_again(host)
    (tab := page.context.new_page()).goto(host.url + BAND, wait_until="commit")
    check_matches_desktop(wait_for_new_release(tab))


def test_an_embed_that_was_open_starts_on_the_new_release_with_one_click(open_page, host):
    (host.folder.parent / "week.html").write_text(f'<iframe src="prml5/{BAND}&seed=2&embed=1" width=900 height=560>')
    page = open_page(host.url.replace("prml5/", "week.html"), state=None, errors_expected=True)
    page.wait_for_load_state()
    frame = page.frames[1]
    frame.locator("#first img").first.wait_for()
    publish_again(host)
    frame.get_by_role("button", name="Click to interact").click()
    assert readouts(wait_for_new_release(frame)) == desktop_readouts(f"{BAND}&seed=2")


def test_an_open_page_whose_python_dies_carries_on_with_the_new_release(open_page, host):
    host.headers["Cache-Control"] = "no-store"
    page = press(open_page(host.url + BAND, errors_expected=True), "New seed")
    before = readouts(page)
    publish_again(host)
    page.workers[0].evaluate("void setTimeout(() => { throw new Error('out of memory') })")
    assert readouts(wait_for_new_release(page)) == before


def test_a_host_may_redirect_the_folder_to_its_index(open_page, site):
    site.faults[""] = "redirect"
    page = stored(open_page(site.url + BAND, service_workers="allow", errors_expected=True))
    page.goto(f"{site.url}{BAND}&seed=2")
    assert readouts(page) == desktop_readouts(f"{BAND}&seed=2")
    site.stop()
    page.goto(f"{site.url}{BAND}&seed=3")
    assert readouts(page) == desktop_readouts(f"{BAND}&seed=3")


def test_a_link_that_this_release_does_not_know_stays_in_the_address_bar(open_tab, returning):
    for link in ("?demo=lecture&preset=week-9", f"{BAND}&unknown=1"):
        page = open_tab(link)
        assert page.locator(".notices").is_visible() and page.url == returning.url + link
