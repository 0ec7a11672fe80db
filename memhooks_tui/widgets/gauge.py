"""A plan's length against the context budget."""

from memhooks_engine.core.display import counted
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_tui.widgets.rows import Row, Span

_CELLS = 10


def budget_style(share: float) -> str:
    return "error strong" if share > 1 else "warning" if share > 0.8 else "muted"


def gauge(total: int, budget: Budget, cues_lost: int) -> Row:
    share = total / budget.cap
    filled = max(min(round(share * _CELLS), _CELLS), 1)
    style = budget_style(share).replace("muted", "success")
    body: list[Span] = [("■" * filled, style), ("·" * (_CELLS - filled), "muted")]
    body += [(f" {share:.0%}", style), (f"  {budget.of_cap(total)}, {budget.agent.title}", "muted")]
    if share > 1:
        body.insert(3, (f"  {counted(cues_lost, 'cue')} lost" if cues_lost else "  trimmed", style))
    return Row(body)
