"""Rows of the result, printed as a Markdown table as they are measured."""

from typing import Literal

missed: list[str] = []


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def judged(name: str, value: float, bound: Literal["≤", "≥"], target: float, style: str = ".1f") -> str:
    """The value as text, in bold if it misses its target."""
    if value <= target if bound == "≤" else value >= target:
        return format(value, style)
    missed.append(f"{name}: {value:{style}}, target {bound} {target:g}")
    return f"**{value:{style}}**"


def ratio_row(name: str, ours: float, peer: float, unit: str, bound: Literal["≤", "≥"], target: float) -> None:
    """With "≥" the ratio is how many times sooner we are; with "≤", how many times longer we take."""
    ratio = peer / ours if bound == "≥" else ours / peer
    row(name, f"{ours:.3g} {unit}", f"{peer:.3g} {unit}", judged(name, ratio, bound, target), f"{bound} {target:g}")


RATIO_COLUMNS = ("What", "prml5", "Peer", "Ratio", "Target")
