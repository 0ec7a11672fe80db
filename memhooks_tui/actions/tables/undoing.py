"""Going back further than the last change, in the panes of hooks."""

from memhooks_tui.actions.model import MAIN, Action, Table
from memhooks_tui.actions.tables.general import REDO

TABLE = Table((MAIN,), rank=11, groups={
    "Edit": [
        REDO,
        Action("history", "H", "History", "List people's and agents' changes; undo or redo any", "hooks.flows.history.show_history"),
    ],
})  # fmt: skip
