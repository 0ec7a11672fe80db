"""MX104: find list items that repeat an earlier one of the same hook exactly."""

from collections.abc import Hashable, Iterator

from memhooks_engine.core.audit.findings import Finding, Fix
from memhooks_engine.core.display import quoted
from memhooks_engine.core.frontmatter.editing.lookup import comments_of, handing_over
from memhooks_engine.core.frontmatter.editing.operations import Annotate, Edit
from memhooks_engine.core.values import identity
from memhooks_engine.hooks.audit.examples import cues
from memhooks_engine.hooks.audit.hook_context import HookContext, HookRule
from memhooks_engine.hooks.edits.builder import document_of
from memhooks_engine.hooks.reading.cue_fields import cue_identity
from memhooks_engine.hooks.reading.model import NOUNS, QUERIES, Item


def find(context: HookContext) -> Iterator[Finding]:
    for key, items in context.hook.lists.items():
        seen: dict[Hashable, tuple[Hashable, Item]] = {}
        for item in items:
            # A later cue replaces an earlier one, so it is idle only if it equals the one before.
            value = cue_identity(item.value) if key == QUERIES else identity(item.value)
            slot = item.text if key == QUERIES else value
            if slot in seen and seen[slot][0] == value:
                first = seen[slot][1]
                line = context.hook.lines.number(first.start)
                message = f"the {NOUNS[key]} {quoted(item.text)} repeats line {line} exactly"
                fix = _removal(context, key, item, first)
                yield context.finding(RULE, item, f"{NOUNS[key]} {item.text}", message, fix)
            else:
                seen[slot] = value, item


def _removal(context: HookContext, key: str, repeat: Item, first: Item) -> Fix:
    """The fix that removes `repeat`, and gives its comments to the copy that stays."""
    document = document_of(context.hook)
    path = (key, repeat.position)
    edits: list[Edit] = [handing_over(document, path)]
    present = comments_of(document, (key, first.position))
    if comments := tuple(text for text in comments_of(document, path) if text not in present):
        edits.append(Annotate((key, first.position), comments))
    return context.fix("Remove the repeat", *edits)


RULE = HookRule(
    "MX104",
    "Exact repeat in a file",
    grade="safe",
    why="The second copy changes nothing, and a repeated cue is also sent as an omitted one.",
    before={".": cues("Why two gateways?", "Why two gateways?") + "tags: [api, api]\n"},
    after={".": cues("Why two gateways?") + "tags: [api]\n"},
    find=find,
)
