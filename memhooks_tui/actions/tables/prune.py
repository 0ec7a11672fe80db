"""What the Prune dialog can do."""

from memhooks_tui.actions.model import MAIN, Action, Table

_SCREEN = "hooks.screens.prune.PruneScreen"
TABLE = Table((_SCREEN,), opened_from=MAIN, rank=95, groups={
    "While pruning": [
        Action("prune-open", "o", "Open", "Show the selected or next group of cues side by side", f"{_SCREEN}.action_open_group", in_footer=True),
        Action("prune-fix", "f", "Fix", "Choose among the selected finding's fixes, such as rewording", f"{_SCREEN}.action_choose_fix", in_footer=True),
        Action("prune-delete", "d", "Delete", "Delete the selected cues that are vague, stale or pasted", f"{_SCREEN}.action_delete_cues", in_footer=True),
        Action("prune-dismiss", "x", "Dismiss", "Dismiss the selected findings", f"{_SCREEN}.action_dismiss_finding", in_footer=True),
        Action("prune-regroup", "b", "Regroup", "Group the findings by rule, or by hook", f"{_SCREEN}.action_regroup"),
        Action("prune-model", "D", "Get model", "Download the sentence model, after asking", f"{_SCREEN}.action_fetch_model"),
    ],
})  # fmt: skip
