"""The cues nearest to the selected one, or to the one being typed."""

import asyncio
import threading
from functools import lru_cache

from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.values import text_or_empty
from memhooks_engine.hooks.audit.cue_neighbours import CueNeighbours, Neighbour
from memhooks_engine.hooks.reading.model import QUERIES
from memhooks_engine.live.pacing import Status
from memhooks_engine.similarity.model import readiness
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.screens.form import FormEdited
from memhooks_tui.screens.picker import PickerScreen
from memhooks_tui.widgets.row_list import Page
from memhooks_tui.widgets.rows import Row, label, paragraph

_LISTED = 12
_IN_FORM = 3


class _Finder:
    """Finds the nearest cues, and keeps its index until a hook changes. Not for the interface's
    thread.
    """

    def __init__(self, main: MainScreen) -> None:
        self._app = main.app
        self._session = main.session
        self._lock = threading.Lock()
        self._known: CueNeighbours | None = None
        self._state: object = None

    def near(self, text: str, count: int, own_folder: str | None = None) -> list[Neighbour]:
        session = self._session
        if session.working_findings.comparing:  # The vectors would be computed twice.
            raise EngineError("the cues are still being compared")
        with self._lock:
            source = session.source if session.shows_history else session.snapshot()
            state = list(source.hooks()), readiness()
            if self._known is None or state != self._state:
                self._known = CueNeighbours(source, self._known, self._report)
                self._state = state
                session.live.publish(Status(""))
            return self._known.of(text, count, own_folder)

    def _report(self, done: int, total: int) -> None:
        if not self._app.is_running:
            raise EngineError("the app has ended")
        self._session.live.publish(Status(f"reading cues {done:,} of {total:,}"))


_finder = lru_cache(maxsize=1)(_Finder)


def _measure() -> str:
    return "by meaning" if readiness() == "ready" else "by words, without the sentence model"


def _row(neighbour: Neighbour, lines: int = 2) -> Row:
    hook, item = neighbour.cue
    score = f"{neighbour.score:>4.0%}  ", "muted"
    return Row([item.text], [score], [(label(hook.folder), "muted")], lines)


async def list_neighbours(main: MainScreen) -> None:
    ref = main.target().ref
    finder = _finder(main)
    if not ref or ref.key != QUERIES:
        raise EngineError("select a cue in the plan or the table")

    def search(typed: str) -> list[Neighbour]:
        own = ref.folder if typed.split() == ref.text.split() else None
        return finder.near(ref.text if own else typed, _LISTED, own)

    def picked(neighbour: Neighbour | None) -> None:
        if neighbour:
            main.reveal(neighbour.cue.hook.folder, QUERIES, neighbour.cue.item)

    title = f"Nearest cues, {_measure()}"
    await main.app.push_screen(PickerScreen(title, "a question", search, _row, ref.text), picked)


class NeighbourPanel(Page, can_focus=False):
    """Lists the cues nearest to the one being typed. Its fixed height keeps the form still."""

    def __init__(self, main: MainScreen) -> None:
        super().__init__("neighbours")
        self.border_title = f"Nearest cues, {_measure()}"
        self._finder = _finder(main)
        self._typed = self._answered = ""
        self._searching = asyncio.Lock()

    def on_form_edited(self, message: FormEdited) -> None:
        self._typed = text_or_empty(message.values.get("query"))
        self.run_worker(self._catch_up)  # type: ignore[arg-type]

    async def _catch_up(self) -> None:
        async with self._searching:
            while (typed := self._typed) != self._answered:
                try:
                    found = await asyncio.to_thread(self._finder.near, typed, _IN_FORM)
                    rows = [_row(each, 1) for each in found] or [paragraph("None.", "muted")]
                except EngineError as error:
                    rows = [paragraph(f"Not known: {error}", "muted")]
                self._answered = typed
                self.show(rows)
