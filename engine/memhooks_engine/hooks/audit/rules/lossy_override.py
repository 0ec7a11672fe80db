from collections.abc import Iterator

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.display import quoted
from memhooks_engine.core.values import Fields
from memhooks_engine.hooks.audit.examples import cues
from memhooks_engine.hooks.audit.hook_context import HookContext
from memhooks_engine.hooks.audit.rule import Rule
from memhooks_engine.hooks.edits.moves import rewriting
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.resolver import Placed
from memhooks_engine.hooks.reading.cue_fields import as_fields, cue_identity
from memhooks_engine.hooks.reading.model import QUERIES


def find(context: HookContext) -> Iterator[Finding]:
    for cue in context.written_cues:
        if (above := context.inherited.queries.get(cue.text)) is None:
            continue
        dropped: Fields = {}
        lost = []
        if cue.priority is None and above.item.priority is not None:
            dropped["priority"] = above.item.priority
            lost.append(f"priority {dropped['priority']}")
        # An empty `when` says that it is meant for every role.
        if "when" not in cue.fields and above.item.roles:
            dropped["when"] = {"roles": above.item.roles}
            lost.append(f"roles {', '.join(above.item.roles)}")
        if dropped:
            fields = as_fields(QUERIES, cue.value) | dropped
            fix = context.fix("Restore what it drops", rewriting(Placed(context.hook, cue), fields))
            if cue_identity(fields) == cue_identity(above.item.value):
                fix = context.removal("Remove it, and inherit the cue whole", QUERIES, cue)
            where = wording.place(above.hook, above.item.start)
            message = f"{quoted(cue.text)} overrides {where} and drops its {' and '.join(lost)}"
            yield context.finding(RULE, cue, cue.text, message, fix)


RULE = Rule(
    "MX203",
    "Override drops priority or roles",
    safe=False,
    why=(
        "A cue replaces an inherited one of the same text entirely. Without a priority it is the "
        "first to fall off the budget. To widen a cue to every role on purpose, write `when: {}`."
    ),
    before={
        ".": cues("query: Why two gateways?\n    priority: 0.9"),
        "api": cues("query: Why two gateways?\n    tags: [api]"),
    },
    after={"api": cues("query: Why two gateways?\n    priority: 0.9\n    tags: [api]")},
    find=find,
    reads_chain=True,
)
