"""The three panes, and the keys that act on them."""

from __future__ import annotations

import asyncio
import os
from typing import ClassVar

from textual.binding import Binding, BindingType

from memhooks_engine.display import counted
from memhooks_engine.errors import EngineError
from memhooks_engine.hooks.model import Item
from memhooks_engine.hooks.sources import WorkingTree
from memhooks_engine.live.auditor import Findings
from memhooks_engine.live.overview import Overview
from memhooks_tui.actions.keys import key_of
from memhooks_tui.actions.model import Action
from memhooks_tui.panes.base import Target
from memhooks_tui.panes.diagnostics import DiagnosticsPane
from memhooks_tui.panes.hooks import HooksPane
from memhooks_tui.panes.plan import PlanPane
from memhooks_tui.screens.following import FollowingScreen
from memhooks_tui.session import Session
from memhooks_tui.widgets.bars import problem_counts
from memhooks_tui.widgets.rows import Span


class MainScreen(FollowingScreen[WorkingTree, Overview | Findings]):
    AUTO_FOCUS = "HookTree"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "clear", show=False, priority=True),
        Binding("down", "open", show=False),  # out of the filter box
    ]

    def __init__(self, session: Session) -> None:
        self.session = session
        self.hooks, self.plan, self.diagnostics = (
            HooksPane(session),
            PlanPane(session),
            DiagnosticsPane(session),
        )
        super().__init__(session, session.live, [self.hooks, self.plan, self.diagnostics])

    def on_mount(self) -> None:
        self.call_after_refresh(self.session.live.start)

    def subject(self) -> str:
        return os.path.basename(self.session.tree.root)

    def counts(self) -> list[Span]:
        session, overview = self.session, self.session.overview
        if overview.scanning:
            return [("  scanning…", "muted")] if session.live.scanning else []
        spans: list[Span] = [(f"  {counted(len(overview.hooks), 'hook')}", "muted")]
        if session.revisions:
            plans = len(session.comparison.effects) if session.comparison else None
            state = (
                "comparing…" if plans is None else counted(plans, "plan differs", "plans differ")
            )
            spans.append((f"  Δ {session.revisions}: {state}", "accent strong"))
        spans += problem_counts(overview.error_count, overview.warning_count)
        if found := len(session.findings.found):
            spans.append((f"  ◆ {counted(found, 'finding')}", "accent"))
        if overview.legacy:
            spans.append((f"  {counted(len(overview.legacy), 'legacy hook')}", "warning"))
        return spans

    def target(self) -> Target:
        return self.pane.target() or Target(self.session.folder)

    def view_changed(self) -> None:
        """The hooks, the roles or the budget are not what they were."""
        self.update()
        if self.session.revisions:
            self.run_worker(self._compare, exclusive=True, group="compare")  # type: ignore[arg-type]

    def compare_with(self, revisions: str) -> None:
        self.session.revisions, self.session.comparison = revisions, None
        self.view_changed()

    async def _compare(self) -> None:
        from memhooks_engine.live.revision_view import compare

        session, comparison = self.session, None
        asked = session.revisions, session.budget, session.roles
        with self.explaining("Diff"):
            comparison = await asyncio.to_thread(lambda: compare(session.snapshot(), *asked))
        if session.revisions != asked[0]:
            return
        is_new, session.comparison = session.comparison is None, comparison
        session.revisions = comparison.revisions if comparison else ""
        self.update()
        if is_new and comparison and comparison.causes:
            here = session.folder in comparison.effects
            self.select(session.folder if here else next(iter(comparison.causes)))
            self.plan.rows.action_edge(-1)
            self.action_pane(1)

    def take_in(self, news: Overview | Findings) -> None:
        if isinstance(news, Overview):
            first = self.session.working_overview.scanning
            self.session.working_overview = news
            self.view_changed()
            if first and not news.hooks:
                self.action_pane(1)  # The offer to create one is there, and may be folded away.
        else:
            self.session.working_findings = news
            self.show_activity()
            self.hooks.update()
            self.diagnostics.update()

    def on_hook_tree_folder_selected(self) -> None:
        self.plan.update()
        self.diagnostics.update()

    def select(self, folder: str) -> None:
        self.session.folder = folder
        if self.hooks.rows.filter:
            self.hooks.rows.filter = self.hooks.search.value = ""
        self.hooks.rows.reveal()
        self.update()

    def reveal(self, folder: str, key: str = "", item: Item | None = None) -> None:
        """Show the plan of `folder`, at an item of its hook."""
        self.select(folder)
        self.action_pane(1)
        if item:
            self.plan.go_to(key, item)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not (action == "sideways" and self.focused is self.hooks.search)

    def action_sideways(self, direction: int) -> None:
        if not (self.pane is self.hooks and self.hooks.rows.step(direction)):
            super().action_sideways(direction)

    def action_clear(self) -> None:
        self.pane.clear()

    async def action_open(self) -> None:
        overview = self.session.overview
        if self.focused is self.hooks.search:
            self.action_pane(0)
        elif not overview.hooks and not overview.scanning:
            await self.action_perform("init")
        elif self.pane is self.hooks:
            self.action_pane(1)
        elif self.pane.rows.selected:
            target = self.target()
            if self.pane is self.diagnostics:
                self.select(target.folder)
            editable = target.ref and not self.session.read_only
            await self.action_perform("edit" if editable else "source")

    def require_allowed(self, action: Action) -> None:
        if self.session.shows_history and (action.writes or action.id in ("prune", "migrate")):
            raise EngineError(
                f"the panes show a revision; press {key_of('compare')} to stop comparing"
            )
        super().require_allowed(action)
