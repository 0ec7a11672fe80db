"""List how one plan differs from another: its cues, lists, settings and guidance."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from memhooks_engine.core.files import folders
from memhooks_engine.core.frontmatter.editing.rendering import inline_text
from memhooks_engine.core.values import (
    Fields,
    Value,
    identity,
    leaves,
    list_or_empty,
    mapping_or_empty,
    same,
)
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.resolver import UNION_KEYS, Placed, Plan
from memhooks_engine.hooks.reading.model import (
    GUIDANCE,
    NOUNS,
    QUERIES,
    QUERY_KEYS,
    Item,
)
from memhooks_engine.hooks.reading.schema import CUE_FIELDS, Field, Shape

Settings: TypeAlias = dict[tuple[str, ...], Value]  # by their path in nested mappings
_ITEM_LISTS = {field.name for field in CUE_FIELDS if field.shape in (Shape.WORDS, Shape.ENTRIES)}

# A cue that has `moved` is the same, but now comes from another hook. What is `dropped` is in
# the plan but falls off the budget, and what is `restored` fits again.
Verb = Literal["broken", "mended", "lost", "gained", "changed", "moved", "dropped", "restored"]
# Why something is lost; or `new`, for what is dropped as soon as it is gained.
Reason = Literal["inheritance_cut", "overridden", "role_mismatch", "new"]
SIGNS = {
    "broken": "✖",
    "mended": "✔",
    "lost": "-",
    "gained": "+",
    "changed": "~",
    "moved": "=",
    "dropped": "✘",
    "restored": "↺",
}


class FieldChange(NamedTuple):
    """One field before and after, as printed values. There are none where it is absent.

    Of a cue's entities, resources and tags, they are only those that go and those that come.
    """

    name: str  # a backend's setting has its dotted path
    before: tuple[str, ...]
    after: tuple[str, ...]

    @property
    def words(self) -> str:
        """Such as `priority 0.9 → 0.2`, `tags -old, +new` or `+mem0.top_k: 8`."""
        name, before, after = self
        if name in _ITEM_LISTS:
            return f"{name} " + ", ".join([*(f"-{v}" for v in before), *(f"+{v}" for v in after)])
        absent = {"priority": "none", "roles": "all"}.get(name, "")
        if absent or (before and after):
            return f"{name} {', '.join(before) or absent} → {', '.join(after) or absent}"
        return f"{'+' if after else '-'}{name}: {(after or before)[0]}"


class Difference(NamedTuple):
    """One thing that a plan gains, loses or has otherwise."""

    verb: Verb
    noun: str  # one of `NOUNS`, or plan, setting, backend or guidance
    text: str
    detail: str = ""  # for people; programs read the fields below
    reason: Reason | None = None
    fields: tuple[FieldChange, ...] = ()  # of a cue that changed, a setting, or guidance
    move: tuple[str, str] | None = None  # the folders that a cue came from, and now comes from

    @property
    def label(self) -> str:
        """Such as `gained cue`."""
        return "plan works again" if self.verb == "mended" else f"{self.verb} {self.noun}"

    @property
    def is_of_budget(self) -> bool:
        return self.verb in ("dropped", "restored")


def differences(old: Plan, new: Plan) -> Iterator[Difference]:
    """How the contents of two plans differ. What fits a budget is worked out in `comparison`."""
    found = list(_compare_contents(old, new))
    if new.errors and not old.errors:
        error = new.errors[0]
        yield Difference("broken", "plan", "agents get nothing", f"{error.code}: {error.message}")
        # What is added here reaches agents with the repair, whose own comparison won't show it.
        # A hook that cannot be parsed reads as empty, so what it set only seems to change.
        is_parsed = all(hook.parsed for hook in new.hooks)
        verbs = ("gained", "changed") if is_parsed else ("gained",)
        yield from (difference for difference in found if difference.verb in verbs)
        return
    if old.errors and not new.errors:
        yield Difference("mended", "plan", "agents get it again")
    if found and new.errors:
        text = "agents still get nothing, until its errors are repaired"
        yield Difference("broken", "plan", text)
    yield from found


def _compare_contents(old: Plan, new: Plan) -> Iterator[Difference]:
    yield from (difference for difference in _compare_cues(old, new) if difference.text)
    for key in UNION_KEYS:
        yield from _compare_list(key, old, new)
    for change in _setting_changes(_settings(old), _settings(new)):
        yield _of_setting("setting", change)
    if old.backends is not new.backends:
        for change in _setting_changes(dict(leaves(old.backends)), dict(leaves(new.backends))):
            yield _of_setting("backend", change)
    yield from _compare_guidance(old, new)


def _compare_list(key: str, old: Plan, new: Plan) -> Iterator[Difference]:
    """Compare the entities, resources, tags or exclusions of two plans."""
    was = old.unions[key]
    now = new.unions[key]
    for mark, placed in was.items():
        if mark not in now:
            reason = _cut(placed.hook.folder, new)
            yield Difference("lost", NOUNS[key], wording.named(placed.item.value), reason=reason)
    for mark, placed in now.items():
        if mark not in was:
            yield Difference("gained", NOUNS[key], wording.named(placed.item.value))


def _cut(folder: str, plan: Plan) -> Reason | None:
    """`inheritance_cut` if `plan` discards what the hook of `folder` gives."""
    if not plan.hooks:
        return None
    top = plan.hooks[0]
    is_above_top = top.folder != folder and folders.contains(folder, top.folder)
    return "inheritance_cut" if is_above_top and not top.inherits else None


def _compare_cues(old: Plan, new: Plan) -> Iterator[Difference]:
    noun = NOUNS[QUERIES]
    omissions = {omission.cue.item.text: omission for omission in new.omitted}
    for text, placed in old.queries.items():
        if text in new.queries:
            continue
        if omission := omissions.get(text):
            yield Difference("lost", noun, text, wording.why_omitted(omission), omission.reason)
        else:  # A cut takes it even if the hook above has reworded it meanwhile.
            yield Difference("lost", noun, text, reason=_cut(placed.hook.folder, new))
    for text, cue in new.queries.items():
        was = old.queries.get(text)
        if was is None:
            yield Difference("gained", noun, text)
        elif was.item is not cue.item:
            yield from _compare_cue(was, cue)


def _compare_cue(was: Placed, now: Placed) -> Iterator[Difference]:
    """Compare two cues with one text. Yields nothing if they are equal and from one hook."""
    fields = tuple(cue_changes(was.item, now.item))
    details = [field.words for field in fields]
    move = None
    if was.hook.folder != now.hook.folder:
        move = was.hook.folder, now.hook.folder
        is_inherited = folders.contains(now.hook.folder, was.hook.folder)
        origin = wording.place(now.hook, now.item.start)
        details.insert(0, f"now inherited from {origin}" if is_inherited else f"now from {origin}")
    if details:
        verb: Verb = "changed" if fields else "moved"
        detail = "; ".join(details)
        yield Difference(verb, NOUNS[QUERIES], now.item.text, detail, fields=fields, move=move)


def cue_changes(old: Item, new: Item) -> Iterator[FieldChange]:
    """The fields in which two cues differ, apart from their texts."""
    if same(old.value, new.value):
        return
    for field in CUE_FIELDS:
        yield from _field_changes(field, old.fields, new.fields)
    yield from _setting_changes(unknown_fields(old), unknown_fields(new))


def unknown_fields(cue: Item) -> Settings:
    """The fields that the protocol does not define. A plan in JSON passes them on."""
    unknown = {key: value for key, value in cue.fields.items() if key not in QUERY_KEYS}
    when = mapping_or_empty(cue.fields.get("when"))
    conditions = {key: value for key, value in when.items() if key != "roles"}
    return dict(leaves(unknown)) | dict(leaves(conditions, ("when",)))


def _field_changes(field: Field, old: Fields, new: Fields) -> Iterator[FieldChange]:
    was = field.value_in(old)
    now = field.value_in(new)
    if field.shape is Shape.SETTINGS:
        old_settings = dict(leaves(mapping_or_empty(was)))
        yield from _setting_changes(old_settings, dict(leaves(mapping_or_empty(now))))
        return
    if field.name in _ITEM_LISTS:
        before = _only_in(was, now)
        after = _only_in(now, was)
    else:
        before = tuple(wording.field_values(field, old))
        after = tuple(wording.field_values(field, new))
        if was == now or set(before) == set(after):
            return
    if before or after:
        yield FieldChange(field.name, before, after)


def _only_in(items: Value, others: Value) -> tuple[str, ...]:
    """The names in one list that the other list lacks."""
    theirs = set(map(identity, list_or_empty(others)))
    own = {identity(value): value for value in list_or_empty(items)}
    return tuple(wording.named(value) for mark, value in own.items() if mark not in theirs)


def _settings(plan: Plan) -> Settings:
    values = {"scope": plan.scope, "sensitivity": plan.sensitivity}
    return {(name,): value for name, value in values.items() if value is not None}


def _setting_changes(old: Settings, new: Settings) -> Iterator[FieldChange]:
    for path in old | new:
        if path in old and path in new and same(old[path], new[path]):
            continue
        before = (inline_text(old[path]),) if path in old else ()
        after = (inline_text(new[path]),) if path in new else ()
        yield FieldChange(".".join(path), before, after)


def _verb_of(change: FieldChange) -> Verb:
    if change.before and change.after:
        return "changed"
    return "gained" if change.after else "lost"


def _of_setting(noun: str, change: FieldChange) -> Difference:
    verb = _verb_of(change)
    values = " → ".join(change.before + change.after)
    if verb == "changed":
        return Difference(verb, noun, change.name, values, fields=(change,))
    return Difference(verb, noun, f"{change.name}: {values}", fields=(change,))


def guidance_name(folder: str) -> str:
    """What follows the word "guidance", to say whose it is."""
    return f"of {folders.hook_name(folder)}"


def _compare_guidance(old: Plan, new: Plan) -> Iterator[Difference]:
    was = {hook.folder: (hook.guidance,) for hook in old.hooks if hook.guidance}
    now = {hook.folder: (hook.guidance,) for hook in new.hooks if hook.guidance}
    if list(was.values()) == list(now.values()):  # At most a folder was renamed.
        return
    for folder in was | now:
        change = FieldChange(GUIDANCE, was.get(folder, ()), now.get(folder, ()))
        if change.before != change.after:
            name = guidance_name(folder)
            reason = _cut(folder, new)
            yield Difference(_verb_of(change), GUIDANCE, name, reason=reason, fields=(change,))
