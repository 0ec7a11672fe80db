"""Recall in the review: the request for one step, and the reasons from asking about every cue."""

import asyncio
from collections.abc import Callable

from memhooks_engine.core.display import quoted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.hooks.plans.resolver import Resolver
from memhooks_engine.hooks.pruning.actions import Add
from memhooks_engine.hooks.pruning.ids import Cue
from memhooks_engine.hooks.pruning.queue import QueueEntry
from memhooks_engine.hooks.pruning.steps import Step
from memhooks_engine.hooks.reading.sources import HookSource
from memhooks_engine.recall.interface import RecallRequest
from memhooks_engine.recall.signs import RecallSigns, cue_requests, recall_signs
from memhooks_tui.hooks.recalling import answers_to
from memhooks_tui.hooks.session import Session
from memhooks_tui.widgets.rows import label


def request_of_step(source: HookSource, step: Step | None) -> RecallRequest | None:
    """The request for a step's cue, as asked in its own folder. None if the step is no cue."""
    resolver = Resolver(source)
    match step:
        case QueueEntry():
            return RecallRequest.of_cue(resolver.plan(step.folder), step.item)
        case Add():
            return RecallRequest.of_text(resolver.plan(step.to), step.text)
        case _:
            return None


def _name(cue: Cue) -> str:
    return f"{quoted(cue.text)} in {label(cue.folder)}"


class RecallSurvey:
    """Keeps the latest `signs`, and calls `changed` when it has new ones."""

    def __init__(self, session: Session, changed: Callable[[], None]) -> None:
        self.signs = RecallSigns.unknown("the answers have not come yet")
        self.progress = ""  # while it is asking
        self._session = session
        self._recall = session.recall
        self._changed = changed
        self._surveyed: object = None  # the backend's state at the end of the last run

    @property
    def is_outdated(self) -> bool:
        """Whether the backend was tried again since the last run, or the store has changed."""
        return self._surveyed is not None and self._surveyed != self._state()

    def _state(self) -> object:
        store = self._recall.store
        return self._recall.connection, self._recall.failure is None, store and store.latest

    async def run(self) -> None:
        """Ask for what is not known yet. A failure becomes something that was not checked."""
        self._surveyed = None
        try:
            requests = await asyncio.to_thread(lambda: cue_requests(self._session.snapshot()))
            async for answers in answers_to(self._recall, list(requests.values()), self._report):
                by_cue = dict(zip(requests, answers, strict=True))
                self._take(recall_signs(by_cue, self._recall.source, _name))
        except EngineError as error:
            self._take(RecallSigns.unknown(error))
        self._surveyed = self._state()

    def _report(self, done: int, total: int) -> None:
        self.progress = f"asking {self._recall.source}, {done:,} of {total:,} cues"

    def _take(self, signs: RecallSigns) -> None:
        self.progress = ""
        if signs != self.signs:
            self.signs = signs
            self._changed()
