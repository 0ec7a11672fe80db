"""MX215: find cues that one hook has twice, with different fields."""

from collections.abc import Iterator

from memhooks_engine.core.audit.findings import Finding, Fix
from memhooks_engine.core.display import listed, quoted
from memhooks_engine.core.frontmatter.editing.operations import Remove
from memhooks_engine.hooks.audit.examples import cues
from memhooks_engine.hooks.audit.hook_context import HookContext, HookRule
from memhooks_engine.hooks.edits.moves import merging
from memhooks_engine.hooks.plans.resolver import Placed
from memhooks_engine.hooks.reading.cue_fields import cue_identity
from memhooks_engine.hooks.reading.model import QUERIES


def find(context: HookContext) -> Iterator[Finding]:
    for text, copies in context.hook.by_text().items():
        if len(copies) > 1 and len({cue_identity(cue.value) for cue in copies}) > 1:
            placed = [Placed(context.hook, cue) for cue in copies]
            lines = listed([str(context.hook.lines.number(cue.start)) for cue in copies], str, 5)
            message = f"{quoted(text)} has different fields on lines {lines}; only the last counts"
            edits = merging(placed[-1], placed[-2::-1])  # The later a copy, the more it counts.
            merge = Fix("Merge them, with all their fields", tuple(edits))
            removals = (Remove((QUERIES, cue.position), keep_comments=True) for cue in copies[:-1])
            last = context.fix("Keep only the last", *removals)
            yield context.finding(
                RULE, copies[-1], text, message, merge, alternatives=[last], cues=placed
            )


RULE = HookRule(
    "MX215",
    "One cue twice, with different fields",
    grade="review",
    why=(
        "A merge of two branches often leaves this. The later copy replaces the earlier one "
        "entirely, so the earlier one's fields are lost."
    ),
    before={
        ".": cues(
            "query: Who calls v1?\n    priority: 0.8", "query: Who calls v1?\n    tags: [api]"
        )
    },
    after={".": cues("query: Who calls v1?\n    priority: 0.8\n    tags: [api]")},
    find=find,
)
