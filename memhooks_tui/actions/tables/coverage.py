"""The way from the hooks to Coverage."""

from memhooks_tui.actions.model import MAIN, Action, Table

TABLE = Table((MAIN,), rank=12, groups={
    "Review": [
        Action("coverage", "5", "Coverage", "List the cues that recall nothing, and the memories that no cue reaches", "memories.flows.open_coverage"),
    ],
})  # fmt: skip
