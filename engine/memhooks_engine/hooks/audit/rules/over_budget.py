"""MX209: find plans that are longer than the agent takes."""

import heapq
from collections.abc import Iterator

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.display import counted, listed, quoted
from memhooks_engine.hooks.audit.examples import cues
from memhooks_engine.hooks.audit.hook_context import HookContext, HookRule
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.measurement import Cost
from memhooks_engine.hooks.reading.model import GUIDANCE, QUERIES

_NAMED = 3


def find(context: HookContext) -> Iterator[Finding]:
    budget = context.facts.budget
    measurement = context.measurement
    cap = budget.cap
    total = measurement.total
    if total <= cap or total - cap <= context.inherited_length > cap:
        return  # Below a folder that is over already, only a second cause is news.
    falls = f"its {GUIDANCE} will be cut" if measurement.fallen(GUIDANCE) else "it will be trimmed"
    if lost := [wording.brief(text) for text in measurement.fallen(QUERIES)]:
        falls = f"agents lose {counted(len(lost), 'cue')}: {listed(lost, quoted, _NAMED)}"
    longest = heapq.nlargest(_NAMED, measurement.costs().values())
    need = f"the plan needs {budget.of_cap(total)} for {budget.agent.title}"
    sizes = ", ".join(_with_size(cost, budget.unit) for cost in longest)
    message = f"{need}, so {falls}. Longest: {sizes}"
    yield context.finding(RULE, (0, 3), "", message)


def _with_size(cost: Cost, unit: str) -> str:
    copies = f" ({cost.copies} copies)" if cost.copies > 1 else ""
    return f"{quoted(cost.label)} {cost.size:,} {unit}{copies}"


RULE = HookRule(
    "MX209",
    "Plan too long for the agent",
    grade="review",
    why=(
        "The plan is longer than the agent takes at once, so guidance and then the cues of lowest "
        "priority are left out. Move cues down to the folders that need them, or remove them. "
        "Hermes gets the scope's entities, resources, tags and backend settings again inside every "
        "cue: put each on the cues that need it. There is no automatic fix."
    ),
    before={".": cues("Why two gateways?", "Who calls v1?", "Who still calls v1?")},
    after={".": cues("Why two gateways?", "Who calls v1?")},
    find=find,
    reads=("chain", "budget"),
    json_name="Plan over the context budget",
)
