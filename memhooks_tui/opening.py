"""What the app was asked to open, and the frame that it shows while that is loading."""

import os
from dataclasses import dataclass

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.screen import Screen

from memhooks_engine.core.files.roots import Location
from memhooks_tui.widgets.bars import KeyBar, NextStepBar, StatusBar
from memhooks_tui.widgets.rows import Row, plain


@dataclass(frozen=True)
class LaunchOptions:
    """The repository to open, and the command line's choices."""

    location: Location
    read_only: bool = False
    revisions: str = ""  # to compare with
    memories: str = ""  # the folder of a memory store
    agent: str = ""  # whose budget plans are measured with
    is_demo: bool = False


class OpeningScreen(Screen[None]):
    """The outline of the main screen, with empty panes."""

    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (100, "wide")]
    DEFAULT_CSS = """
    OpeningScreen.narrow #plan, OpeningScreen.narrow #diagnostics { display: none; }
    OpeningScreen.narrow Horizontal { margin-top: 1; }
    """

    def __init__(self, root: str) -> None:
        super().__init__()
        self._status = StatusBar()
        name = os.path.basename(root)
        self._status.show([Row([("memhooks  ", "strong accent"), name, ("  opening…", "muted")])])

    def compose(self) -> ComposeResult:
        yield self._status
        with Horizontal():
            for title in ("Hooks", "Plan", "Diagnostics"):
                pane = Vertical(id=title.lower(), classes="framed")
                pane.border_title = plain(title)
                yield pane
        yield NextStepBar()
        yield KeyBar()
