"""What the History dialog can do."""

from memhooks_tui.actions.model import MAIN, Action, Table

_SCREEN = "screens.history.HistoryScreen"
TABLE = Table((_SCREEN,), opened_from=MAIN, rank=97, groups={
    "In the history": [
        Action("history-undo", "u", "Undo", "Preview and undo the selected change", f"{_SCREEN}.undo", True, True),
        Action("history-redo", "U", "Redo", "Preview and redo the selected change", f"{_SCREEN}.redo", True, True),
        Action("history-filter", "slash", "Filter", "Find changes by their title, files or diff", f"{_SCREEN}.start_filter", in_footer=True),
        Action("history-events", "a", "Anchoring", "Show or hide what `memhooks event` anchored", f"{_SCREEN}.toggle_events", in_footer=True),
    ],
})  # fmt: skip
