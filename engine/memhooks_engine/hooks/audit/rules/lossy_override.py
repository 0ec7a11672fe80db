"""MX203: find copies of an inherited cue that silently drop some of its fields."""

from collections.abc import Iterator

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.display import listed, quoted
from memhooks_engine.core.values import Fields, Value, identity, is_list, is_mapping, overlay, same
from memhooks_engine.hooks.audit.examples import cues
from memhooks_engine.hooks.audit.hook_context import HookContext, HookRule
from memhooks_engine.hooks.edits.moves import rewriting
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.resolver import Placed
from memhooks_engine.hooks.reading.cue_fields import as_fields, cue_identity
from memhooks_engine.hooks.reading.model import CUE_LISTS, QUERIES, Item, name_of


def find(context: HookContext) -> Iterator[Finding]:
    for cue in context.written_cues:
        above = context.inherited.queries.get(cue.text)
        if above is None or not (dropped := _dropped(cue, above.item)):
            continue
        fields = as_fields(QUERIES, cue.value) | dropped
        if cue_identity(fields) == cue_identity(above.item.value):
            fix = context.removal("Remove it, and inherit the cue whole", QUERIES, cue)
        else:
            fix = context.fix("Restore what it drops", rewriting(Placed(context.hook, cue), fields))
        where = wording.place(above.hook, above.item.start)
        lost = " and ".join(_described(key, cue, above.item) for key in dropped)
        message = f"{quoted(cue.text)} overrides {where} and drops its {lost}"
        yield context.finding(RULE, cue, cue.text, message, fix)


def _dropped(cue: Item, inherited: Item) -> Fields:
    """The fields of `inherited` that `cue` leaves out, wholly or in part.

    A field that `cue` gives another value was changed on purpose.
    """
    dropped: Fields = {}
    for key, value in inherited.fields.items():
        if key == "query" or value in (None, [], {}) or (key == "when" and not inherited.roles):
            continue
        is_missing = cue.priority is None if key == "priority" else key not in cue.fields
        if is_missing or _is_part_of(cue.fields[key], value):
            dropped[key] = value
    return dropped


def _is_part_of(part: Value, whole: Value) -> bool:
    """Whether `part` holds some of what the list or mapping `whole` does, and nothing else."""
    if is_list(part) and is_list(whole):
        return bool(part) and set(map(identity, part)) < set(map(identity, whole))
    if is_mapping(part) and is_mapping(whole):
        return bool(part) and not same(part, whole) and same(overlay(whole, part), whole)
    return False


def _described(key: str, cue: Item, inherited: Item) -> str:
    """What `cue` loses of the field `key`, in words."""
    if key == "priority":
        return f"priority {inherited.priority}"
    if key == "when" and not cue.roles:
        return f"roles {', '.join(inherited.roles)}"
    if key in CUE_LISTS:
        kept = set(map(identity, cue.listed(key)))
        names = [name_of(entry) for entry in inherited.listed(key) if identity(entry) not in kept]
        return f"{key} {listed(names, quoted)}"
    return f"field {quoted(key)}"


RULE = HookRule(
    "MX203",
    "Copy loses the inherited cue's fields",
    grade="review",
    why=(
        "A cue replaces an inherited one of the same text entirely, so it loses each field that "
        "it does not repeat. Without a priority it is the first to fall off the budget. To widen a "
        "cue to every role on purpose, write `when: {}`. To drop another field, dismiss this."
    ),
    before={
        ".": cues("query: Why two gateways?\n    priority: 0.9"),
        "api": cues("query: Why two gateways?\n    tags: [api]"),
    },
    after={"api": cues("query: Why two gateways?\n    priority: 0.9\n    tags: [api]")},
    find=find,
    reads=("chain",),
    json_name="Override drops fields",
)
