"""How one plan differs from another."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeVar

from memhooks_engine.core.files import folders
from memhooks_engine.core.frontmatter.editing.rendering import inline_text
from memhooks_engine.core.values import Fields, identity, leaves, same
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.resolver import UNION_KEYS, Placed, Plan
from memhooks_engine.hooks.reading.model import CUE_LISTS, GUIDANCE, NOUNS, QUERIES, Item

T = TypeVar("T")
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
    """Values as they are printed; none where the field is absent.

    Of a cue's entities, resources and tags, they are only those that go and those that come.
    """

    name: str  # a backend's setting has its dotted path
    before: tuple[str, ...]
    after: tuple[str, ...]

    @property
    def words(self) -> str:
        name, before, after = self
        if name in CUE_LISTS:
            return f"{name} " + ", ".join([*(f"-{v}" for v in before), *(f"+{v}" for v in after)])
        absent = {"priority": "none", "roles": "all"}.get(name, "")
        if absent or (before and after):
            return f"{name} {', '.join(before) or absent} → {', '.join(after) or absent}"
        return f"{'+' if after else '-'}{name}: {(after or before)[0]}"


class Difference(NamedTuple):
    verb: Verb
    noun: str  # one of `NOUNS`, or plan, setting, backend or guidance
    text: str
    detail: str = ""  # for people; programs read the fields below
    reason: Reason | None = None
    fields: tuple[FieldChange, ...] = ()  # of a cue that changed, a setting, or guidance
    move: tuple[str, str] | None = None  # the folders that a cue came from, and now comes from

    @property
    def is_of_budget(self) -> bool:
        return self.verb in ("dropped", "restored")


def differences(old: Plan, new: Plan) -> Iterator[Difference]:
    """In what they hold. What fits a budget is in `charges`."""
    if new.errors and not old.errors:
        error = new.errors[0]
        yield Difference("broken", "plan", "agents get nothing", f"{error.code}: {error.message}")
        return
    if old.errors and not new.errors:
        yield Difference("mended", "plan", "agents get it again")
    found = list(_compare_contents(old, new))
    if found and new.errors:
        yield Difference(
            "broken", "plan", "agents still get nothing, until its errors are repaired"
        )
    yield from found


def _compare_contents(old: Plan, new: Plan) -> Iterator[Difference]:
    yield from (difference for difference in _compare_cues(old, new) if difference.text)
    for key in UNION_KEYS:
        for verb, one, other in _both_ways(old.unions[key], new.unions[key]):
            for gone in (one[mark] for mark in one if mark not in other):
                cut = _cut(gone.hook.folder, new) if verb == "lost" else None
                yield Difference(verb, NOUNS[key], wording.named(gone.item.value), reason=cut)
    if (old.scope, old.sensitivity) != (new.scope, new.sensitivity):
        for change in _setting_changes(_settings(old), _settings(new)):
            yield _of_setting("setting", change)
    if old.backends is not new.backends:
        for change in _setting_changes(_flat(old.backends), _flat(new.backends)):
            yield _of_setting("backend", change)
    yield from _compare_guidance(old, new)


def _both_ways(old: T, new: T) -> list[tuple[Verb, T, T]]:
    return [] if old is new else [("lost", old, new), ("gained", new, old)]


def _cut(folder: str, plan: Plan) -> Reason | None:
    """Whether `plan` discards what the hook of `folder` gives."""
    if plan.hooks and not (top := plan.hooks[0]).inherits and top.folder != folder:
        return "inheritance_cut" if folders.contains(folder, top.folder) else None
    return None


def _compare_cues(old: Plan, new: Plan) -> Iterator[Difference]:
    noun = NOUNS[QUERIES]
    lost = [text for text in old.queries if text not in new.queries]
    omissions = {omission.cue.item.text: omission for omission in new.omitted} if lost else {}
    for text in lost:
        if omission := omissions.get(text):
            yield Difference("lost", noun, text, wording.why_omitted(omission), omission.reason)
        else:
            yield Difference("lost", noun, text)
    for text, cue in new.queries.items():
        was = old.queries.get(text)
        if was is None:
            yield Difference("gained", noun, text)
        elif was.item is not cue.item:
            is_same = repr(was.item.value) == repr(cue.item.value)  # Nearly all are; this is quick.
            fields = () if is_same else tuple(cue_changes(was.item, cue.item))
            move = (
                None if was.hook.folder == cue.hook.folder else (was.hook.folder, cue.hook.folder)
            )
            if fields or move:
                words = [_new_origin(was, cue)] if move else []
                detail = "; ".join(words + [field.words for field in fields])
                verb: Verb = "changed" if fields else "moved"
                yield Difference(verb, noun, text, detail, fields=fields, move=move)


def _new_origin(was: Placed, now: Placed) -> str:
    returned = folders.contains(now.hook.folder, was.hook.folder)
    return (
        f"{'comes back from' if returned else 'now from'} {wording.place(now.hook, now.item.start)}"
    )


def cue_changes(old: Item, new: Item) -> Iterator[FieldChange]:
    if old.priority != new.priority:
        before, after = (() if i.priority is None else (str(i.priority),) for i in (old, new))
        yield FieldChange("priority", before, after)
    if set(old.roles) != set(new.roles):
        yield FieldChange("roles", tuple(old.roles), tuple(new.roles))
    for key in CUE_LISTS:
        was, now = ({identity(value): value for value in item.listed(key)} for item in (old, new))
        gone, come = (
            tuple(wording.named(value) for mark, value in one.items() if mark not in other)
            for one, other in ((was, now), (now, was))
        )
        if gone or come:
            yield FieldChange(key, gone, come)
    yield from _setting_changes(_flat(old.backends), _flat(new.backends))


def _settings(plan: Plan) -> Fields:
    values = {"scope": plan.scope, "sensitivity": plan.sensitivity}
    return {name: value for name, value in values.items() if value is not None}


def _flat(backends: Fields) -> Fields:
    return {".".join(path): value for path, value in leaves(backends)}


def _setting_changes(old: Fields, new: Fields) -> Iterator[FieldChange]:
    for name in old | new:
        if not (name in old and name in new and same(old[name], new[name])):
            before, after = ((inline_text(f[name]),) if name in f else () for f in (old, new))
            yield FieldChange(name, before, after)


def _verb_of(change: FieldChange) -> Verb:
    return "lost" if not change.after else "changed" if change.before else "gained"


def _of_setting(noun: str, change: FieldChange) -> Difference:
    verb, values = _verb_of(change), " → ".join(change.before + change.after)
    text, detail = (change.name, values) if verb == "changed" else (f"{change.name}: {values}", "")
    return Difference(verb, noun, text, detail, fields=(change,))


def guidance_name(folder: str) -> str:
    return f"of {folders.hook_name(folder)}"


def _compare_guidance(old: Plan, new: Plan) -> Iterator[Difference]:
    was, now = ({h.folder: (h.guidance,) for h in plan.hooks if h.guidance} for plan in (old, new))
    if list(was.values()) == list(now.values()):
        return
    for folder in was | now:
        change = FieldChange(GUIDANCE, was.get(folder, ()), now.get(folder, ()))
        if change.before != change.after:
            name, cut = guidance_name(folder), _cut(folder, new)
            yield Difference(_verb_of(change), GUIDANCE, name, reason=cut, fields=(change,))
