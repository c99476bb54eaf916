"""A session on screen. Whatever the visitor does only changes the session; one method then shows all of it.

The browser asks for a picture, and asks again when that one is painted if there is more to do. So the newest
change always wins, nothing is computed for a visitor who has gone, and no loop has to be cancelled.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

import panel as pn
from packaging.version import Version
from param.parameterized import batch_call_watchers

from prml5.dashboard import exercises, lesson
from prml5.dashboard.components import Buttons, Command, Layout, static_file
from prml5.dashboard.controls import PRECISIONS, Controls, column, update
from prml5.dashboard.live_terms import LiveTerms
from prml5.dashboard.markup import html, rich
from prml5.dashboard.modal import CODE, EXPORT, METHOD, VISIBILITY, YOUR_DATA, Modal
from prml5.dashboard.pacing import Failure, Slices, compute_and_reply
from prml5.dashboard.plot_view import Appearance, PlotView
from prml5.dashboard.session import Session
from prml5.dashboard.sharing import Sharing
from prml5.dashboard.toolbars import LOOK, EditTools, Transport, comparing, things_to_try
from prml5.data.limits import MOST_BYTES
from prml5.demos.shared.run import Run
from prml5.errors import DownloadError
from prml5.scene import MOST_PLOTS, Scene
from prml5.state.links import write_link

if TYPE_CHECKING:
    from prml5.dashboard.question import Question
    from prml5.state.library import Suggestion

PRESENTER_WEIGHT = 1.7
RECOUNTS_MODELS = Version(pn.__version__) < Version("1.12")
"""Such a Panel, the newest for Python 3.11, recounts all models for each new one, so a switch must do that once."""
PRIVACY = "Files go to the Python that runs this page, which forgets them when it stops."


class View:
    def __init__(self, session: Session, privacy: str = PRIVACY, in_page: bool = False) -> None:
        """`in_page` says that the site's shell is around it, with the theme and the commands."""
        self.session = session
        self.controls = Controls(session)
        self.transport = Transport(session)
        self.tools = EditTools(session)
        self.appearance = Appearance()
        self.plots = [PlotView(slot, session, self.tools, self.appearance) for slot in range(MOST_PLOTS)]
        self.terms = LiveTerms(session)
        self.comparing = Buttons(kind="history", description="Comparing")
        self.tries = Buttons(kind="tries", description="Things to try")
        self.commands = Buttons(kind="commands", description="Commands", visible=not in_page)
        self.method = Buttons(kind="links")
        dialog = column()
        parts = [
            self.commands,
            *(plot.frame for plot in self.plots),
            self.transport.buttons,
            self.transport.scrubber,
            self.tools.modes,
            self.tools.history,
            self.comparing,
            self.controls.main,
            self.controls.more,
            self.controls.dial,
            self.tries,
            self.method,
            dialog,
        ]
        skeleton = static_file("demo.html").replace("$most_bytes", str(MOST_BYTES))
        self.layout = Layout(parts=parts, skeleton=skeleton, sizing_mode="stretch_width", busy=not in_page)
        self.layout.on_msg(lambda event: self.handle(**event.data))
        self.layout._view = self  # whoever holds the layout keeps all this alive
        self.sharing = Sharing(session, self.layout)
        self.modal = Modal(session, self.layout, dialog, self.sharing, self.terms, privacy)
        self.handlers: dict[str, Callable[..., object]] = {
            "ask": self._ask,
            "press": self.press,
            "more": partial(setattr, self.controls, "more_open", True),
            "dismiss": lambda: session.notices.clear(),
            "close": self.modal.close,
            "file": self.modal.load_file,
            "term": self.terms.choose,
            "reply": lambda text: self.question.reply(text) if self.question else None,
            "close-question": self.close_question,
        }
        self.also_show: Callable[[], bool] = lambda: False
        """The page's hook. It returns whether it has more to show."""
        self.show_exercise: Callable[[], None] = partial(exercises.show_in_dialog, self)
        self.recover: Callable[[Exception], bool] = lambda _: False
        """Returns whether it has removed the cause of a failure."""
        self.side_run: Run | None = None
        """A run that the page needs besides the one on screen."""
        self.slices = Slices(session)
        self.address = ""
        """Where the page is, without query or fragment."""
        self.question: Question | None = None
        self._in_page = in_page
        self._preset: object = None

    def handle(self, do: str, **details: Any) -> None:
        with self._noticing():
            self.handlers[do](**details)

    @contextmanager
    def _noticing(self) -> Iterator[None]:
        try:
            with self.session.noticing():
                yield
        except DownloadError as error:
            self.session.notices = [str(error)]
            self.modal.close()  # it would cover the notice

    def press(self, key: str) -> None:
        """Presses the button with that key, wherever it is."""
        if self.session.state:
            self._show_buttons()
            for group in self.layout.parts:
                if isinstance(group, Buttons):
                    group.press(key)

    def _pose(self, suggestion: "Suggestion") -> None:
        from prml5.dashboard.question import Question  # not needed to start

        self.question = Question(self.session, suggestion, self.question)

    def close_question(self) -> None:
        if self.question:
            self.question.close()

    # Computing

    def _ask(self, turn: int) -> None:
        compute_and_reply(self._compute, partial(self._reply, turn))

    def answer(self, turn: int) -> None:
        self._reply(turn, self._compute())

    def wake(self) -> None:
        """Has the browser ask for a picture, after a change that it did not make."""
        update(self.layout, busy=True)

    def _compute(self) -> Failure:
        return self.slices.compute([*(export.run for export in self.sharing.waiting), self.side_run])

    def _reply(self, turn: int, failure: Failure) -> None:
        """It answers even if the program is at fault, so that the page never waits for ever."""
        try:
            if failure:
                raise failure
            with batch_call_watchers(self.layout):
                self.show()
        except Exception as error:
            self.sharing.waiting = []
            if self.recover(error):
                return self._reply(turn, self._compute())
            message = f"prml5 could not compute this ({type(error).__name__}: {error}). Try another setting."
            update(self.layout, notices=str(lesson.paragraphs([message])), busy=False, playing=False, progress=1)
            query = write_link(self.session.state).partition("#")[0]  # the rest may hold a visitor's lecture
            logging.getLogger(__name__).exception("Could not compute %s", query)
        self.layout.answered = turn

    # Showing

    def show(self) -> None:
        session = self.session
        if self.question:
            self.question.advance()
        session.update_scene()
        with self._noticing():
            self.sharing.deliver()
        preset = session.state and session.state.preset
        with ExitStack() as stack:
            if preset is not self._preset:
                self._leave_preset(stack)
                self._preset = preset
            if session.state:
                self._show_state()
        notices = lesson.paragraphs([*session.notices, *self.sharing.notices])
        self.show_exercise()
        more = self.also_show()
        busy = session.busy or bool(self.sharing.waiting) or more
        update(self.layout, notices=str(notices), busy=busy, playing=bool(session.player), progress=self._progress())

    def _progress(self) -> float:
        run = self.session.run
        if run is None or run.finished:
            return 1
        return -1 if run.progress is None else min(run.progress, 0.99)

    def _leave_preset(self, stack: ExitStack) -> None:
        if RECOUNTS_MODELS and (document := self.plots[0].figure.plot.document):
            stack.enter_context(document.models.freeze())
        self.tools.mode = LOOK
        self.appearance.emphasis = ""
        self.terms.choose()
        for plot in self.plots:
            plot.forget_pointer()
            update(plot.frame, enlarged=False)
        if self._preset:
            self.modal.close()

    def _show_state(self) -> None:
        session = self.session
        state, scene = session.state, session.scene
        self.appearance.weight = PRESENTER_WEIGHT if session.display.get("present") else 1.0
        self.controls.show(state)
        self.controls.show_dial(scene.dial if scene else None)
        self._show_buttons()
        self.modal.show()
        question, replies = self.question.texts() if self.question else ("", "")
        texts = {
            "question": question,
            "replies": replies,
            "heading": lesson.heading(session.library, state.preset),
            "caption": lesson.caption(self._outcome() or state.preset.caption, state.preset.text_only),
            "equation": lesson.equation(session.library, state.preset),
            "readouts": lesson.readouts(scene.readouts if scene else []),
            "notes": rich(" ".join([*(scene.notes if scene else []), state.edits.summary(state.given_edits)]).strip()),
            "formula": html("<span>{}</span>", rich(scene.formula)) if scene and scene.formula else "",
        }
        self.appearance.highlight = self.terms.highlight()
        changed = self._show_plots(scene) if scene else []
        texts["term"] = self.terms.card(self.plots[: len(scene.plots)]) if scene else ""
        written = {name: str(text) for name, text in texts.items()}
        update(self.layout, classes=self._classes(), changed_plots=changed, **written)

    def _outcome(self) -> str:
        """While a question's card is open it tells the outcome, and the caption holds still."""
        scene = self.session.scene
        return scene.caption if scene and not (self.question and self.question.open) else ""

    def _show_plots(self, scene: Scene) -> list[int]:
        """The numbers of the plots that differ from before."""
        shown = enumerate(zip(self.plots, scene.plots, strict=False))
        return [slot for slot, (view, plot) in shown if view.show(plot)]

    def _classes(self) -> str:
        session = self.session
        state, scene, display = session.state, session.scene, session.display
        classes = {
            f"plots-{len(scene.plots) if scene else 0}": True,
            "tall-companion": scene and len(scene.plots) == 4 and scene.plots[1].tall,
            f"standalone {display.get('theme', 'light')}": not self._in_page,
            "present": display.get("present"),
            "embed": display.get("embed"),
            "text-only": state.preset.text_only,
            "in-lecture": state.preset.base,
            "outcome": self._outcome(),
            "standardised": state.data and PRECISIONS & set(state.preset.controls),
            "wide-dialog": self.layout.dialog == CODE,
            "hide-caption": "caption" in state.visibility.hidden,
            "hide-equation": "equation" in state.visibility.hidden,
            "with-buttons": scene and any(plot.buttons for plot in scene.plots),
            "no-tries": not self.tries.commands,
        }
        return " ".join(name for name, applies in classes.items() if applies)

    def _show_buttons(self) -> None:
        session = self.session
        self.transport.show()
        self.tools.show()
        self.comparing.show(comparing(session))
        self.tries.show(things_to_try(session, self._pose))
        method = Command("method", METHOD, partial(self.modal.open, METHOD))
        code = Command("code", CODE, partial(self.modal.open, CODE))
        visibility = Command("visibility", VISIBILITY, partial(self.modal.open, VISIBILITY))
        self.method.show([method, code, visibility, *exercises.links(session)])
        commands = [
            Command("seed", "New seed", self._new_seed, disabled="seed" not in session.state.declared),
            Command("copy", "Copy link", self.sharing.copy_link),
            Command("data", YOUR_DATA, partial(self.modal.open, YOUR_DATA), disabled=not session.state.view.NEEDS),
            Command("export", EXPORT, partial(self.modal.open, EXPORT), disabled=session.state.preset.text_only),
        ]
        self.commands.show(commands)

    def _new_seed(self) -> None:
        state = self.session.state
        self.session.change({"seed": (state.values["seed"] + 1) % (state.declared["seed"].span[1] + 1)})
