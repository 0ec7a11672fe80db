"""What the review of a store's audit can do."""

from memhooks_tui.actions.model import MEMORIES, Action, Table

_SCREEN = "memories.audit.StoreAuditScreen"
TABLE = Table((_SCREEN,), opened_from=MEMORIES, rank=96, groups={
    "While auditing the store": [
        Action("audit-fix", "f", "Fix", "Choose among the selected finding's fixes", f"{_SCREEN}.action_choose_fix", in_footer=True),
        Action("audit-dismiss", "x", "Dismiss", "Dismiss the selected findings", f"{_SCREEN}.action_dismiss_finding", in_footer=True),
        Action("audit-regroup", "b", "Regroup", "Group the findings by rule, or by memory", f"{_SCREEN}.action_regroup", in_footer=True),
    ],
})  # fmt: skip
