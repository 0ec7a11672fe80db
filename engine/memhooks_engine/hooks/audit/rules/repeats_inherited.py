"""MX105: find items and settings that a hook also inherits, unchanged."""

from collections.abc import Iterator

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.display import quoted
from memhooks_engine.core.frontmatter.editing.operations import Remove
from memhooks_engine.core.values import Fields, Value, identity, is_mapping, overlay, same
from memhooks_engine.hooks.audit.examples import cues
from memhooks_engine.hooks.audit.hook_context import HookContext, HookRule
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.resolver import UNION_KEYS, Placed
from memhooks_engine.hooks.reading.cue_fields import cue_identity
from memhooks_engine.hooks.reading.model import NOUNS, QUERIES, Item


def find(context: HookContext) -> Iterator[Finding]:
    plans = context.inherited_everywhere
    for cue in context.written_cues:
        above = [plan.queries.get(cue.text) for plan in plans]
        if all(
            other and cue_identity(other.item.value) == cue_identity(cue.value) for other in above
        ):
            yield _finding(context, QUERIES, cue, context.inherited.queries[cue.text])
    for key in UNION_KEYS:
        for item in context.hook.items(key):
            if all(identity(item.value) in plan.unions[key] for plan in plans):
                yield _finding(
                    context, key, item, context.inherited.unions[key][identity(item.value)]
                )
    for path in _idle_settings(context.hook.backends, [plan.backends for plan in plans], ()):
        name = ".".join(path)
        fix = context.fix("Remove the copy", Remove(("backends", *path), keep_comments=True))
        message = f"the backend setting {quoted(name)} is inherited with this value"
        yield context.finding(
            RULE, context.hook.setting_spans[path], f"setting {name}", message, fix
        )


def _finding(context: HookContext, key: str, item: Item, origin: Placed) -> Finding:
    where = wording.place(origin.hook, origin.item.start)
    message = f"the {NOUNS[key]} {quoted(item.text)} is inherited from {where}"
    fix = context.removal("Remove the copy", key, item)
    return context.finding(RULE, item, f"{NOUNS[key]} {item.text}", message, fix)


def _idle_settings(
    own: Fields, inherited: list[Value], path: tuple[str, ...]
) -> Iterator[tuple[str, ...]]:
    """The largest parts of `own` whose overlay changes nothing."""
    for key, value in own.items():
        above = [each[key] for each in inherited if is_mapping(each) and key in each]
        if len(above) == len(inherited):
            if all(same(overlay(each, value), each) for each in above):
                yield (*path, key)
            elif is_mapping(value) and _is_untagged(value):
                yield from _idle_settings(value, above, (*path, key))


def _is_untagged(value: Fields) -> bool:
    return not any(key.startswith("!") for key in value)


RULE = HookRule(
    "MX105",
    "Repeats what is inherited",
    grade="safe",
    why=(
        "The folder gets this from a hook above. The copy only hides later changes made there. "
        "The fix is one to review if Git does not have the item above, or if the plan is over the "
        "budget and an agent would lose something."
    ),
    before={
        ".": cues("Why two gateways?") + "tags: [shop]\n",
        "api": cues("Why two gateways?", "Who calls v1?") + "tags: [shop, api]\n",
    },
    after={"api": cues("Who calls v1?") + "tags: [api]\n"},
    find=find,
    reads=("chain",),
)
