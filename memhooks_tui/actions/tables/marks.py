"""The table of cues, marks, and what applies to many cues at once."""

from memhooks_tui.actions.model import MAIN, Action, Table

RANGE = Action(
    "range", "V", "Range", "Start or end a range of marks", "hooks.flows.arranging.mark_range"
)
MARK_ALL = Action("mark-all", "asterisk", "Mark all", "Mark or unmark all that match the filter, or all under a heading", "hooks.flows.arranging.mark_all")  # fmt: skip
UNMARK = Action("unmark", "X", "Unmark", "Drop all marks", "hooks.flows.arranging.unmark")
TABLE = Table((MAIN,), rank=11, groups={
    "Many cues at once": [
        Action("table", "T", "All cues", "Show every cue in one table, or the panes again", f"{MAIN}.toggle_table", False, True),
        RANGE,
        MARK_ALL,
        UNMARK,
        Action("priority", "P", "Priority", "Set the priority of the marked or selected cues", "hooks.flows.labelling.priority", True),
        Action("role", "at", "Role", "Add, replace or remove a role of the marked or selected cues", "hooks.flows.labelling.role", True),
        Action("tag", "number_sign", "Tag", "Add, replace or remove a tag of the marked or selected cues", "hooks.flows.labelling.tag", True),
        Action("rename", "percent_sign", "Rename", "Rename a role, tag or entity everywhere", "hooks.flows.labelling.rename", True),
    ],
    "Look": [
        Action("arrange", "O", "Order", "List the plan by source, or as agents get it; reverse the table", "hooks.flows.arranging.arrange"),
        Action("fold", "minus", "Fold", "Fold or unfold the cues of one source", "hooks.flows.arranging.fold"),
    ],
})  # fmt: skip
