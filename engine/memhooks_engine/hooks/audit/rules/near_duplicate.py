"""MX201: find cues that slightly reword another cue of their chain."""

from collections.abc import Iterator

from memhooks_engine.core.audit.findings import Finding, Fix
from memhooks_engine.core.display import quoted
from memhooks_engine.hooks.audit.examples import cues
from memhooks_engine.hooks.audit.hook_context import HookContext, HookRule
from memhooks_engine.hooks.edits.combining import merge_items
from memhooks_engine.hooks.edits.moves import merging, remarks_on, rewriting
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.resolver import Placed
from memhooks_engine.hooks.reading.cue_fields import cue_identity
from memhooks_engine.hooks.reading.model import QUERIES, Item


def find(context: HookContext) -> Iterator[Finding]:
    indexes = context.facts.wordings(context.plan.hooks)
    for cue in context.written_cues:
        if cue.text in context.inherited.queries:
            continue  # An override: whatever it resembles, so does the cue above.
        rivals = (
            context.plan.queries[rival.text]
            for index in indexes
            for rival in indexes[-1].alike_in(cue, index)
            if index is not indexes[-1]
            or context.hook.by_text()[rival.text][-1].position < cue.position
        )
        if first := next(rivals, None):
            where = wording.place(first.hook, first.item.start)
            message = f"{quoted(cue.text)} says the same as {quoted(first.item.text)} at {where}"
            fix = _fix(context, cue, first)
            both = [Placed(context.hook, cue), first]
            yield context.finding(RULE, cue, cue.text, message, fix, cues=both)


def _fix(context: HookContext, cue: Item, first: Placed) -> Fix | None:
    own = Placed(context.hook, cue)
    if len(context.hook.by_text()[cue.text]) > 1:
        return None  # Its repeats have to go first.
    if first.hook is context.hook:
        return Fix("Merge the two, with all their fields", tuple(merging(first, [own])))
    merged = merge_items(first.item, [cue])
    if cue_identity(merged.fields) == cue_identity(first.item.value):
        fix = context.removal("Remove it: the inherited cue covers it", QUERIES, cue)
    else:
        title = "Use the inherited wording, with the fields of both"
        fix = context.fix(title, rewriting(own, merged.fields))
    remarks = [(context.hook.folder, remark) for remark in remarks_on(own, merged)]
    return fix._replace(edits=(*fix.edits, *remarks))


RULE = HookRule(
    "MX201",
    "Near-duplicate wording",
    grade="review",
    why=(
        "Two cues in one chain differ only in case, punctuation, filler words, word endings or a "
        "typo, so the agent asks twice. One different word, number or name in code makes "
        "them different cues."
    ),
    before={
        ".": cues(
            "Why did we choose Postgres?", "query: why was postgres chosen\n    priority: 0.8"
        )
    },
    after={".": cues("query: Why did we choose Postgres?\n    priority: 0.8")},
    find=find,
    reads=("chain",),
)
