"""Equations as MathML, made ahead of time so that the page needs no typesetting library."""

from dataclasses import replace

from latex2mathml.converter import convert

from presets import Library


def mathml(latex: str) -> str:
    return convert(latex, display="block").replace(' xmlns="http://www.w3.org/1998/Math/MathML"', "")


def typeset(library: Library) -> Library:
    return replace(library, mathml={preset.equation: mathml(preset.equation) for preset in library.presets})
