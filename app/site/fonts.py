"""The site's typefaces, cut down to the characters it needs."""

import html
import io
import logging
import unicodedata
from collections.abc import Iterable
from functools import cache

from fontTools import subset
from fontTools.ttLib import TTFont, woff2

from prml5.site.explained import code_equations
from prml5.site.packages import npm_package
from prml5.site.pages import RELEASE
from prml5.state.library import Library

LATIN, GREEK = "U+20-7E,U+A0-FF,U+2013-2026,U+2039-203A,U+2212", "U+391-3C9"
ANY_FORMULA = (
    "U+20-7E,U+A8-AF,U+B1,U+B7,U+D7,U+F7,U+2C6-2DC,U+300-30C,U+391-3F5,U+2016-2037,U+203E,U+20D7,U+2102-2134,"
    "U+2190-2194,U+21A6,U+21D0-21D4,U+2200-22FF,U+2308-230B,U+23DE-23DF,U+27E8-27E9,U+27F5-27FA,"
    "U+1D400-1D4B5,U+1D538-1D550,U+1D6A8-1D755,U+1D7CE-1D7D7"
)
"""Letters in the usual alphabets, accents, arrows and operators."""
FACES = [
    ("Page Sans", "source-sans-3", "latin-400-normal", LATIN),
    ("Page Sans", "source-sans-3", "latin-600-normal", LATIN),
    ("Page Sans", "source-sans-3", "greek-400-normal", GREEK),
    ("Page Sans", "source-sans-3", "greek-600-normal", GREEK),
    ("Book Italic", "stix-two-text", "latin-400-italic", "U+41-5A,U+61-7A"),
    ("Book Italic", "stix-two-text", "greek-400-italic", GREEK),
    ("Book Math", "stix-two-math", "latin-400-normal", ""),
    ("Code Math", "stix-two-math", "latin-400-normal", ""),  # fetched only when the Code view is opened
    ("Lecture Math", "stix-two-math", "latin-400-normal", ANY_FORMULA),  # and this for a lecture's LaTeX
]


def _equation_characters(equations: Iterable[str]) -> set[int]:
    """Those in the equations, and the mathematical italics that a browser shows in their place."""
    written = set(html.unescape("".join(equations)))
    bases = {unicodedata.normalize("NFKC", character) for character in written}
    italics = [0x210E, *range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C)]
    return set(map(ord, written)) | {code for code in italics if unicodedata.normalize("NFKC", chr(code)) in bases}


@cache
def _unpacked(package: str, face: str) -> bytes:
    """Unpacking takes longer than cutting down, and three of our fonts come from one file."""
    woff2.decompress(npm_package(f"@fontsource/{package}") / f"files/{package}-{face}.woff2", content := io.BytesIO())
    return content.getvalue()


def font_files(library: Library) -> tuple[dict[str, bytes], str]:
    """The files, and the CSS that declares them."""
    logging.getLogger("fontTools").setLevel(logging.ERROR)
    files, rules = {}, []
    equations = {"Book Math": [*library.mathml.values()], "Code Math": code_equations(library)}
    for family, package, face, span in FACES:
        font = TTFont(io.BytesIO(_unpacked(package, face)), recalcTimestamp=False)
        subsetter = subset.Subsetter(subset.Options(layout_features=["kern", "tnum", "ssty"], hinting=False))
        subsetter.populate(unicodes=subset.parse_unicodes(span) if span else _equation_characters(equations[family]))
        subsetter.subset(font)
        font.flavor = "woff2"
        font.save(content := io.BytesIO())
        files[path := f"fonts/{family.lower().replace(' ', '-')}-{face}.woff2"] = content.getvalue()
        _, weight, style = face.split("-")
        limit = f"unicode-range:{span}" if span else ""
        rules.append(
            f'@font-face{{font-family:"{family}";font-weight:{weight};font-style:{style};font-display:swap;'
            f"src:url({RELEASE}{path});{limit}}}"
        )
    return files, "".join(rules)
