import pytest

from prml5.state.links import preset_link
from tests.browser.pages import FIGURE, go, open_more, overflow, press, readouts, wait_until
from tests.support import LIBRARY

ANSWERED = "before => location.href !== before"
"""The address follows with the first picture of a change. Some fits would take a minute to finish."""


@pytest.mark.parametrize("demo", LIBRARY.demos.values(), ids=lambda demo: demo.name)
def test_every_control_works_with_only_the_first_bundle(open_page, site, demo):
    page = open_page(site.url)
    for preset in demo.presets:
        open_more(go(page, preset_link(preset)))
        for control in page.locator(".main-controls, .more").locator("input, select").all():
            before, kind = page.url, control.get_attribute("type")
            if kind == "checkbox":
                control.click()
            elif kind is None:
                options = control.locator("option").evaluate_all(
                    "all => all.filter(o => !o.selected).map(o => o.value)"
                )
                for option in options:
                    before = page.url
                    control.select_option(option)
                    page.wait_for_function(ANSWERED, arg=before)
            elif kind == "text":
                number = control.input_value()
                control.fill("sin(x)" if "x" in number else str(float(number) + 1).removesuffix(".0"))
                control.press("Enter")
            else:
                at_bottom = float(control.input_value()) <= float(control.get_attribute("min"))
                control.press("ArrowUp" if at_bottom else "ArrowDown")
            page.wait_for_function(ANSWERED, arg=before)
        press(page, "Back to the preset")
        for button in page.locator(".tries button").all():
            button.click()
            if button.get_attribute("data-query") is None:
                press(wait_until(page), "Skip")
            assert wait_until(page).url != site.url + preset_link(preset)
        for handle in page.locator(".slot:visible .spot").all()[-1:]:
            handle.dispatch_event("click")
        if page.locator(".transport button").count():
            press(press(page, "Reset"), "Step")
        assert readouts(page)
        assert "could not" not in page.locator(".notices").text_content()
    assert not [path for path in site.requests if path.endswith(("extras.bin", "rest.bin"))]


def test_a_module_outside_the_bundles_is_fetched_when_needed(open_page, site):
    (worker,) = open_page(site.url).workers
    code = "import wave, numpy.fft, numpy; float(numpy.fft.fft([1, 2])[0].real)"
    assert worker.evaluate("code => pyodide.runPython(code)", code) == 3
    assert [path for path in site.requests if path.endswith("rest.bin")]


def test_on_a_phone_the_caption_is_on_the_first_screen_and_the_plots_stay_beside_each_control(open_page, site):
    page = open_page(site.url, viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    assert overflow(page)[0] == 0
    for preset in LIBRARY.presets:
        go(page, preset_link(preset))
        caption = page.locator(".caption").bounding_box()
        assert page.evaluate("[innerWidth, document.documentElement.scrollWidth]") == [390, 390], preset.key
        assert caption["y"] + caption["height"] < 844, preset.key
        for button in page.locator(".comparing button:visible").all():
            assert button.bounding_box()["x"] >= 0, preset.key
        page.wait_for_function(
            f"(plot => Math.abs(plot.el.offsetHeight - plot.canvas_view.bbox.height) < 2)({FIGURE}[0])"
        )
        for control in page.locator(".main-controls").locator("input, select").all()[-1:]:
            control.scroll_into_view_if_needed()
            box, plot = control.bounding_box(), page.locator(".cell").first.bounding_box()
            assert plot["y"] >= 0 and plot["y"] + plot["height"] <= box["y"] < 844 and plot["width"] > 330, preset.key


def test_on_a_phone_a_control_brings_the_plot_that_it_changes_into_view(open_page, site):
    page = open_page(
        f"{site.url}?demo=mdn&preset=least-squares", viewport={"width": 390, "height": 844}, is_mobile=True
    )
    page.get_by_label("Slice position").fill("0.2")
    assert 0 <= wait_until(page).locator(".cell").nth(1).bounding_box()["x"] < 40
