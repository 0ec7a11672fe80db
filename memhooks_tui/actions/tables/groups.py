"""What can be done with cues that ask the same."""

from memhooks_tui.actions.model import MAIN, Action, Table

_SCREEN = "hooks.screens.groups.GroupScreen"
TABLE = Table((_SCREEN,), opened_from=MAIN, rank=96, groups={
    "Among cues that ask the same": [
        Action("group-keep", "space", "Keep", "Make the selected cue the survivor; so does its number", f"{_SCREEN}.keep_selected", in_footer=True),
        Action("group-drop", "d", "Drop", "Leave the selected cue out of the merge, as not the same", f"{_SCREEN}.drop_selected", in_footer=True),
        Action("group-lift", "m", "Move up", "Move the survivor to the nearest common hook, or leave it", f"{_SCREEN}.toggle_lift", in_footer=True),
        Action("group-distinct", "x", "All differ", "Remember that no two of these are the same", f"{_SCREEN}.keep_all", in_footer=True),
    ],
})  # fmt: skip
