"""Actions that change only what is shown: filtering, ordering, folding and the active roles."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from memhooks_engine.core.display import counted
from memhooks_engine.core.errors import EngineError
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.keys import key_of
from memhooks_tui.screens.dialog import Dialog
from memhooks_tui.widgets.checklist import Checklist, ChecklistLine
from memhooks_tui.widgets.rows import Row


def start_filter(main: MainScreen) -> None:
    if main.pane is main.table:
        main.table.start_filter()
    else:
        main.action_pane(0)
        main.hooks.start_filter()


def order(main: MainScreen) -> None:
    """Sort the table by its next column, or switch the tree between folders and budget."""
    if main.pane is main.table:
        main.action_sideways(1)
    else:
        main.action_pane(0)
        main.hooks.toggle_order()


def arrange(main: MainScreen) -> None:
    """Reverse the table, or switch the plan between its sources and the order that agents get."""
    if main.pane is main.table:
        main.table.sort(main.table.rows.sorted_by or 0)
    else:
        main.action_pane(1)
        main.plan.toggle_order()


def fold(main: MainScreen) -> None:
    if main.pane is main.hooks:
        main.hooks.rows.action_fold()
    elif main.pane is main.plan and (group := main.plan.rows.group):
        main.plan.fold(group)
    else:
        raise EngineError(f"select a cue in the plan; {key_of('arrange')} groups them by source")


class RolesScreen(Dialog[list[str]]):
    """Ticks the roles for which plans are shown."""

    AUTO_FOCUS = "Checklist"
    TERMS = {
        "role": "A kind of agent, such as a reviewer. A cue may be only for some roles",
        "[x]": "Plans show the cues for this role, and those that name no role",
    }
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "apply", "Apply", priority=True)]

    def __init__(self, cue_counts: dict[str, int], active: list[str]) -> None:
        super().__init__("Active roles")
        self.box.border_subtitle = "none ticked: every cue applies"
        self._roles = sorted({*cue_counts, *active})
        self._list = Checklist()
        self.box.styles.height = len(self._roles) + 2
        self._list.ticked = set(active)
        self._untouched = self._list.ticked
        rows = {
            r: partial(Row, [r], tail=[(counted(cue_counts.get(r, 0), "cue"), "muted")])
            for r in self._roles
        }
        self._list.show([ChecklistLine(role, (role,), row) for role, row in rows.items()])

    def contents(self) -> ComposeResult:
        yield self._list

    def action_apply(self) -> None:
        if self._list.ticked is self._untouched and not self._untouched:
            self._list.action_tick()  # Enter alone picks the role under the cursor.
        self.finish([role for role in self._roles if role in self._list.ticked])


async def pick_roles(main: MainScreen) -> None:
    session = main.session
    in_use = session.overview.roles()
    if not in_use and not session.roles:
        raise EngineError("no cue names a role")

    def picked(roles: list[str] | None) -> None:
        if roles is not None:
            session.roles = roles
            main.view_changed()

    await main.app.push_screen(RolesScreen(in_use, session.roles), picked)


def toggle_reach(main: MainScreen) -> None:
    """Switch the diagnostics between the whole repository and the selected folder's chain."""
    main.diagnostics.toggle_scope()
