"""Why a plan holds something, and how far a cue reaches."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memhooks_engine.core.files import folders
from memhooks_engine.core.frontmatter.editing.rendering import inline_text
from memhooks_engine.core.values import Value, is_mapping
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.differences import cue_changes
from memhooks_engine.hooks.plans.resolver import Placed
from memhooks_engine.hooks.reading.model import Hook, Item
from memhooks_engine.hooks.reading.sources import HookSource


class ChainStep(NamedTuple):
    """One place where a hook sets, replaces or cuts off a cue or a setting."""

    hook: Hook
    offset: int
    verb: str
    detail: str = ""


class Reach(NamedTuple):
    """The folders that get a cue, and the places that stop it from going further."""

    folders: list[str]  # those with a hook whose plan has this very cue
    stops: list[ChainStep]  # where it is overridden or cut


def _cut(hook: Hook) -> ChainStep:
    return ChainStep(
        hook, hook.spans["inherits"][0], "cut", "`inherits: false` discards all from above"
    )


def _replaced(hook: Hook, old: Item, new: Item) -> ChainStep:
    changes = "; ".join(change.words for change in cue_changes(old, new))
    return ChainStep(hook, new.start, "overridden", changes or "by an equal cue")


def cue_history(chain: Sequence[Hook], text: str) -> Iterator[ChainStep]:
    """Each step by which the hooks of a chain set, override or cut the cue with this text."""
    current = None
    for hook in chain:
        if current and not hook.inherits:
            current = None
            yield _cut(hook)
        for cue in (cue for cue in hook.queries if cue.text == text):
            if current:
                yield _replaced(hook, current, cue)
            else:
                priority = f"priority {'none' if cue.priority is None else cue.priority}"
                yield ChainStep(
                    hook, cue.start, "set", "; ".join([priority, *wording.details(cue)])
                )
            current = cue


def setting_history(chain: Sequence[Hook], key: str, inner: tuple[str, ...]) -> Iterator[ChainStep]:
    """The same for `scope`, `sensitivity`, or the value at `inner` in `backends`."""
    is_set = False
    for hook in chain:
        if is_set and not hook.inherits:
            is_set = False
            yield _cut(hook)
        found = _value_at(getattr(hook, key), inner)
        if found is None:
            continue
        path, value = found
        if (inner or value is not None) and (is_set or path == inner):
            start, _ = hook.setting_spans.get(path) or hook.spans[key]
            detail = wording.setting(path, value) if inner else inline_text(value)
            yield ChainStep(hook, start, "replaced" if is_set else "set", detail)
            is_set = path == inner


def _value_at(value: Value, inner: tuple[str, ...]) -> tuple[tuple[str, ...], Value] | None:
    """The value at `inner`, or the one above it that is no mapping and so replaces it."""
    for depth, key in enumerate(inner):
        if not is_mapping(value):
            return inner[:depth], value
        if key not in value:
            return None
        value = value[key]
    return inner, value


def cue_reach(source: HookSource, cue: Placed) -> Reach:
    """Follow a cue down the tree from its own hook."""
    reach = Reach([], [])
    stopped = None  # the folder at and below which the cue no longer holds
    base = source.base(cue.hook.folder)
    for hook in source.hooks(cue.hook.folder):
        if (stopped and folders.contains(stopped, hook.folder)) or source.base(hook.folder) != base:
            continue
        is_own = hook.folder == cue.hook.folder
        later = hook.queries[cue.item.position + 1 :] if is_own else hook.queries
        rival = next((other for other in later if other.text == cue.item.text), None)
        if not hook.inherits and not is_own:
            reach.stops.append(_cut(hook))
        elif rival:
            reach.stops.append(_replaced(hook, cue.item, rival))
        else:
            reach.folders.append(hook.folder)
            continue
        stopped = hook.folder
    return reach
