"""What a comparison adds to the panes of hooks."""

from memhooks_tui.actions.model import MAIN, Action, Table

TABLE = Table((MAIN,), rank=11, groups={
    "Review": [
        Action("summary", "equals_sign", "Summary", "Sum up the comparison, risks first", "hooks.flows.reviewing.show_summary"),
    ],
})  # fmt: skip
