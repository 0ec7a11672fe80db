"""What the dialog that migrates hooks can do."""

from memhooks_tui.actions.model import MAIN, Action, Table

_SCREEN = "hooks.screens.migration.MigrationScreen"
TABLE = Table((_SCREEN,), opened_from=MAIN, rank=96, groups={
    "While migrating hooks": [
        Action("migration-edit", "e", "Edit", "Edit the result for the selected hook", f"{_SCREEN}.action_edit", in_footer=True),
    ],
})  # fmt: skip
