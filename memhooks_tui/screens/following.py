"""The base of screens whose files are read and watched in the background."""

from dataclasses import dataclass
from typing import Generic

from textual.message import Message
from textual.signal import Signal

from memhooks_engine.core.display import printable
from memhooks_engine.live.failures import Failure
from memhooks_engine.live.follower import Follower, News
from memhooks_engine.live.pacing import Status
from memhooks_tui.keys import key_of
from memhooks_tui.screens.acting import FAILURE_SECONDS
from memhooks_tui.screens.panes import PaneScreen
from memhooks_tui.screens.workspace import State, Workspace
from memhooks_tui.widgets.pane import Pane
from memhooks_tui.widgets.rows import Span


@dataclass
class NewsArrived(Message, Generic[News]):
    """Carries a background thread's result, or its progress, to the screen."""

    news: News | Status


class FollowingScreen(PaneScreen[State], Generic[State, News]):
    """Panes that show what a `Follower` publishes, and announce its failures."""

    def __init__(
        self, workspace: Workspace[State], live: Follower[News], panes: list[Pane]
    ) -> None:
        super().__init__(workspace, panes)
        self._live = live
        self._announced: list[Failure] = []
        self.news_taken_in = Signal[None](self, "news")  # for dialogs that show the same files

    @property
    def activity(self) -> str:
        """What the background work is doing, for a dialog that covers the status bar."""
        return self._activity

    def take_in(self, news: News) -> None:
        """Show what the background work has published."""
        raise NotImplementedError

    def subject(self) -> str:
        """Name the repository or store, for the status bar."""
        raise NotImplementedError

    def counts(self) -> list[Span]:
        """List the figures for the status bar, the most important first."""
        raise NotImplementedError

    def on_mount(self) -> None:
        self._live.publish = lambda news: self.post_message(NewsArrived(news))
        self._announce_failures()

    def rescan(self) -> None:
        self._announced = []
        self._live.scan()
        self.show_activity()

    def status(self) -> list[Span]:
        """Build the status bar. A failure comes first, where a narrow bar still shows it."""
        spans: list[Span] = [("memhooks  ", "strong accent"), self.subject()]
        if failures := self._live.failures:
            jobs = " and ".join(failure.job for failure in failures)
            spans.append((f"  ✖ {jobs} failed; {key_of('rescan')} rescans", "error strong"))
        spans += self.counts()
        spans += [(f"  {failure.cause}", "error") for failure in failures]
        if self._live.trouble:
            spans.append((f"  {self._live.trouble}", "warning"))
        return spans

    def on_news_arrived(self, message: NewsArrived[News]) -> None:
        if isinstance(message.news, Status):
            self.show_activity(message.news.text)
        else:
            self.take_in(message.news)
            self.news_taken_in.publish(None)
        self._announce_failures()

    def _announce_failures(self) -> None:
        known = self._announced
        self._announced = self._live.failures
        for failure in self._announced:
            if failure not in known:
                text = printable(str(failure))
                self.notify(text, severity="error", markup=False, timeout=FAILURE_SECONDS)
        if known != self._announced:
            self.update()  # A pane may be saying that it waits.
