"""Filtering, ordering, folding and marking, in whichever pane has the keys."""

from memhooks_engine.core.errors import EngineError
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.keys import key_of


def start_filter(main: MainScreen) -> None:
    if main.pane is main.table:
        main.table.start_filter()
    else:
        main.action_pane(0)
        main.hooks.start_filter()


def order(main: MainScreen) -> None:
    if main.pane is main.table:
        main.action_sideways(1)
    else:
        main.action_pane(0)
        main.hooks.toggle_order()


def arrange(main: MainScreen) -> None:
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
