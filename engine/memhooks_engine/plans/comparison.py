"""How plans differ between two states of a repository."""

from collections.abc import Iterable, Iterator, Set
from typing import Literal, NamedTuple, TypeVar

from memhooks_engine.frontmatter.fragments import inline_text
from memhooks_engine.hooks.model import GUIDANCE, NOUNS, QUERIES, Item
from memhooks_engine.hooks.sources import HookSource
from memhooks_engine.plans import wording
from memhooks_engine.plans.resolver import UNION_KEYS, Placed, Plan, Resolver
from memhooks_engine.storage import folders
from memhooks_engine.values import Fields, identity, leaves, same

T = TypeVar("T")
Verb = Literal["broken", "mended", "lost", "gained", "changed", "moved"]
SIGNS = {"broken": "✖", "mended": "✔", "lost": "-", "gained": "+", "changed": "~", "moved": "="}


class Difference(NamedTuple):
    verb: Verb  # a cue that has `moved` is the same, but now comes from another hook
    noun: str
    text: str
    detail: str = ""


class Effect(NamedTuple):
    cause: str  # the folder whose hook brings it about
    difference: Difference
    folders: list[str]  # the folders with a hook that it reaches


def effects(before: HookSource, after: HookSource, changed: Set[str]) -> list[Effect]:
    """All that differs at and below the `changed` folders, each difference once with its reach."""
    old, new = Resolver(before), Resolver(after)
    names = reached({*before.hook_folders(), *changed}, changed)
    return attributed(((name, compare(old.plan(name), new.plan(name))) for name in names), changed)


def reached(names: Iterable[str], changed: Set[str]) -> list[str]:
    """Those of `names` that are at or below a changed folder, in tree order."""
    below = (name for name in names if not changed.isdisjoint(folders.lineage(name)))
    return sorted(below, key=folders.tree_order)


def attributed(
    per_folder: Iterable[tuple[str, Iterable[Difference]]], changed: Set[str]
) -> list[Effect]:
    """A difference that the folder above has too has the same cause. Folders come in tree order."""
    found: list[Effect] = []
    trail: list[tuple[str, dict[Difference, Effect]]] = []
    for folder, differences in per_folder:
        while trail and not folders.contains(trail[-1][0], folder):
            trail.pop()
        inherited, here = trail[-1][1] if trail else {}, {}
        for difference in dict.fromkeys(differences):
            if difference not in inherited:
                cause = next(name for name in reversed(folders.lineage(folder)) if name in changed)
                found.append(Effect(cause, difference, []))
            here[difference] = inherited.get(difference) or found[-1]
            here[difference].folders.append(folder)
        trail.append((folder, here))
    return found


def compare(old: Plan, new: Plan) -> Iterator[Difference]:
    if new.errors and not old.errors:
        error = new.errors[0]
        yield Difference("broken", "plan", "agents get nothing", f"{error.code}: {error.message}")
        return
    if old.errors and not new.errors:
        yield Difference("mended", "plan", "agents get it again")
    differences = list(_compare_contents(old, new))
    if differences and new.errors:
        yield Difference(
            "broken", "plan", "agents still get nothing, until its errors are repaired"
        )
    yield from differences


def _compare_contents(old: Plan, new: Plan) -> Iterator[Difference]:
    yield from (difference for difference in _compare_cues(old, new) if difference.text)
    for key in UNION_KEYS:
        was, now = old.unions[key], new.unions[key]
        for verb, one, other in _both_ways(was, now):
            for gone in (one[mark] for mark in one if mark not in other):
                yield Difference(verb, NOUNS[key], wording.named(gone.item.value))
    for name in ("scope", "sensitivity"):
        values = (
            {name: getattr(p, name)} if getattr(p, name) is not None else {} for p in (old, new)
        )
        yield from _compare_settings("setting", *values)
    if old.backends is not new.backends:
        yield from _compare_settings("backend", _flat(old.backends), _flat(new.backends))
    yield from _compare_guidance(old, new)


def _both_ways(old: T, new: T) -> list[tuple[Verb, T, T]]:
    return [] if old is new else [("lost", old, new), ("gained", new, old)]


def _compare_cues(old: Plan, new: Plan) -> Iterator[Difference]:
    noun = NOUNS[QUERIES]
    lost = [text for text in old.queries if text not in new.queries]
    reasons = {omission.cue.item.text: omission for omission in new.omitted} if lost else {}
    for text in lost:
        omission = reasons.get(text)
        why = wording.why_omitted(omission) if omission else ""
        yield Difference("lost", noun, text, why)
    for text, cue in new.queries.items():
        was = old.queries.get(text)
        if was is None:
            yield Difference("gained", noun, text)
        elif was.item is not cue.item:
            changes = (
                [] if same(was.item.value, cue.item.value) else cue_changes(was.item, cue.item)
            )
            if origin := _new_origin(was, cue):
                yield Difference(
                    "changed" if changes else "moved", noun, text, "; ".join([origin, *changes])
                )
            elif changes:
                yield Difference("changed", noun, text, "; ".join(changes))


def _new_origin(was: Placed, now: Placed) -> str:
    if was.hook.folder == now.hook.folder:
        return ""
    returned = folders.contains(now.hook.folder, was.hook.folder)
    return (
        f"{'comes back from' if returned else 'now from'} {wording.place(now.hook, now.item.start)}"
    )


def cue_changes(old: Item, new: Item) -> list[str]:
    changes = []
    if old.priority != new.priority:
        priorities = (
            "none" if item.priority is None else str(item.priority) for item in (old, new)
        )
        changes.append(f"priority {' → '.join(priorities)}")
    if set(old.roles) != set(new.roles):
        roles = (", ".join(item.roles) or "all" for item in (old, new))
        changes.append(f"roles {' → '.join(roles)}")
    for key in ("entities", "resources", "tags"):
        was, now = ({identity(value): value for value in item.listed(key)} for item in (old, new))
        parts = [
            f"{SIGNS[verb]}{wording.named(value)}"
            for verb, one, other in _both_ways(was, now)
            for mark, value in one.items()
            if mark not in other
        ]
        changes += [f"{key} {', '.join(parts)}"] if parts else []
    settings = (_flat(item.backends) for item in (old, new))
    for verb, _, name, detail in _compare_settings("backend", *settings):
        changes.append(f"{name} {detail}" if verb == "changed" else SIGNS[verb] + name)
    return changes


def _flat(backends: Fields) -> Fields:
    return {".".join(path): value for path, value in leaves(backends)}


def _compare_settings(noun: str, old: Fields, new: Fields) -> Iterator[Difference]:
    for verb, one, other in _both_ways(old, new):
        for name, value in one.items():
            if name not in other:
                yield Difference(verb, noun, f"{name}: {inline_text(value)}")
            elif verb == "gained" and not same(value, old[name]):
                detail = f"{inline_text(old[name])} → {inline_text(value)}"
                yield Difference("changed", noun, name, detail)


def _compare_guidance(old: Plan, new: Plan) -> Iterator[Difference]:
    was, now = ({h.folder: h.guidance for h in plan.hooks if h.guidance} for plan in (old, new))
    if list(was.values()) == list(now.values()):
        return
    for verb, one, other in _both_ways(was, now):
        for folder, text in one.items():
            if folder not in other or (verb == "gained" and text != was[folder]):
                name = f"of {folders.hook_name(folder)}"
                yield Difference("changed" if folder in other else verb, GUIDANCE, name)
