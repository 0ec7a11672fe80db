"""Find the actions that cannot be carried out: those that contradict each other, and stale ones."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from memhooks_engine.core.display import quoted
from memhooks_engine.core.errors import EditError, EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.values import Value, same
from memhooks_engine.hooks.edits.builder import require_checked_out
from memhooks_engine.hooks.edits.moves import placed_cues, require_destination
from memhooks_engine.hooks.pruning.actions import (
    Action,
    Add,
    ApplyFix,
    CueAction,
    Delete,
    Keep,
    Merge,
    Move,
    Reword,
    SetFields,
    outcomes,
)
from memhooks_engine.hooks.pruning.ids import Cue
from memhooks_engine.hooks.reading.sources import HookSource

AnyAction = TypeVar("AnyAction", bound=Action)


class Clash(NamedTuple):
    """Actions that contradict each other."""

    positions: tuple[int, ...]  # of the actions, counted from 0
    message: str  # what is wrong, and what to do about it


def clashes(actions: Sequence[Action]) -> list[Clash]:
    """The contradictions among `actions`. An action that is merely given twice is none."""
    found = {
        *_on_one_cue(actions),
        *_merges_into_deleted(actions),
        *_merge_cycles(actions),
        *_different_values(actions),
    }
    return sorted(found)


def _named(cue: Cue) -> str:
    return f"{cue.id} {quoted(cue.text)}"


def _on_one_cue(actions: Sequence[Action]) -> Iterator[Clash]:
    first_of_kind: dict[Cue, dict[str, tuple[int, CueAction]]] = {}
    for position, action in enumerate(actions):
        if isinstance(action, Add | ApplyFix):
            continue
        earlier = first_of_kind.setdefault(action.cue, {})
        for other_position, other in earlier.values():
            if problem := _contradiction(other, action):
                yield Clash((other_position, position), f"{_named(action.cue)} {problem}")
        earlier.setdefault(action.do, (position, action))


def _contradiction(one: CueAction, other: CueAction) -> str | None:
    """Why one cue cannot have both actions."""
    match one, other:
        case Reword(), Reword() if one.text != other.text:
            return "is given two texts; choose one"
        case Move(), Move() if one.to != other.to:
            return "is moved to two folders; choose one, or `add` it to the other"
        case Merge(), Merge() if one.into != other.into:
            return "is merged into two cues; choose one"
    kinds = {one.do, other.do}
    if len(kinds) == 1 or kinds.isdisjoint({Delete.do, Merge.do}):
        return None
    problem = f"cannot have both `{one.do}` and `{other.do}`; choose one"
    if kinds.isdisjoint({Delete.do, Keep.do}):
        return f"{problem}, or change the cue that it is merged into"
    return problem


def _merges_into_deleted(actions: Sequence[Action]) -> Iterator[Clash]:
    deleted = {each.cue: n for n, each in enumerate(actions) if isinstance(each, Delete)}
    for position, action in enumerate(actions):
        if isinstance(action, Merge) and action.into in deleted:
            yield Clash(
                tuple(sorted((position, deleted[action.into]))),
                f"{_named(action.into)} is deleted, yet {action.cue.id} is merged into it; "
                "delete both, or leave out the `delete`",
            )


def _merge_cycles(actions: Sequence[Action]) -> Iterator[Clash]:
    merges = {each.cue: (n, each.into) for n, each in enumerate(actions) if isinstance(each, Merge)}
    while merges:
        cue = next(reversed(merges))
        chain: dict[Cue, int] = {}  # each cue on the way, with the position of its merge
        while cue in merges:
            position, into = merges.pop(cue)
            chain[cue] = position
            cue = into
        if cue in chain:
            start_of_cycle = list(chain).index(cue)
            positions = sorted(list(chain.values())[start_of_cycle:])
            problem = "is merged into itself; name another cue in `into`"
            if len(positions) > 1:
                problem = "is merged in a circle, so no cue would stay; leave out one `merge`"
            yield Clash(tuple(positions), f"{_named(cue)} {problem}")


def _different_values(actions: Sequence[Action]) -> Iterator[Clash]:
    """Two values for one field of a cue, or of cues that become one by their new text or folder."""
    results = outcomes(actions)
    first: dict[tuple[str, str, str], tuple[int, Value]] = {}
    for position, action in enumerate(actions):
        if not isinstance(action, SetFields | Add):
            continue
        result = Cue(action.to, action.text) if isinstance(action, Add) else results[action.cue]
        for name, value in action.values.items():
            key = result.folder, result.text, name
            other_position, other_value = first.setdefault(key, (position, value))
            if not same(value, other_value):
                problem = f"{quoted(result.text)} is given two values for `{name}`; choose one"
                yield Clash((other_position, position), problem)


def drop_stale(
    source: HookSource, actions: Iterable[AnyAction]
) -> tuple[list[AnyAction], list[str]]:
    """The actions that still apply, and a notice for each of the others."""
    fresh = []
    notices = []
    for action in actions:
        if why := why_stale(source, action):
            article = "an" if isinstance(action, Add) else "a"
            notices.append(f"Dropped {article} `{action.do}`: {why}")
        else:
            fresh.append(action)
    return fresh, notices


def why_stale(source: HookSource, action: Action) -> str | None:
    """Why `action` cannot be carried out on the hooks as they are now; None if it can."""
    try:
        _require_applicable(source, action)
    except EngineError as error:
        return str(error)
    return None


def _require_applicable(source: HookSource, action: Action) -> None:
    if isinstance(action, ApplyFix):
        return  # Its finding is looked for again when the change is prepared.
    if isinstance(action, Add):
        _require_folder(source, action.to)
        require_destination(source, action.to, origins=[])
        if not source.hook(action.to) and source.ignore_rules.git_ignores(source.path(action.to)):
            raise EditError(f"Git ignores {folders.hook_name(action.to)}; choose another folder")
        return
    cue = action.cue
    current = _as_it_is_now(source, cue)
    # A keep is about the text alone, for as long as it is remembered too.
    if current.version != cue.version and not isinstance(action, Keep):
        raise EditError(f"{quoted(cue.text)} in {folders.hook_name(cue.folder)} has changed since")
    if isinstance(action, Move) and action.to != cue.folder:
        _require_folder(source, action.to)
        require_destination(source, action.to, [cue.folder])
        placed_cues(source, [cue.ref])
    elif isinstance(action, Merge):
        _as_it_is_now(source, action.into)
        require_destination(source, action.into.folder, [cue.folder])
        placed_cues(source, [cue.ref])


def _as_it_is_now(source: HookSource, cue: Cue) -> Cue:
    """The cue with its present version. Raises if it is gone."""
    item = cue.ref.find(source)
    hook = source.hook(cue.folder)
    assert hook
    current = Cue.of(hook, item)
    if current != cue:
        name = folders.hook_name(cue.folder)
        raise EditError(f"that copy of {quoted(cue.text)} is no longer in {name}")
    return current


def _require_folder(source: HookSource, folder: str) -> None:
    require_checked_out(source, folder)
    if not os.path.isdir(folders.absolute(source.root, folder)):
        raise EditError(f"there is no folder {quoted(folder)}; name one that exists, from the root")
