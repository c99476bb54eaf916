"""When a view's computing is done, and how much of it comes between two pictures."""

import asyncio
from collections.abc import Callable, Iterable
from functools import partial

import panel as pn
from panel.io.state import set_curdoc

from prml5.dashboard.session import Session
from prml5.demos.shared.run import Run

FIRST_SLICE = 0.025
LATER_SLICE = 0.15
"""Seconds of computing before the first picture of a change, and between later ones."""

Failure = Exception | None


class Slices:
    def __init__(self, session: Session) -> None:
        self.opening = LATER_SLICE
        """Seconds of computing before the very first picture."""
        self._session = session
        self._run: Run | None = None

    def compute(self, other_runs: Iterable[Run | None]) -> Failure:
        """One slice of the run on screen or, once that has finished, of the first other that has not."""
        session = self._session
        runs = [run for run in (session.run, *other_runs) if run and not run.finished]
        seconds = LATER_SLICE
        overdue = False
        if session.run is not self._run:
            seconds = FIRST_SLICE if self._run else self.opening
        elif session.run:
            overdue = session.run.last_step < 0  # the first slice gave no picture
        self._run = session.run or self._run
        try:
            for run in runs[:1]:
                session.compute(run, seconds, until_drawable=overdue)
        except Exception as error:
            return error
        return None


def compute_and_reply(compute: Callable[[], Failure], reply: Callable[[Failure], None]) -> None:
    """Answers a browser's request: at once, or on a server by way of a thread."""
    document = pn.state.curdoc

    async def on_server() -> None:
        failure = await asyncio.to_thread(compute)  # one visitor's fit must not hold up the others
        with set_curdoc(document), pn.io.hold(document, "collect"):
            reply(failure)

    if document and document.session_context and document.session_context.server_context:
        # Panel drops the changes made before it hears that the page has loaded.
        pn.state.onload(partial(document.add_next_tick_callback, on_server))
        return
    if document and (policy := document.callbacks.hold_value):
        # A notebook holds back the widgets' changes that came just before this request.
        document.unhold()
        document.hold(policy)
    reply(compute())
