"""The main screen: the tree of hooks, the selected folder's plan, and the diagnostics."""

from __future__ import annotations

import asyncio
import contextlib
import os
from collections.abc import Mapping
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from memhooks_engine.agents.setup.registry import connected_agents
from memhooks_engine.core.display import counted, printable
from memhooks_engine.core.errors import EngineError
from memhooks_engine.hooks.merging.resolving import unmerged_hooks
from memhooks_engine.hooks.reading.model import QUERIES, Item
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_engine.live.auditor import Findings
from memhooks_engine.live.overview import Overview, Problem
from memhooks_engine.live.revision_view import compare
from memhooks_tui.hooks import pane_help
from memhooks_tui.hooks.guidance import demo_introduction, next_step
from memhooks_tui.hooks.panes.cues import CuesPane
from memhooks_tui.hooks.panes.diagnostics import DiagnosticsPane
from memhooks_tui.hooks.panes.hooks import HooksPane
from memhooks_tui.hooks.panes.plan import PlanPane
from memhooks_tui.hooks.panes.plan_entries import CueHeading, PlanEntry, PlanError
from memhooks_tui.hooks.queue_follower import QueueFollower
from memhooks_tui.hooks.session import Session
from memhooks_tui.keys import key_of
from memhooks_tui.screens.following import FollowingScreen
from memhooks_tui.screens.help import Sections, symbols
from memhooks_tui.screens.panes import NextStep
from memhooks_tui.widgets.bars import Hint, Introduction, problem_counts
from memhooks_tui.widgets.mark_list import MarkList
from memhooks_tui.widgets.pane import Target
from memhooks_tui.widgets.rows import Span

_STAGING_SECONDS = 2  # between looks at Git's index, while a hook is unmerged there
_TO_DIAGNOSTICS = "pane(2)"


class MainScreen(FollowingScreen[WorkingTree, Overview | Findings]):
    """Keeps the three panes and the table of cues in step with the session."""

    AUTO_FOCUS = "HookTree"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "clear", show=False, priority=True),
        Binding("down", "open", show=False),  # out of the filter box
    ]
    table: CuesPane

    def __init__(self, session: Session) -> None:
        self.session = session
        self.hooks = HooksPane(session)
        self.plan = PlanPane(session)
        self.diagnostics = DiagnosticsPane(session)
        self.table = CuesPane(session)
        super().__init__(session, session.live, [self.hooks, self.plan, self.diagnostics])
        self.queue = QueueFollower(self, session)
        self._unmerged: list[str] = []
        self._introduction = Introduction()
        self._introduction.display = session.is_demo

    def top_bars(self) -> ComposeResult:
        yield from super().top_bars()
        yield self._introduction

    def on_mount(self) -> None:
        self.queue.changed.subscribe(self, self._queue_changed)
        self.queue.start()
        self.call_after_refresh(self.session.live.start)
        self.call_after_refresh(self.look_for_agents)
        self._introduction.show(demo_introduction())

    def on_screen_suspend(self) -> None:
        self._introduction.display = False  # Whoever opens a dialog has found their way in.

    def look_for_agents(self) -> None:
        """Find out in the background which agents are connected."""

        async def look() -> None:
            session = self.session
            session.connected_agents = await asyncio.to_thread(connected_agents, session.tree.root)
            if not session.overview.hooks:
                self.plan.update()  # It shows which parts are there.
            self.show_hints()

        self.run_worker(look, exclusive=True, group="agents")  # type: ignore[arg-type]

    async def _follow_merge(self) -> None:
        """Keep the unmerged hooks current. No file that is watched changes with `git add`."""
        unmerged = []
        with contextlib.suppress(EngineError):  # Other parts of the app tell of trouble with Git.
            unmerged = await asyncio.to_thread(unmerged_hooks, self.session.tree.root)
        if unmerged != self._unmerged:
            self._unmerged = unmerged
            self.show_hints()
        if unmerged:
            self.set_timer(_STAGING_SECONDS, self._follow_merge)

    @property
    def shows_next_step(self) -> bool:
        return bool(self.session.revisions) or not self.session.read_only

    def next_step(self) -> NextStep | None:
        return next_step(self.session, self.queue.progress, self._fix_step(), self._unmerged)

    def _fix_step(self) -> NextStep:
        """Lead to the errors, or else the warnings; on one of them, say how to mend it."""
        kind, count = self.session.overview.worst
        rows = self.diagnostics.rows
        problem = rows.selected
        if self.pane is not self.diagnostics or rows.severity_of(problem) != kind:
            if self.pane is self.diagnostics and rows.first_of(kind) is None:
                return NextStep.by_action(f"see {counted(count, kind)} in other folders", "reach")
            return NextStep(f"see and fix {counted(count, kind)}", "3", _TO_DIAGNOSTICS)
        assert isinstance(problem, Problem)
        if self.diagnostics.offers_fix or problem.diagnostic.remedy == "resolve":
            return NextStep.by_action(f"preview the fix for this {kind}", "fix")
        return NextStep.by_action(f"open the file at this {kind}, and mend it by hand", "source")

    def action_pane(self, number: int) -> None:
        """Go to a pane and, if that is the next step, to the problem that the step names."""
        step = self.next_step()
        if self.panes[number] is self.diagnostics and step and step.action == _TO_DIAGNOSTICS:
            rows = self.diagnostics.rows
            kind, _ = self.session.overview.worst
            if (
                rows.severity_of(rows.selected) != kind
                and (first := rows.first_of(kind)) is not None
            ):
                rows.go_to(first)
        super().action_pane(number)

    def _queue_changed(self, notices: list[str]) -> None:
        self.show_activity()
        self.show_hints()
        if notices and self.is_active:
            more = f" (and {len(notices) - 1:,} more like this)" if notices[1:] else ""
            text = printable(notices[0] + more)
            self.notify(text, title="Review", severity="warning", markup=False)

    def _review_counts(self) -> list[Span]:
        """Say what waits for the review, the most pressing first."""
        progress = self.queue.progress
        if self.session.shows_history or not progress.queue:
            return []
        spans: list[Span] = []
        if progress.decisions:
            unwritten = counted(len(progress.decisions), "unwritten decision")
            spans.append((f"  ✎ {unwritten}", "warning strong"))
        if not progress.queue.is_empty:
            first, comma, rest = progress.queue.headline.partition(",")
            spans.append((f"  ◆ {first}", "accent"))
            if self.queue.proposal.actions:
                spans.append((", with a proposal", "accent strong"))
                spans.append((" from your agent", "accent strong"))  # The first to be left out.
            spans.append((comma + rest, "accent"))
        return spans

    def rescan(self) -> None:
        super().rescan()
        self.session.recall.forget()
        self.look_for_agents()
        self.plan.show_selected()

    def subject(self) -> str:
        return os.path.basename(self.session.tree.root)

    def counts(self) -> list[Span]:
        session = self.session
        overview = self.session.overview
        if overview.scanning:
            return [("  scanning…", "muted")] if session.live.scanning else []
        spans: list[Span] = [(f"  {counted(len(overview.hooks), 'hook')}", "muted")]
        if session.marks:
            spans.insert(0, (f"  ✔ {len(session.marks):,} marked", "warning strong"))
        if comparison := session.comparison:
            state = counted(len(comparison.effects), "folder changes", "folders change")
            spans.append((f"  {comparison.title}: {state}", "accent strong"))
        elif session.revisions:
            spans.append(("  comparing…", "accent strong"))
        spans += problem_counts(overview.errors.total(), overview.warnings.total())
        spans += self._review_counts()
        if overview.legacy:
            spans.append((f"  {counted(len(overview.legacy), 'hook')} in an old format", "warning"))
        if session.findings.unchecked and overview.hooks:
            spans.append((f"  similar-wording check is off ({key_of('prune')} says why)", "muted"))
        return spans

    def target(self) -> Target:
        """Return what an action applies to: the focused pane's selection, or else the folder."""
        return self.pane.target() or Target(self.session.folder)

    def toggle_table(self) -> None:
        """Open the table at the cue that is selected in the plan, or close it."""
        if self.pane is self.plan:
            self.table.rows.wanted = self.target().ref
        super().toggle_table()

    def entry(self) -> PlanEntry | None:
        """What is selected in the table, or else in the plan."""
        return self.table.entry() if self.pane is self.table else self.plan.rows.selected

    @property
    def marking_pane(self) -> PlanPane:
        return self.plan

    def pane_help(self) -> Sections:
        pages = {
            self.hooks: pane_help.for_tree,
            self.plan: pane_help.for_plan,
            self.diagnostics: pane_help.for_diagnostics,
            self.table: pane_help.for_table,
        }
        return pages[self.pane]()

    def symbols(self) -> Mapping[str, str]:
        return symbols()

    def idle_actions(self) -> set[str]:
        session = self.session
        ref = self.target().ref
        queue = self.queue.progress.queue
        is_on_hook = self.pane is self.hooks and session.folder in session.overview.hooks
        has_choice = bool(ref or session.marks or is_on_hook)
        has_hooks = bool(session.overview.hooks)
        has_causes = bool(session.comparison and session.comparison.causes)
        is_useful = {
            ("edit", "delete"): has_choice,
            ("recall", "neighbours"): bool(ref and ref.key == QUERIES),
            ("range", "mark-all"): self.pane.rows.selected is not None,
            ("fold",): self.plan.rows.group is not None,
            ("table", "find", "arrange"): has_hooks,
            ("source",): self.target().owner in session.overview.hooks,
            ("prune",): not (queue and queue.is_empty),
            ("undo",): session.has_written,
            ("next", "previous"): has_causes,
            ("why",): self.entry() is not None,
        }
        return {name for names, useful in is_useful.items() if not useful for name in names}

    def pane_hints(self) -> list[Hint]:
        return [*self._mark_hints(), *self._selection_hints()]

    def _mark_hints(self) -> list[Hint]:
        if not (count := len(self.session.marks)):
            return []
        hints = self.hints_for(delete=f"Delete {count:,}")
        hints += self.hints_for("role", "tag", "priority", "move")
        if count > 1:
            hints += self.hints_for("merge")
        if isinstance(self.pane.rows, MarkList) and self.pane.rows.in_range:
            hints = self.hints_for(range="End range") + hints
        return hints + self.hints_for("unmark", "copy", "table")

    def _selection_hints(self) -> list[Hint]:
        """List the keys for the focused pane and its selection, the most useful first."""
        mark = []
        if self.pane.rows.selected is not None:
            mark.append(Hint("Space", "Mark", "focused.mark"))
        if self.pane is self.table:
            hints = self.hints_for("filter", order="Sort") + mark
            hints += [*self.hints_for("mark-all", "edit", "delete"), Hint("Esc", "Back", "clear")]
            return hints + self.hints_for(
                "range", "rename", "neighbours", arrange="Reverse", table="Panes"
            )
        fixes = self.pane is self.diagnostics and self.diagnostics.offers_fix
        fixes |= self.pane is self.plan and isinstance(self.plan.rows.selected, PlanError)
        hints = self.hints_for("fix", "source") if fixes else []
        if self.session.revisions:
            hints += self.hints_for("next", "previous", "summary", "why", "compare")
        if self.pane is self.plan:
            hints += self.hints_for("add", "edit", "delete") + mark
            hints += self.hints_for(
                "recall", "table", "prune", "range", "fold", "arrange", "neighbours"
            )
        hints += self.hints_for("migrate")
        if not self.session.overview.hooks:
            hints += self.hints_for("init", "setup", "connect-store", "ask-agent")
        return hints + self.hints_for(
            "add", "edit", "delete", "table", "prune", "find", "undo", "quit", "history"
        )

    def why_not_working_tree(self) -> str | None:
        """Refuse what needs the working tree while the panes show a revision."""
        if self.session.shows_history:
            return "the panes show a revision; press Esc to stop comparing"
        return None

    def why_no_migration(self) -> str | None:
        overview = self.session.overview
        if not overview.legacy and not overview.scanning:
            return "no hook is in an old format"
        return self.why_not_working_tree()

    def why_read_only(self) -> str | None:
        return self.why_not_working_tree() or super().why_read_only()

    def _drop_lost_marks(self, before: Overview, after: Overview) -> None:
        """Unmark items that are gone. A hook that is broken for the moment keeps its marks."""
        for ref in list(self.session.marks):
            hook = after.hooks.get(ref.folder)
            changed = hook is not before.hooks.get(ref.folder)
            if hook is None or (changed and hook.parsed and not ref.is_in(hook)):
                del self.session.marks[ref]

    def lay_out_panes(self) -> None:
        """With nothing to report, Diagnostics shrinks to a line under the tree."""
        super().lay_out_panes()
        quiet = self.diagnostics.is_quiet and not self.has_class("folded")
        self.set_class(quiet, "quiet", update=quiet != self.has_class("quiet"))
        empty = not (self.session.overview.hooks or self.session.overview.scanning)
        self.set_class(empty, "no-hooks", update=empty != self.has_class("no-hooks"))

    def view_changed(self) -> None:
        """Redraw and compare again, after the hooks, the roles or the budget have changed."""
        self.update()
        if self.session.revisions:
            self.run_worker(self._compare, exclusive=True, group="compare")  # type: ignore[arg-type]

    def compare_with(self, revisions: str) -> None:
        """Start comparing plans with Git revisions; empty text stops comparing."""
        self.session.revisions = revisions
        self.session.comparison = None
        self.view_changed()

    async def _compare(self) -> None:
        """Compare in the background. The first result also goes to what has changed."""
        session = self.session
        comparison = None
        revisions = session.revisions
        budget = session.budget
        roles = session.roles
        with self.explaining("Diff"):
            comparison = await asyncio.to_thread(
                lambda: compare(session.snapshot(), revisions, budget, roles)
            )
        if session.revisions != revisions:
            return
        is_new = session.comparison is None
        session.comparison = comparison
        session.revisions = comparison.revisions if comparison else ""
        self.update()
        if is_new and comparison and comparison.causes:
            here = session.folder in comparison.effects
            self.select(session.folder if here else next(iter(comparison.causes)))
            self.plan.rows.action_edge(-1)
            self.action_pane(1)
        if is_new and comparison and comparison.has_news and self.is_current:
            await self.action_perform("summary")

    def take_in(self, news: Overview | Findings) -> None:
        if isinstance(news, Overview):
            first = self.session.working_overview.scanning
            if (first or news.has_conflicts) and not self._unmerged:
                self.run_worker(self._follow_merge, exclusive=True, group="merge")  # type: ignore[arg-type]
            self._drop_lost_marks(self.session.working_overview, news)
            self.session.working_overview = news
            self.view_changed()
            self.app.screen.call_after_refresh(self.session.live.overview_drawn.set)
            if first and not news.hooks:
                self.action_pane(1)  # The offer to create one is there, and may be folded away.
        else:
            self.session.working_findings = news
            self.queue.refresh()
            self.show_activity()
            for pane in [self.table] if self.pane is self.table else (self.hooks, self.diagnostics):
                pane.update()
            self.lay_out_panes()
            self.show_hints()

    def on_screen_resume(self) -> None:
        self.show_activity()  # The review may have made decisions.
        self.show_hints()

    def on_hook_tree_folder_selected(self) -> None:
        self.plan.update()
        self.diagnostics.update()

    def select(self, folder: str) -> None:
        """Select a folder in the tree, and show its plan."""
        self.session.folder = folder
        if self.hooks.rows.filter:
            self.hooks.rows.filter = self.hooks.search.value = ""
        self.hooks.rows.reveal()
        self.update()

    def reveal(
        self, folder: str, key: str = "", item: Item | None = None, inner: tuple[str, ...] = ()
    ) -> None:
        """Show the plan of `folder`, at an item or a setting of its hook."""
        self.select(folder)
        self.action_pane(1)
        if item:
            self.plan.go_to(key, item)
        elif key:
            self.plan.go_to_setting(key, inner)

    def action_sideways(self, direction: int) -> None:
        if not (self.pane is self.hooks and self.hooks.rows.step(direction)):
            super().action_sideways(direction)

    def action_clear(self) -> None:
        """Undo one thing on Esc: a filter or range, else the table, the marks or the comparison."""
        if self.pane is self.hooks and self.hooks.rows.filter:
            self.pane.clear()
        elif not self.back_out():
            if self.pane is self.table:
                self.toggle_table()
            elif self.session.revisions and not self.session.marks:
                self.compare_with("")
            else:
                self.clear_marks()
        self.show_hints()

    async def action_open(self) -> None:
        """Do what Enter means for the focused pane and its selection."""
        overview = self.session.overview
        if self.focused is self.hooks.search:
            self.action_pane(0)
        elif self.focused is self.table.search:
            self.table.leave_filter()
        elif self.pane is self.table:
            if cue := self.table.rows.record:
                self.reveal(cue.hook.folder, QUERIES, cue.item)
        elif self.pane is self.plan and isinstance(group := self.plan.rows.selected, CueHeading):
            self.plan.fold(group)
        elif not overview.hooks and not overview.scanning:
            await self.action_perform("init")
        elif self.pane is self.hooks:
            self.action_pane(1)
        elif self.pane.rows.selected:
            target = self.target()
            if self.pane is self.diagnostics:
                self.select(target.owner)
            editable = target.ref and not self.session.read_only
            await self.action_perform("edit" if editable else "source")
