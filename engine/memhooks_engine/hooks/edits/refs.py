"""Naming a part of a hook by its text, so that it is found again after an agent has written."""

from collections import abc
from typing import NamedTuple

from memhooks_engine.core.display import counted, quoted
from memhooks_engine.core.errors import EditError
from memhooks_engine.core.files import folders
from memhooks_engine.core.frontmatter.editing.operations import KeyPath
from memhooks_engine.core.frontmatter.reading.nodes import Sequence
from memhooks_engine.core.values import Value
from memhooks_engine.hooks.edits.builder import document_of
from memhooks_engine.hooks.reading.entries import written_entry
from memhooks_engine.hooks.reading.model import LIST_KEYS, Hook, Item
from memhooks_engine.hooks.reading.sources import HookSource


class Ref(NamedTuple):
    """A part of a hook: an item of a list, a setting, or the guidance."""

    folder: str
    key: str
    text: str = ""
    occurrence: int = 0  # which of the items with that text
    inner: tuple[str, ...] = ()  # the path of a setting inside `backends`

    @classmethod
    def to(cls, hook: Hook, key: str, item: Item) -> "Ref":
        """The reference to an item of the list `key`."""
        twins = hook.by_text(key).get(item.text, ())
        return cls(hook.folder, key, item.text, sum(t.position < item.position for t in twins))

    def is_in(self, hook: Hook) -> bool:
        if self.key in LIST_KEYS:
            return self.occurrence < len(hook.by_text(self.key).get(self.text, ()))
        return self.inner in hook.setting_spans if self.inner else self.key in hook.spans

    def find(self, source: HookSource) -> Item:
        """The item as `source` has it now. Raises if it is gone."""
        hook = source.hook(self.folder)
        if hook and not hook.spans:
            document_of(hook)  # Broken YAML is the better explanation.
        twins = hook.by_text(self.key).get(self.text) if hook else None
        if not twins:
            raise EditError(f"{quoted(self.text)} is no longer in {folders.hook_name(self.folder)}")
        return twins[min(self.occurrence, len(twins) - 1)]

    def path(self, source: HookSource) -> KeyPath:
        """The keys and positions that lead to the part in its hook, as `source` has it now."""
        if self.key in LIST_KEYS:
            return self.key, self.find(source).position
        return self.key, *self.inner


def named_cues(refs: abc.Sequence[Ref]) -> str:
    """For a title: one cue by its text, or several by their number."""
    return f"cue {quoted(refs[0].text)}" if len(refs) == 1 else counted(len(refs), "cue")


def written_value(source: HookSource, ref: Ref) -> Value:
    """An item as its file has it, malformed fields included."""
    position = ref.find(source).position
    items = document_of(source.hook(ref.folder)).root.get(ref.key)
    assert isinstance(items, Sequence)
    return written_entry(items.values[position])
