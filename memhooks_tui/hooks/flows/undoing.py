"""Undoing, redoing, and the history of changes."""

from collections.abc import Iterator
from typing import TypeVar

from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.writing.undo import Undo, prepare_undo
from memhooks_engine.hooks.edits.reverting import UNDO_RULES
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_engine.live.consequences import past_consequences
from memhooks_engine.memories.reading.store import Store
from memhooks_tui.hooks.consequence_rows import consequence_rows
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.screens.history import HistoryScreen
from memhooks_tui.screens.panes import PaneScreen
from memhooks_tui.screens.preview import preview
from memhooks_tui.screens.workspace import Intent
from memhooks_tui.widgets.rows import Row

Files = TypeVar("Files", WorkingTree, Store)


def _last_undo(files: WorkingTree | Store) -> Undo:
    return prepare_undo(files.root, "person", older=True, rules=UNDO_RULES)


def _last_redo(files: WorkingTree | Store) -> Undo:
    return prepare_undo(files.root, older=True, rules=UNDO_RULES, redo=True)


async def undo(screen: PaneScreen[Files]) -> None:
    await preview(screen, Intent(_last_undo))


async def redo(screen: PaneScreen[Files]) -> None:
    await preview(screen, Intent(_last_redo))


async def show_history(main: MainScreen) -> None:
    session = main.session

    def effect_of(change: Change) -> Iterator[list[Row]]:
        steps = past_consequences(session.snapshot(), change, session.budget, session.live.pace)
        yield from map(consequence_rows, steps)

    await main.app.push_screen(HistoryScreen(session, session.tree.root, effect_of))
