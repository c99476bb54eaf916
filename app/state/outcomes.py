"""What happened when a thing was tried, told with the numbers of the visitor's own result."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache

from prml5.demos.shared.run import Run
from prml5.errors import UserError
from prml5.scene import Readout, Scene
from prml5.scene.arithmetic import calculate
from prml5.state.library import Suggestion
from prml5.state.visibility import as_shown

BEFORE = "before."
"""Starts the name of a readout as it was before the change."""
PLACEHOLDER = re.compile(r"\{\{([\w.]+)\}\}")


def with_outcome(run: Run, suggestion: Suggestion, run_before: Callable[[], Run], own_data: bool) -> Run:
    """`run`, captioned with the suggestion's outcome. The run before the change joins its work if it is cited."""
    before = run_before() if BEFORE in suggestion.outcome + suggestion.claim else None
    extras = [*run.extras, *(before.traces if before else ())]

    @cache
    def final_readouts() -> dict[str, Readout]:
        return cited_readouts(run, before)

    def caption(hidden: frozenset[str] = frozenset()) -> str:
        readouts = final_readouts()
        shown = {name: as_shown(readout, hidden) for name, readout in readouts.items()}
        if claim_holds(suggestion, readouts) and not own_data:
            return PLACEHOLDER.sub(lambda found: shown[found[1]].text, suggestion.outcome)
        return _bare_numbers(suggestion, shown, own_data)

    def draw(step: int) -> Scene:
        if whole.finished and step == run.last_step:
            return replace(run.draw(step), caption=caption(), caption_hiding=caption)
        return replace(run.draw(step), caption=f"{suggestion.text}…")

    whole = replace(run, draw=draw, extras=extras)
    return whole


def cited_readouts(run: Run, before: Run | None) -> dict[str, Readout]:
    """The final readouts of finished runs, by the names that an outcome or a claim uses."""
    readouts = {readout.name: readout for readout in run.scene().readouts}
    if before:
        readouts |= {BEFORE + readout.name: readout for readout in before.scene().readouts}
    return readouts


def claim_holds(suggestion: Suggestion, readouts: Mapping[str, Readout]) -> bool:
    if not set(PLACEHOLDER.findall(suggestion.outcome)) <= set(readouts):
        return False
    try:
        return bool(calculate(suggestion.claim, {name: readout.value for name, readout in readouts.items()}))
    except UserError:  # a user's data may lack a readout that it cites
        return False


def _bare_numbers(suggestion: Suggestion, readouts: Mapping[str, Readout], own_data: bool) -> str:
    """The numbers without the explanation, which was written for another result."""
    cited = re.findall(r"[a-z_]\w*", " ".join([*PLACEHOLDER.findall(suggestion.outcome), suggestion.claim]))
    changes = []
    for name in dict.fromkeys(cited):
        if name in readouts:
            earlier = f"from {readouts[BEFORE + name].text} to " if BEFORE + name in readouts else ""
            changes.append(f"{readouts[name].label}: {earlier}{readouts[name].text}.")
    remark = "" if own_data else "That is not how it goes on the preset’s own seed and points."
    return " ".join([f"{suggestion.text}.", *changes, remark]).strip()
