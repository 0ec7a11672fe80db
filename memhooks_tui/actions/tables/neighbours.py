"""Looking for cues that are like another."""

from memhooks_tui.actions.model import MAIN, Action, Table

TABLE = Table((MAIN,), rank=11, groups={
    "Review": [
        Action("neighbours", "tilde", "Nearest", "List the cues that are nearest to the selected one", "hooks.flows.neighbours.list_neighbours"),
    ],
})  # fmt: skip
