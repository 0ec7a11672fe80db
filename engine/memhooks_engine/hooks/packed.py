"""The hooks of a scan. There can be 50,000, and most jobs look inside few of them."""

import functools
import marshal
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from memhooks_engine.hooks import generated
from memhooks_engine.hooks.model import Hook, Item, Span
from memhooks_engine.lines import Lines

MOST_UNPACKED = 6_000
_PACKED = ("lists", "spans", "setting_spans", "lines")
_item = functools.partial(tuple.__new__, Item)


class Outline(NamedTuple):
    """What a pass over the whole repository needs of a hook."""

    written: tuple[str, ...]  # the texts of its cues, but for generated ones
    roles: tuple[str, ...]  # each once for every cue that names it


class _Parts(NamedTuple):
    lists: dict[str, list[Item]]
    spans: dict[str, Span]
    setting_spans: dict[tuple[str, ...], Span]
    lines: Lines


class PackedHook(Hook):
    """Its items are made anew once they have been out of use: tell them by position, not `is`."""

    KEEPABLE = True  # in the cache

    def __init__(self, hook: Hook) -> None:
        for name, value in vars(hook).items():
            if name not in _PACKED:
                setattr(self, name, value)
        self.outline = outline_of(hook)
        lists = {key: list(map(tuple, items)) for key, items in hook.lists.items()}
        self.packed = marshal.dumps((lists, hook.spans, hook.setting_spans))

    if not TYPE_CHECKING:  # They have the types that `Hook` gives them.
        lists = property(lambda self: _unpacked(self).lists)
        spans = property(lambda self: _unpacked(self).spans)
        setting_spans = property(lambda self: _unpacked(self).setting_spans)
        lines = property(lambda self: _unpacked(self).lines)


@functools.lru_cache(MOST_UNPACKED)
def _unpacked(hook: PackedHook) -> _Parts:
    lists, spans, setting_spans = marshal.loads(hook.packed)
    items = {key: list(map(_item, rows)) for key, rows in lists.items()}
    return _Parts(items, spans, setting_spans, Lines(hook.text or ""))


def outline_of(hook: Hook) -> Outline:
    if isinstance(hook, PackedHook):
        return hook.outline
    written = [cue.text for cue in hook.queries if generated.is_written(cue)]
    roles = [r for cue in hook.queries if "when" in cue.fields for r in dict.fromkeys(cue.roles)]
    return Outline(tuple(written), tuple(roles))


def role_counts(hooks: Iterable[Hook]) -> Counter[str]:
    return Counter(role for hook in hooks for role in outline_of(hook).roles)
