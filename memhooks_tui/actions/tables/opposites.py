"""What can be done with cues that ask the opposite."""

from memhooks_tui.actions.model import MAIN, Action, Table

_SCREEN = "hooks.screens.groups.OppositesScreen"
TABLE = Table((_SCREEN,), opened_from=MAIN, rank=96, groups={
    "Between opposite cues": [
        Action("opposite-delete", "d", "Delete this one", "Delete the selected cue", f"{_SCREEN}.delete_selected", in_footer=True),
        Action("opposite-keep", "x", "Keep both", "Keep both, and dismiss the finding", f"{_SCREEN}.keep_both", in_footer=True),
    ],
})  # fmt: skip
