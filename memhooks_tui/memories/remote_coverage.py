"""Coverage of a connected backend: every cue with its best match, the weakest first."""

import asyncio
from collections.abc import Hashable
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from memhooks_engine.core.display import counted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.pruning.ids import Cue
from memhooks_engine.recall.interface import Answer, RecallRequest
from memhooks_engine.recall.signs import best_score, cue_requests
from memhooks_tui.hooks.recalling import (
    RecallList,
    RecallScreen,
    answers_to,
    closeness,
    failure_row,
)
from memhooks_tui.hooks.session import Session
from memhooks_tui.screens.dialog import Dialog
from memhooks_tui.widgets.row_list import FittedPage, RowList
from memhooks_tui.widgets.rows import Row, label, paragraph

_PROGRESS_SECONDS = 0.2
_CANNOT_KNOW = "A backend is only searched, so memories that no cue recalls are unknown."


class Asked(NamedTuple):
    """A cue, and what it recalls."""

    cue: Cue
    request: RecallRequest
    answer: Answer


def _weakest_first(asked: Asked) -> tuple[bool, bool, float]:
    answer = asked.answer
    return bool(answer.not_asked), bool(answer.memories), best_score(answer) or 0


class AskedList(RowList[Asked]):
    def key_of(self, item: Asked) -> Hashable:
        return item.cue

    def draw(self, item: Asked) -> Row:
        answer = item.answer
        if answer.memories:
            best = closeness(best_score(answer))
        else:
            best = "not asked" if answer.not_asked else "nothing"
        lead = (f"{best:>10}  ", "muted" if answer.memories else "warning")
        place = (label(item.cue.folder), "accent")
        return Row([wording.brief(item.cue.text)], [lead], [place], lines=2)


class RemoteCoverageScreen(Dialog[Cue]):
    """Asks the backend for every written cue. It answers with the cue to go to."""

    AUTO_FOCUS = "AskedList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "go", "Go to the cue", priority=True),
        Binding("v", "recall", "Try other words", priority=True),
        Binding("R", "again", "Ask again", priority=True),
        Binding("escape", "cancel", "Close", priority=True),
        Binding("q", "cancel", show=False, priority=True),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(f"Coverage of {session.recall.source}")
        self._session = session
        self._recall = session.recall
        self._summary = FittedPage("summary")
        self._summary.can_focus = False
        self._cues = AskedList()
        self._recalled = RecallList(session.recall, "R tries again")
        self._progress: tuple[int, int] | None = None  # None unless it is asking

    def contents(self) -> ComposeResult:
        yield from (self._summary, self._cues, self._recalled)

    def on_mount(self) -> None:
        self.set_interval(_PROGRESS_SECONDS, self._show_progress)
        self._recall.try_again()
        self._start()

    def _start(self) -> None:
        self._cues.show([])
        self._recalled.display = False
        self._recalled.follow(None)
        self._summary.show([paragraph("Asking…", "muted")])
        self.run_worker(self._ask_all, exclusive=True, group="coverage")  # type: ignore[arg-type]

    async def _ask_all(self) -> None:
        session = self._session

        def gather() -> dict[Cue, RecallRequest]:
            return cue_requests(session.source if session.shows_history else session.snapshot())

        def progress(done: int, total: int) -> None:
            self._progress = done, total

        try:
            requests = await asyncio.to_thread(gather)
            async for answers in answers_to(self._recall, list(requests.values()), progress):
                self._show(list(map(Asked, requests, requests.values(), answers)))
        except EngineError as error:
            self._summary.show([failure_row(error, "R tries again")])
        self._progress = None

    def _show_progress(self) -> None:
        if self._progress and not self._cues.items and not self._recall.failure:
            done, total = self._progress
            self._summary.show([paragraph(f"Asking: {done:,} of {total:,} cues", "muted")])

    def _show(self, cues: list[Asked]) -> None:
        answered = sum(bool(each.answer.memories) for each in cues)
        unasked = sum(bool(each.answer.not_asked) for each in cues)
        summary = f"{answered:,} of {counted(len(cues) - unasked, 'cue')} recall something"
        if unasked:
            summary += f"; {unasked:,} not asked"
        summary += ". The weakest match is first."
        self._summary.show([paragraph(summary, "strong"), paragraph(_CANNOT_KNOW, "muted")])
        self._cues.show(sorted(cues, key=_weakest_first), restart=True)
        self._recalled.display = bool(cues)
        self.on_row_list_highlighted()

    def on_row_list_highlighted(self) -> None:
        selected = self._cues.selected
        self._recalled.follow(selected.request if selected else None)

    def on_row_list_opened(self) -> None:
        self.action_go()

    def action_go(self) -> None:
        if selected := self._cues.selected:
            self.finish(selected.cue)

    async def action_recall(self) -> None:
        if selected := self._cues.selected:
            await self.app.push_screen(RecallScreen(self._recall, selected.request))

    def action_again(self) -> None:
        self._recall.forget()
        self._start()
