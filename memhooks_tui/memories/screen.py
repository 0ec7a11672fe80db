"""The Memories screen."""

import asyncio
import os
from collections.abc import Mapping
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from memhooks_engine.core.display import counted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.hooks.plans.resolver import Placed
from memhooks_engine.hooks.reading.model import QUERIES, Hook
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.memories.reading.store import Store
from memhooks_tui.hooks.lookups import coverages
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.memories.gaps import CoveragePane
from memhooks_tui.memories.listing import MemoryTable, StorePane
from memhooks_tui.memories.panes import MemoryPane, StoreProblemsPane
from memhooks_tui.memories.session import StoreSession
from memhooks_tui.screens.following import FollowingScreen
from memhooks_tui.screens.help import Sections
from memhooks_tui.widgets.bars import Hint, problem_counts
from memhooks_tui.widgets.pane import Target
from memhooks_tui.widgets.rows import Span

_FOR_A_MEMORY = {
    "memory-edit",
    "memory-retitle",
    "memory-move",
    "memory-link",
    "memory-archive",
    "memory-delete",
    "memory-source",
    "memory-cue",
}
_FEW_KEYS = 6
_SYMBOLS = {
    "✖ ⚠": "An error or a warning in a memory's file",
    "✔": "Marked, to change many at once",
}
_WORDS = {
    "memory": "A note kept for later: a decision, a fix, a lesson",
    "store": "The folder that holds the memories, one file each",
    "cue": "A question that an agent asks the store before it works",
    "recall": "To find the memories that match a cue",
    "coverage": "Cues that recall nothing, and memories that no cue recalls",
}
_FOLLOW_SECONDS = 0.2


class MemoriesScreen(FollowingScreen[Store, Store]):
    """The store's list, the selected memory and its problems; or a table in their place."""

    AUTO_FOCUS = "StoreList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "clear", show=False, priority=True),
    ]
    table: MemoryTable | CoveragePane

    def __init__(self, main: MainScreen) -> None:
        self.main = main
        self.session = session = StoreSession(main.session)
        self.store = StorePane(session)
        self.memory = MemoryPane(session)
        self.problems = StoreProblemsPane(session)
        self.listing = MemoryTable(session)
        self.gaps = CoveragePane(session)
        self.table = self.listing
        self.came_for_coverage = False
        self._shown = session.store
        self._covered: Mapping[str, Hook] | None = None
        super().__init__(session, session.live, [self.store, self.memory, self.problems])

    def compose(self) -> ComposeResult:
        *above, keys = super().compose()
        yield from (*above, self.gaps, keys)

    def on_mount(self) -> None:
        self.set_focus(self.store.rows)
        self.set_interval(_FOLLOW_SECONDS, self._follow_hooks)
        self._compute_coverage()

    def take_in(self, news: Store) -> None:
        before = self._shown
        self._shown = news
        self.session.carry_over(before, news)
        if self.pane is self.listing and self.listing.rows.record:
            self.listing.rows.wanted = self.session.renamed(self.listing.rows.record.name, before)
        self.update()
        self._compute_coverage()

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
        return os.path.basename(self.session.live.path)

    def counts(self) -> list[Span]:
        store = self.session.store
        marked = len(self.marking_list(focus=False).marks)
        errors = sum(problem.severity == "error" for _, problem in store.problems)
        spans: list[Span] = [(f"  ✔ {marked:,} marked", "warning strong")] if marked else []
        spans.append((f"  {counted(len(store.memories), 'memory', 'memories')}", "muted"))
        return spans + problem_counts(errors, len(store.problems) - errors)

    @property
    def marking_pane(self) -> StorePane:
        return self.store

    @property
    def gap_cue(self) -> Placed | None:
        """The cue that is selected in Coverage, if one is."""
        gap = self.gaps.rows.record if self.pane is self.gaps else None
        return gap.subject if gap and isinstance(gap.subject, Placed) else None

    def hints(self) -> list[Hint]:
        on_cue = self.gap_cue and self.focused is not self.gaps.search
        return self.pane_hints() if on_cue else super().hints()

    def pane_help(self) -> Sections:
        keys = {hint.key: hint.help or hint.label for hint in self.hints()[:_FEW_KEYS]}
        return {"Keys here": keys, "Symbols": _SYMBOLS, "Words": _WORDS}

    def idle_actions(self) -> set[str]:
        marks = self.session.marks
        idle = set() if len(marks) > 1 else {"memory-merge"}
        if not (marks or self.selected_name() or self.gap_cue):
            idle |= _FOR_A_MEMORY
        if not self.session.store.memories:
            idle |= {"memory-table", "memory-filter", "memory-audit"}
        if not self.session.store.problems:
            idle.add("memory-fix")
        return idle

    def pane_hints(self) -> list[Hint]:
        mark = Hint("Space", "Mark", "focused.mark")
        back = Hint("Esc", "Back", "clear")
        if self.pane is self.gaps:
            of_cue = {"memory-edit": "Reword", "memory-create": "Write its memory"}
            own = self.hints_for(**of_cue) if self.gap_cue else self.hints_for("memory-cue")
            # A cue that recalls nothing may only lack its memory, so deleting is not suggested.
            others = ["memory-recall"] if self.gap_cue else ["memory-delete", "memory-archive"]
            rest = self.hints_for(*others)
            return [*own, *rest, *self.hints_for("memory-filter"), back, mark]
        if count := len(self.session.marks):
            hints = self.hints_for(**{"memory-archive": f"Archive {count:,}"})
            return hints + self.hints_for(
                "memory-delete", "memory-move", "memory-merge", "memory-link", "unmark"
            )
        memory = self.session.store.memories.get(self.selected_name() or "")
        is_archived = memory is not None and self.session.store.is_archived(memory)
        hints = self.hints_for("memory-restore") if is_archived else []
        if self.pane is self.listing:
            hints += [*self.hints_for("memory-filter", "memory-sort"), mark, back]
        elif self.pane is self.problems:
            hints += self.hints_for("memory-fix", "memory-source", "memory-migrate")
        return hints + self.hints_for(
            "memory-edit", "memory-audit", "memory-coverage", "memory-table", "memory-hooks"
        )

    def select(self, memory: Memory) -> None:
        self.session.selected = self.session.store.name_of(memory)
        self.listing.rows.wanted = self.session.selected
        self.update()

    def selected_name(self) -> str | None:
        if self.pane is not self.table:
            return self.session.selected
        rows = self.table.rows
        key = None if rows.selected is None else rows.mark_of(rows.selected)
        return key if isinstance(key, str) else None

    def target(self) -> Target:
        """Its `folder` is the name of a memory."""
        if self.pane is self.problems and (place := self.problems.target()):
            return place
        if (name := self.selected_name()) not in self.session.store.memories:
            raise EngineError("no memory is selected")
        return Target(str(name))

    def chosen(self) -> list[str]:
        """The names of the marked memories, or else of the selected one."""
        marks = self.gaps.chosen() if self.pane is self.gaps else self.session.marks
        return [mark for mark in marks if isinstance(mark, str)] or [self.target().folder]

    def _switch_to(self, table: MemoryTable | CoveragePane) -> None:
        """Show a table, or go back to the panes if it is shown already."""
        was_shown = self.pane is table
        self.session.selected = self.selected_name() or self.session.selected
        if self.pane is self.table:
            self.toggle_table()
        if not was_shown:
            self.table = table
            self.listing.rows.wanted = self.session.selected
            self.toggle_table()

    def toggle_listing(self) -> None:
        self._switch_to(self.listing)

    def toggle_coverage(self) -> None:
        self._switch_to(self.gaps)

    def open_table(self) -> MemoryTable | CoveragePane:
        if self.pane is not self.table:
            self.toggle_listing()
        return self.table

    async def action_clear(self) -> None:
        if self.back_out():
            return
        if self.pane is self.table and not (self.pane is self.gaps and self.came_for_coverage):
            self._switch_to(self.table)
        elif self.session.marks:
            self.clear_marks()
        else:
            await self.app.pop_screen()

    async def action_open(self) -> None:
        line = self.memory.rows.selected
        if self.focused is self.table.search:
            self.table.leave_filter()
        elif cue := self.gap_cue:
            await self._reveal(cue)
        elif self.pane is self.table:
            self.session.selected = self.target().folder if self.selected_name() else None
            self.action_pane(1)
        elif self.pane is self.store:
            self.action_pane(1)
        elif self.pane is self.problems and (pair := self.problems.problem()):
            await self.action_perform("memory-source")
            self.select(pair[0])
        elif line and isinstance(line.leads_to, Memory):
            self.select(line.leads_to)
        elif line and isinstance(line.leads_to, Placed):
            await self._reveal(line.leads_to)

    async def _reveal(self, cue: Placed) -> None:
        await self.app.pop_screen()
        self.main.reveal(cue.hook.folder, QUERIES, cue.item)
