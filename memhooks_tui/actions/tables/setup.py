"""Connecting agents and Git."""

from memhooks_tui.actions.model import MAIN, Action, Table

TABLE = Table((MAIN,), rank=30, groups={
    "Look": [
        Action("setup", "S", "Set-up", "Show which agents are connected, and connect one", "hooks.screens.setup.open_setup"),
    ],
})  # fmt: skip
