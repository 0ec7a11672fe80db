"""The hooks of a scan. There can be 50,000, and most jobs look inside few of them."""

import functools
import marshal
import sys
import zlib
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple, cast

from memhooks_engine.core.lines import Lines
from memhooks_engine.core.values import Fields
from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.reading.model import Hook, Item, Span, item_of

MANY = 6_000  # So many hooks can stay unpacked.
_FEW = 300  # Where not all can, a pass over them would find none, so those in use are enough.
_NO_BACKENDS: Fields = {}


class Outline(NamedTuple):
    """What a pass over the whole repository needs of a hook."""

    written: tuple[str, ...]  # the texts of its cues, but for generated ones
    roles: tuple[str, ...]  # each once for every cue that names it


class _Parts(NamedTuple):
    lists: dict[str, list[Item]]
    spans: dict[str, Span]
    setting_spans: dict[tuple[str, ...], Span]
    lines: Lines


def _unpack(text: str | None, packed: bytes) -> _Parts:
    lists, spans, setting_spans = marshal.loads(packed)
    for key, rows in lists.items():
        lists[key] = list(map(item_of, rows))
    return _Parts(lists, spans, setting_spans, Lines(text or ""))


class PackedHook(Hook):
    """Its items are made anew once they have been out of use: tell them by position, not `is`."""

    KEEPABLE = True  # in the cache

    def __init__(self, hook: Hook) -> None:
        for name, value in vars(hook).items():
            if not isinstance(getattr(type(self), name, None), property):
                setattr(self, name, value)
        self.schema = hook.schema and sys.intern(hook.schema)
        self.backends = hook.backends or _NO_BACKENDS
        self.outline = outline_of(hook)
        lists = {key: list(map(tuple, items)) for key, items in hook.lists.items()}
        self.packed = marshal.dumps((lists, hook.spans, hook.setting_spans))

    @functools.lru_cache(MANY)  # noqa: B019
    def parts(self) -> _Parts:
        return _unpack(self.text, self.packed)

    if not TYPE_CHECKING:  # They have the types that `Hook` gives them.
        lists = property(lambda self: self.parts().lists)
        spans = property(lambda self: self.parts().spans)
        setting_spans = property(lambda self: self.parts().setting_spans)
        lines = property(lambda self: self.parts().lines)


class CompressedHook(PackedHook):
    """One of more than MANY. It takes half the memory, and longer to pack and unpack."""

    KEEPABLE = True

    def __init__(self, hook: Hook) -> None:
        super().__init__(hook)
        self.packed = zlib.compress(marshal.dumps((hook.text, self.packed)))

    @functools.lru_cache(_FEW)  # noqa: B019
    def _expanded(self) -> tuple[str, bytes]:
        return cast(tuple[str, bytes], marshal.loads(zlib.decompress(self.packed)))

    @functools.lru_cache(_FEW)  # noqa: B019
    def parts(self) -> _Parts:
        return _unpack(*self._expanded())

    if not TYPE_CHECKING:
        text = property(lambda self: self._expanded()[0])


def outline_of(hook: Hook) -> Outline:
    if isinstance(hook, PackedHook):
        return hook.outline
    written = [cue.text for cue in hook.queries if generated.is_written(cue)]
    roles = [r for cue in hook.queries if "when" in cue.fields for r in dict.fromkeys(cue.roles)]
    return Outline(tuple(written), tuple(map(sys.intern, roles)))


def role_counts(hooks: Iterable[Hook]) -> Counter[str]:
    return Counter(role for hook in hooks for role in outline_of(hook).roles)
