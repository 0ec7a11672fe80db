"""The Memories screen."""

import asyncio
import os
from collections.abc import Mapping
from typing import ClassVar

from textual.binding import Binding, BindingType

from memhooks_engine.core.display import counted, quoted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.hooks.plans.resolver import Placed
from memhooks_engine.hooks.reading.model import QUERIES, Hook
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.memories.reading.store import Store
from memhooks_tui.hooks.lookups import coverages
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.memories.details import MemoryPane, StoreProblemsPane
from memhooks_tui.memories.listing import MemoryTable, StorePane
from memhooks_tui.memories.migration import can_migrate
from memhooks_tui.memories.session import StoreSession
from memhooks_tui.screens.following import FollowingScreen
from memhooks_tui.screens.help import Sections
from memhooks_tui.screens.panes import NextStep
from memhooks_tui.widgets.bars import Hint, problem_counts
from memhooks_tui.widgets.rows import Span

_FOR_A_MEMORY = (
    "memory-edit",
    "memory-retitle",
    "memory-move",
    "memory-link",
    "memory-archive",
    "memory-delete",
    "memory-source",
    "memory-cue",
)
_FOR_A_STORE = ("memory-table", "memory-filter", "memory-audit", "memory-coverage")
_SYMBOLS = {
    "✖ ⚠": "An error or a warning in a memory's file",
    "4mo old": "The time since it last changed",
    "✔": "Marked, to change many at once",
}
_WORDS = {
    "memory": "A note kept for later: a decision, a fix, a lesson",
    "store": "The folder that holds the memories, one file each",
    "namespace": "A memory's folder, such as _semantic (facts) or _episodic (events)",
    "strength": "How much a memory still counts; it fades with time",
    "MIF": "The Memory Interchange Format, in which the files are written",
    "cue": "A question that an agent asks the store before it works",
    "recall": "To find the memories that match a cue",
}
_FOLLOW_SECONDS = 0.2


class MemoriesScreen(FollowingScreen[Store, Store]):
    """The store's list, the selected memory and its problems; or a table in their place."""

    AUTO_FOCUS = "StoreList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "clear", show=False, priority=True),
    ]
    table: MemoryTable

    def __init__(self, main: MainScreen) -> None:
        self.main = main
        self.session = session = StoreSession(main.session)
        self.store = StorePane(session)
        self.memory = MemoryPane(session)
        self.problems = StoreProblemsPane(session)
        self.table = MemoryTable(session)
        self._shown = session.store
        self._can_migrate: bool | None = None  # None while that is being worked out
        self._covered: Mapping[str, Hook] | None = None
        super().__init__(session, session.live, [self.store, self.memory, self.problems])

    def on_mount(self) -> None:
        self.set_focus(self.store.rows)
        self.set_interval(_FOLLOW_SECONDS, self._follow_hooks)
        self._compute_coverage()
        self._look_for_old_formats()

    def take_in(self, news: Store) -> None:
        before = self._shown
        self._shown = news
        self.session.carry_over(before, news)
        if self.pane is self.table and self.table.rows.record:
            self.table.rows.wanted = self.session.renamed(self.table.rows.record.name, before)
        self.update()
        self._compute_coverage()
        self._look_for_old_formats()

    def _look_for_old_formats(self) -> None:
        async def look() -> None:
            self._can_migrate = await asyncio.to_thread(can_migrate, self.session.store)
            self.show_hints()

        self._can_migrate = None
        self.run_worker(look, exclusive=True, group="formats")  # type: ignore[arg-type]

    def _follow_hooks(self) -> None:
        if self._covered is not self.main.session.overview.hooks:
            self._compute_coverage()

    def _compute_coverage(self) -> None:
        session = self.session
        self._covered = self.main.session.overview.hooks

        async def follow() -> None:
            stages = coverages(session.hooks, session.live)
            with self.explaining("Coverage"):
                while coverage := await asyncio.to_thread(next, stages, None):
                    session.coverage = coverage
                    (self.table if self.pane is self.table else self.memory).update()

        self.run_worker(follow, exclusive=True, group="coverage")  # type: ignore[arg-type]

    def on_store_list_memory_selected(self) -> None:
        self.memory.update()
        self.problems.update()

    def subject(self) -> str:
        return f"store {quoted(os.path.basename(self.session.live.path))}"

    def counts(self) -> list[Span]:
        store = self.session.store
        marked = len(self.marking_list(focus=False).marks)
        errors = sum(problem.severity == "error" for _, problem in store.problems)
        spans: list[Span] = [(f"  ✔ {marked:,} marked", "warning strong")] if marked else []
        spans.append((f"  {counted(len(store.memories), 'memory', 'memories')}", "muted"))
        if self.main.session.recall.is_remote:
            spans.append(("  cues use another store", "warning"))
        return spans + problem_counts(errors, len(store.problems) - errors)

    @property
    def marking_pane(self) -> StorePane:
        return self.store

    def pane_help(self) -> Sections:
        return {"Keys here": self.first_keys(), "Symbols": _SYMBOLS, "Words": _WORDS}

    def next_step(self) -> NextStep | None:
        store = self.session.store
        if self.session.live.scanning or self._can_migrate is None:
            return None
        if not store.memories:
            return NextStep.by_action("write the first memory", "memory-create")
        has_errors = any(problem.severity == "error" for _, problem in store.problems)
        if self._can_migrate and not has_errors:
            return NextStep.by_action("migrate memories from an old format", "memory-migrate")
        if not store.problems:
            return NextStep.by_action("look for expired and repeated memories", "memory-audit")
        if self.pane is not self.problems or not self.problems.problem():
            return NextStep(
                f"see and fix {counted(len(store.problems), 'problem')}", "3", "pane(2)"
            )
        if self.problems.fix_title():
            return NextStep.by_action("preview the fix for this problem", "memory-fix")
        return NextStep.by_action("open the file here, and mend it by hand", "memory-source")

    def idle_actions(self) -> set[str]:
        session = self.session
        is_useful = {
            _FOR_A_MEMORY: bool(session.marks or self.selected_memory()),
            ("memory-merge",): len(session.marks) > 1,
            ("memory-link",): len(session.store.memories) > 1,
            _FOR_A_STORE: bool(session.store.memories),
            ("memory-fix",): self.pane is self.problems and bool(self.problems.fix_title()),
            ("memory-migrate",): bool(self._can_migrate),
            ("undo",): session.has_written,
        }
        return {name for names, useful in is_useful.items() if not useful for name in names}

    def pane_hints(self) -> list[Hint]:
        if count := len(self.session.marks):
            hints = self.hints_for(**{"memory-archive": f"Archive {count:,}"})
            return hints + self.hints_for(
                "memory-delete", "memory-move", "memory-merge", "memory-link", "unmark"
            )
        memory = self.selected_memory()
        is_archived = memory is not None and self.session.store.is_archived(memory)
        hints = self.hints_for("memory-restore") if is_archived else []
        if self.pane is self.table:
            hints += self.hints_for("memory-filter", "memory-sort")
            hints += [Hint("Space", "Mark", "focused.mark"), Hint("Esc", "Back", "clear")]
        elif self.pane is self.problems:
            hints += self.hints_for("memory-fix", "memory-source", "memory-migrate")
        return hints + self.hints_for(
            "memory-edit", "memory-audit", "memory-coverage", "memory-table", "memory-hooks"
        )

    def select(self, memory: Memory) -> None:
        self.session.selected = self.session.store.name_of(memory)
        self.table.rows.wanted = self.session.selected
        self.update()

    def selected_memory(self) -> Memory | None:
        """The memory under the cursor: in the table, among the diagnostics, or in the list."""
        name = self.session.selected
        if self.pane is self.table:
            name = self.table.rows.record.name if self.table.rows.record else None
        elif self.pane is self.problems and (pair := self.problems.problem()):
            name = self.session.store.name_of(pair[0])
        return self.session.store.memories.get(name or "")

    def selected_name(self) -> str:
        """The name of the memory that an action applies to. Raises EngineError without one."""
        if not (memory := self.selected_memory()):
            raise EngineError("no memory is selected")
        return self.session.store.name_of(memory)

    def chosen(self) -> list[str]:
        """The names of the marked memories, or else of the selected one."""
        return list(self.session.marks) or [self.selected_name()]

    def toggle_table(self) -> None:
        """Open or close the table, and stay on the selected memory."""
        if self.pane is self.table and self.selected_memory():
            self.session.selected = self.selected_name()
        self.table.rows.wanted = self.session.selected
        super().toggle_table()

    def open_table(self) -> MemoryTable:
        if self.pane is not self.table:
            self.toggle_table()
        return self.table

    async def action_clear(self) -> None:
        if self.back_out():
            return
        if self.pane is self.table:
            self.toggle_table()
        elif self.session.marks:
            self.clear_marks()
        else:
            await self.app.pop_screen()

    async def action_open(self) -> None:
        line = self.memory.rows.selected
        if self.focused is self.table.search:
            self.table.leave_filter()
        elif self.pane is self.table:
            self.toggle_table()
            self.action_pane(1)
        elif self.pane is self.store:
            self.action_pane(1)
        elif self.pane is self.problems:
            if pair := self.problems.problem():
                await self.action_perform("memory-source")
                self.select(pair[0])
        elif line and isinstance(line.leads_to, Memory):
            self.select(line.leads_to)
        elif line and isinstance(cue := line.leads_to, Placed):
            await self.app.pop_screen()
            self.main.reveal(cue.hook.folder, QUERIES, cue.item)
