"""The Memories screen."""

import os
from typing import ClassVar

from textual.binding import Binding, BindingType

from memhooks_engine.display import counted
from memhooks_engine.errors import EngineError
from memhooks_engine.hooks.model import QUERIES
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.memories.store import Store
from memhooks_engine.plans.resolver import Placed
from memhooks_tui.memories.panes import MemoryPane, StorePane, StoreProblemsPane
from memhooks_tui.memories.session import StoreSession
from memhooks_tui.panes.base import Target
from memhooks_tui.screens.following import FollowingScreen
from memhooks_tui.screens.main import MainScreen
from memhooks_tui.widgets.bars import problem_counts
from memhooks_tui.widgets.rows import Span


class MemoriesScreen(FollowingScreen[Store, Store]):
    AUTO_FOCUS = "StoreList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "perform('memory-hooks')", show=False, priority=True),
    ]

    def __init__(self, main: MainScreen) -> None:
        self.main = main
        self.session = session = StoreSession(main.session)
        self.store, self.memory, self.problems = (
            StorePane(session),
            MemoryPane(session),
            StoreProblemsPane(session),
        )
        super().__init__(session, session.live, [self.store, self.memory, self.problems])

    def on_mount(self) -> None:
        self.set_focus(self.store.rows)

    def take_in(self, news: Store) -> None:
        self.update()

    def on_screen_resume(self) -> None:
        self.memory.update()  # A cue may have been added.

    def on_store_list_memory_selected(self) -> None:
        self.memory.update()
        self.problems.update()

    def subject(self) -> str:
        return os.path.basename(self.session.live.path)

    def counts(self) -> list[Span]:
        store = self.session.store
        errors = sum(problem.severity == "error" for _, problem in store.problems)
        total = (f"  {counted(len(store.memories), 'memory', 'memories')}", "muted")
        return [total, *problem_counts(errors, len(store.problems) - errors)]

    def select(self, memory: Memory) -> None:
        self.session.selected = self.session.store.name_of(memory)
        self.update()

    def target(self) -> Target:
        """Its `folder` is the name of a memory."""
        if self.pane is self.problems and (place := self.problems.target()):
            return place
        if self.session.selected not in self.session.store.memories:
            raise EngineError("no memory is selected")
        return Target(str(self.session.selected))

    async def action_open(self) -> None:
        line = self.memory.rows.selected
        if self.pane is self.store:
            self.action_pane(1)
        elif self.pane is self.problems and (pair := self.problems.problem()):
            await self.action_perform("memory-source")
            self.select(pair[0])
        elif line and isinstance(line.leads_to, Memory):
            self.select(line.leads_to)
        elif line and isinstance(cue := line.leads_to, Placed):
            await self.app.pop_screen()
            self.main.reveal(cue.hook.folder, QUERIES, cue.item)
