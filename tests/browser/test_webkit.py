"""The site in WebKit. test_snapshot.py draws every preset in it."""

import pytest
from selenium.webdriver import ActionChains, Keys

from tests.browser.host import hosting
from tests.browser.pages import desktop_readouts
from tests.browser.webkit import evaluate, go, readouts, wait_for, webkit_browser
from tests.support import BAND, TABLE

SCRUBBER = "find('.scrubber').flatMap((host) => deep(host.shadowRoot ?? host)).find((part) => part.type === 'range')"


@pytest.fixture(scope="module")
def shared(built):
    with webkit_browser() as driver, hosting(built) as host:
        driver.get(host.url + BAND)
        yield driver


@pytest.fixture
def driver(shared):
    readouts(shared)
    return shared


def test_a_dropped_file_is_fitted_from_an_opaque_dialog(driver):
    readouts(go(driver, BAND))
    drop = """const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([arguments[0]], "mine.csv"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }))"""
    driver.execute_script(drop, TABLE)
    use = wait_for(driver, "find('button:enabled').find((button) => button.textContent === 'Use these data')")
    assert evaluate(driver, "getComputedStyle(find('dialog')[0]).backgroundColor").startswith("rgb(")
    evaluate(driver, "arguments[0].click()", use)
    assert readouts(driver)["points"] == 20
    evaluate(driver, "sessionStorage.clear()")
    driver.get(driver.current_url.partition("?")[0])


@pytest.mark.parametrize("held", [True, False], ids=["held", "tapped"])
def test_an_arrow_key_on_the_scrubber_outlasts_the_ration_of_address_changes(driver, held):
    """WebKit allows 100 in ten seconds. They are used up first, so that the test holds on a slow machine."""
    readouts(go(driver, "?demo=regression&preset=early-stopping&step=0"))
    use_up = "for (let count = 0; count < 300; count++) try { history.replaceState(history.state, '') } catch { return true }"
    assert driver.execute_script(use_up)
    evaluate(driver, f"{SCRUBBER}.focus()")
    keys = ActionChains(driver)
    for _ in range(30):
        keys.key_down(Keys.ARROW_RIGHT) if held else keys.send_keys(Keys.ARROW_RIGHT)
    keys.key_up(Keys.ARROW_RIGHT).perform()
    shown = readouts(driver)
    step = evaluate(driver, f"{SCRUBBER}.value")
    assert int(step) > 0
    wait_for(driver, f"new URLSearchParams(location.search).get('step') === '{step}'")
    assert shown == desktop_readouts(driver.current_url)


def test_it_works_offline_after_one_visit(built):
    with webkit_browser() as driver, hosting(built) as host:
        driver.get(host.url + BAND)
        wait_for(driver, "!document.getElementById('offline').hidden")
        host.stop()
        driver.get(f"{host.url}?demo=mdn&preset=mixture&seed=7")
        assert readouts(driver) == desktop_readouts("?demo=mdn&preset=mixture&seed=7")
