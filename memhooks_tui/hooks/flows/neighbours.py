"""The cues nearest to the one being typed."""

import asyncio

from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.values import text_or_empty
from memhooks_engine.hooks.audit.cue_neighbours import Neighbour
from memhooks_engine.similarity.model import readiness
from memhooks_tui.hooks.lookups import nearest_finder
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.screens.form import FormEdited
from memhooks_tui.widgets.row_list import Page
from memhooks_tui.widgets.rows import Row, label, paragraph

_IN_FORM = 3


def _measure() -> str:
    return "by meaning" if readiness() == "ready" else "by words, without the sentence model"


def _row(neighbour: Neighbour) -> Row:
    hook, item = neighbour.cue
    score = f"{neighbour.score:>4.0%}  ", "muted"
    return Row([item.text], [score], [(label(hook.folder), "muted")])


class NeighbourPanel(Page, can_focus=False):
    """Lists the cues nearest to the one being typed. Its fixed height keeps the form still."""

    def __init__(self, main: MainScreen) -> None:
        super().__init__("neighbours")
        self.border_title = f"Nearest cues, {_measure()}"
        self._finder = nearest_finder(main.session)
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
                    rows = [_row(each) for each in found] or [paragraph("None.", "muted")]
                except EngineError as error:
                    rows = [paragraph(f"Not known: {error}", "muted")]
                self._answered = typed
                self.show(rows)
