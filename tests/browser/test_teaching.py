"""Embedding, lectures, and access for everyone."""

from tests.browser.host import hosting
from tests.browser.pages import (
    check_matches_desktop,
    desktop_readouts,
    overflow,
    readouts,
    wait_until,
)
from tests.support import BAND


def test_an_embedded_page_loads_python_only_when_clicked(open_page, site):
    (site.folder.parent / "week.html").write_text(
        f'<link rel="icon" href="data:,"><iframe src="prml5/{BAND}&embed=1" width="900" height="560"></iframe>'
    )
    page = open_page(site.url.replace("prml5/", "week.html"), state=None)
    page.wait_for_load_state()
    frame = page.frames[1]
    frame.wait_for_function("document.querySelector('#first img')?.naturalWidth > 200")
    frame.get_by_role("button", name="Click to interact").wait_for()
    assert not page.workers
    assert not [path for path in site.requests if path.endswith((".bin", ".js"))] and overflow(frame) == [0, 0]
    frame.get_by_role("button", name="Click to interact").click()
    assert readouts(frame) == desktop_readouts(BAND) and overflow(frame) == [0, 0]


def test_a_lecture_is_built_in_its_own_order_with_links_to_the_notes(open_page, hosts, built_lecture):
    host = hosts.enter_context(hosting(built_lecture))
    page = open_page(host.url)
    page.get_by_role("link", name="Week <9>").click()
    assert readouts(page) == desktop_readouts(f"{BAND}&gap=0.2#add=0.5,1")
    assert page.inner_text(".caption") == "Mind <b>this</b> x2."
    assert page.get_attribute("a.reference", "href") == "../five.html#s5.7.1"
    page.get_by_role("link", name="Next preset").click()
    assert wait_until(page).url.endswith("demo=lecture&preset=three-units")
    page.get_by_role("link", name="Next preset").click()
    assert wait_until(page).text_content(".heading h1") == "On α"


def test_the_keyboard_reaches_everything_with_visible_focus(open_page, site):
    page = open_page(site.url + BAND, reduced_motion="reduce")
    operable = page.locator(
        ":is(a, button, input, select, summary, [tabindex]):visible:not(:disabled, [tabindex='-1'])"
    ).count()
    for _ in range(operable):
        page.keyboard.press("Tab")
        focused = page.locator(":focus").last
        style, element = focused.evaluate("e => [getComputedStyle(e).outlineStyle, e.outerHTML]")
        assert style == "solid", element[:200]
        focused.evaluate("e => void (window.reached ??= new Set()).add(e)")
    assert page.evaluate("reached.size") == operable > 25

    page.get_by_role("application").focus()
    assert page.locator(".cursor").first.is_visible() and page.locator(".chip.keys").first.is_visible()
    for key in ("ArrowUp", "Enter", "Enter"):
        page.keyboard.press(key)
    assert wait_until(page).get_by_text("Point lifted").first.is_visible()
    assert readouts(page)["points"] == 31 and page.evaluate("document.getAnimations().length") == 0
    assert "Data: 31 points" in page.locator(".labels").first.get_attribute("aria-label")
    check_matches_desktop(page)
