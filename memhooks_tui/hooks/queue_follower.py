"""Keeping the review queue in step with the hooks, the findings and an agent's proposal."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Any

from textual.screen import Screen
from textual.signal import Signal

from memhooks_engine.core.errors import EngineError
from memhooks_engine.hooks.pruning.ids import Cue
from memhooks_engine.hooks.pruning.progress import ReviewProgress
from memhooks_engine.hooks.pruning.proposals import Proposal, proposal_stamp, waiting_proposal
from memhooks_engine.hooks.pruning.queue import ReviewQueue, build_queue, compare_cues
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_engine.hooks.review.cue_history import CueHistory
from memhooks_engine.similarity.nearest import ClosestTexts
from memhooks_tui.hooks.recall_survey import RecallSurvey
from memhooks_tui.hooks.session import Session

_PATIENCE = 0.6  # seconds; after that, the review opens with what is known
_POLL_SECONDS = 0.2  # The watcher does not see the proposal, whose folder Git ignores.


class _Job:
    """Work that runs once at a time, and once more if it was asked for meanwhile."""

    def __init__(self, screen: Screen[Any], work: Callable[[], Awaitable[None]]) -> None:
        self._screen = screen
        self._work = work
        self._is_due = False
        self._lock = asyncio.Lock()

    def request(self) -> None:
        if not self._is_due:
            self._is_due = True
            self._screen.run_worker(self.finish)  # type: ignore[arg-type]

    async def finish(self) -> None:
        """Return when all that was asked for so far is done."""
        async with self._lock:
            if self._is_due:
                self._is_due = False
                await self._work()


class QueueFollower:
    """Builds the queue in the background, and publishes `changed` whenever more is known.

    The nearest cues, recall and Git's history are slow, and wait until a review has been opened.
    """

    def __init__(self, screen: Screen[Any], session: Session) -> None:
        self.progress = ReviewProgress(session.tree)
        self.proposal = Proposal()
        self.origins: dict[Cue, str] = {}  # such as `added 3 days ago by Ada`
        self.failure = ""
        self.is_complete = False  # whether the queue has the full audit's findings
        self.changed = Signal[list[str]](screen, "queue")  # with notices for the person
        self._screen = screen
        self._session = session
        self._closest: ClosestTexts | None = None
        self._stamp: Hashable = None
        self._wants_details = False
        self._building = _Job(screen, self._build)
        self._comparing = _Job(screen, self._compare)
        self._reading_origins = _Job(screen, self._read_origins)
        self.survey = RecallSurvey(session, self._building.request)
        self._recalling = _Job(screen, self.survey.run)

    def start(self) -> None:
        """Start watching for a proposal."""
        self._stamp = proposal_stamp(self._session.tree.root)
        self._screen.set_interval(_POLL_SECONDS, self._poll)

    def _poll(self) -> None:
        if self.survey.is_outdated:
            self._recalling.request()
        stamp = proposal_stamp(self._session.tree.root)
        if stamp != self._stamp:
            self._stamp = stamp
            self._building.request()

    def refresh(self) -> None:
        """Start over, since the hooks or the findings have changed."""
        self._building.request()
        if self._wants_details:
            self._comparing.request()
            self._reading_origins.request()
            self._recalling.request()

    async def catch_up(self) -> None:
        """Wait briefly for a fresh queue and, unless decisions are waiting, go to its start."""

        async def ordered() -> None:
            await self._comparing.finish()
            await self._building.finish()

        self._wants_details = True
        self.refresh()
        waiting = asyncio.ensure_future(ordered())
        self._screen.run_worker(waiting)
        await asyncio.wait([waiting], timeout=_PATIENCE)
        if not self.progress.decisions:
            self.progress.restart()
            self.changed.publish([])

    async def _build(self) -> None:
        try:
            source, proposal, queue, self.is_complete = await asyncio.to_thread(self._make_queue)
        except EngineError as error:
            self.failure = str(error)
            self.changed.publish([])
            return
        self.failure = ""
        notices = self.progress.take_queue(queue, source)
        notices += [notice for notice in proposal.notices if notice not in self.proposal.notices]
        self.proposal = proposal
        self.changed.publish(notices)

    def _make_queue(self) -> tuple[WorkingTree, Proposal, ReviewQueue, bool]:
        """Return the hooks, the proposal, their queue, and whether the audit was complete."""
        source = self._session.snapshot()
        self._session.live.update_findings()
        current = self._session.live.current
        is_complete = current.is_complete.is_set()
        findings = current.latest
        if findings.failure:
            raise EngineError(str(findings.failure))
        proposal = waiting_proposal(source)
        unchecked = [f"similar wordings: {findings.unchecked}"] if findings.unchecked else []
        unchecked += findings.other_unchecked
        recalled = self.survey.signs
        queue = build_queue(
            source,
            findings.found,
            proposal.actions,
            self._closest,
            unchecked=[*unchecked, *recalled.not_checked],
            more_reasons=recalled.reasons,
        )
        queue.checked.extend(recalled.checked)
        return source, proposal, queue, is_complete and not findings.comparing

    async def _compare(self) -> None:
        if self._session.live.current.latest.comparing:
            return  # The vectors would be computed twice. New findings will follow.
        try:
            self._closest = await asyncio.to_thread(
                lambda: compare_cues(self._session.snapshot(), self._closest, self._yield_to_ui)
            )
        except EngineError:
            return  # Building the queue meets the same failure, and shows it.
        self._building.request()

    async def _read_origins(self) -> None:
        await self._building.finish()
        entries = list(self.progress.cues.values())
        history = CueHistory(self.progress.source, yield_to_ui=self._yield_to_ui)

        def read() -> dict[Cue, str]:
            return {entry.cue: history.of(entry.folder, entry.item).words for entry in entries}

        try:
            self.origins = await asyncio.to_thread(read)
        except EngineError as error:
            self.origins = {entry.cue: f"age unknown: {error}" for entry in entries}
        self.changed.publish([])

    def _yield_to_ui(self, *_progress: int) -> None:
        """Let keys go first, and end slow work with the app."""
        if self._session.is_closed:
            raise EngineError("the app has ended")
        self._session.live.pace.yield_to_ui()
