"""The front page: every preset, under the chapter's sections."""

from functools import lru_cache

from app.dashboard.html.lesson import reference
from app.dashboard.html.markup import Html, join, rich, tag
from app.links import preset_link
from presets import Library, Preset

INTRODUCTION = (
    "Chapter 5 of Bishop’s Pattern Recognition and Machine Learning, to play with. Every picture is "
    "computed as you watch, and every state has a link."
)


def thumbnail_region(preset: Preset) -> str:
    return f"thumbnail-{preset.demo}-{preset.name}"


def thumbnail(url: str) -> Html:
    return tag("img", src=url, alt="", loading="lazy")


def _card(preset: Preset) -> Html:
    picture = tag("span", id=thumbnail_region(preset), class_="thumbnail")
    words = tag("strong", rich(preset.title)), tag("small", reference(preset))
    return tag("a", picture, words, href=preset_link(preset), class_="card")


@lru_cache(maxsize=1)
def gallery(library: Library) -> Html:
    sections = []
    figures: dict[str, Preset] = {}
    for section, title in library.sections.items():
        presets = [preset for preset in library.presets if f"{preset.section}.".startswith(f"{section}.")]
        presets.sort(key=lambda preset: preset.section)
        if presets:
            cards = tag("div", map(_card, presets), class_="cards")
            sections.append(tag("section", tag("h2", tag("span", section), title), cards))
    for preset in reversed(library.presets):
        figures |= dict.fromkeys(preset.figures, preset)
    in_order = sorted(figures, key=lambda figure: [part.zfill(4) for part in figure.split(".")])
    links = [tag("a", figure, href=preset_link(figures[figure]), title=figures[figure].title) for figure in in_order]
    index = tag("nav", tag("span", "Find a figure"), links, class_="figure-index", aria_label="Figures")
    return join(tag("h1", "Neural networks, hands on"), tag("p", INTRODUCTION), index, sections)
