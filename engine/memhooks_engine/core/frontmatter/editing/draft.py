"""Gather edit operations into a tree that mirrors the nodes they touch.

The splicer turns this draft into changes of text, and the editor checks the result against it.
"""

from typing import NamedTuple

from memhooks_engine.core.diffing import opcodes
from memhooks_engine.core.errors import EditError
from memhooks_engine.core.frontmatter.editing.operations import KeyPath
from memhooks_engine.core.frontmatter.reading.nodes import (
    Collection,
    Mapping,
    Node,
    Scalar,
    Sequence,
    is_blank,
)
from memhooks_engine.core.values import Value, identity, is_list, is_mapping


class Draft:
    """The pending edits of one node and its children. `node` is None for one that is new."""

    def __init__(self, node: Node | None) -> None:
        self.node = node
        self.replaced = False
        self.replacement: Value = None
        self.spelling = ""
        self.children: dict[int, Draft] = {}
        self.removed: dict[int, bool] = {}  # index: whether its comments stay
        self.renamed: dict[int, str] = {}
        self.annotated: dict[int, tuple[str, ...]] = {}
        self.added: list[Addition] = []

    @property
    def size(self) -> int:
        return len(self.node.values) if isinstance(self.node, Collection) else 0

    @property
    def changed(self) -> bool:
        own = self.replaced or self.removed or self.renamed or self.added or self.annotated
        return bool(own) or any(child.changed for child in self.children.values())

    @property
    def new_comments(self) -> list[str]:
        """The comments that additions bring along, at any depth."""
        own = [text for new in self.added for text in (*new.comments, *new.draft.new_comments)]
        return own + [text for child in self.children.values() for text in child.new_comments]

    def at(
        self, path: KeyPath, before: tuple[str, ...] = (), comments: tuple[str, ...] = ()
    ) -> "Draft":
        """The draft for `path`. Keys that are missing on the way are added."""
        draft = self
        for depth, step in enumerate(path, 1):
            draft = draft._step(step, before, comments if depth == len(path) else ())
        return draft

    def child(self, index: int) -> "Draft":
        assert isinstance(self.node, Collection)
        if index not in self.children:
            self.children[index] = Draft(self.node.values[index])
        return self.children[index]

    def index(self, step: str | int) -> int:
        index = self._find(step)
        if index is None:
            raise EditError(f"there is no `{step}` to change")
        return index

    def _find(self, step: str | int) -> int | None:
        if isinstance(step, int):
            return step if step < self.size else None
        return self.node.index(step) if isinstance(self.node, Mapping) else None

    def _step(self, step: str | int, before: tuple[str, ...], comments: tuple[str, ...]) -> "Draft":
        """The draft of the child `step`. A missing key is added above the first key of `before`."""
        if isinstance(step, int) or self._find(step) is not None:
            return self.child(self.index(step))
        self._require(Mapping, "mapping")
        for addition in self.added:
            if addition.key == step:
                return addition.draft
        followers = [index for key in before if (index := self._find(key)) is not None]
        return self._add(min(followers, default=self.size), step, comments)

    def _require(self, shape: type[Collection], name: str) -> None:
        """Raise EditError unless entries can be added: the node has this shape, or is empty."""
        empty = self.node is None or (isinstance(self.node, Scalar) and self.node.value is None)
        if self.replaced or not (empty or isinstance(self.node, shape)):
            raise EditError(f"the value to add to is not a {name}")

    def _add(self, position: int, key: str | None, comments: tuple[str, ...] = ()) -> "Draft":
        self.added.append(Addition(position, key, Draft(None), comments))
        return self.added[-1].draft

    def append(self, value: Value, comments: tuple[str, ...], lines: tuple[str, ...]) -> None:
        self._require(Sequence, "list")
        self.added.append(Addition(self.size, None, Draft(None), comments, lines))
        self.added[-1].draft.assign(value)

    def assign(self, value: Value, keep_comments: bool = False) -> None:
        """Make the node hold `value`, changing only the parts that differ."""
        node = self.node
        if node is not None and identity(node.to_value()) == identity(value):
            return
        if is_blank(node) and value in ([], {}):
            return
        if isinstance(node, Mapping) and is_mapping(value) and not node.tag:
            self._assign_mapping(node, value, keep_comments)
        elif isinstance(node, Sequence) and is_list(value) and not node.tag:
            self._assign_list(node, value, keep_comments)
        else:
            self.replaced = True
            self.replacement = value

    def _assign_mapping(self, node: Mapping, fields: dict[str, Value], keep_comments: bool) -> None:
        indexes = {key.text: index for index, key in enumerate(node.keys)}
        for index, old_key in enumerate(node.keys):
            if old_key.text not in fields:
                self.removed[index] = keep_comments
        position = 0
        for key, value in fields.items():
            if key in indexes:
                self.child(indexes[key]).assign(value, keep_comments)
                position = indexes[key] + 1
            else:
                self._add(position, key).assign(value)

    def _assign_list(self, node: Sequence, items: list[Value], keep_comments: bool) -> None:
        old = [identity(item.to_value()) for item in node.values]
        for verb, old_start, old_end, new_start, new_end in opcodes(
            old, list(map(identity, items))
        ):
            if verb == "equal":
                continue
            paired = min(old_end - old_start, new_end - new_start)
            for offset in range(paired):
                self.child(old_start + offset).assign(items[new_start + offset], keep_comments)
            self.removed.update(dict.fromkeys(range(old_start + paired, old_end), keep_comments))
            for item in items[new_start + paired : new_end]:
                self._add(old_end, None).assign(item)

    def intended(self) -> Value:
        """The data that this node holds once the edits are made."""
        node = self.node
        if self.replaced:
            return self.replacement
        if not (self.children or self.removed or self.renamed or self.added):
            return node.to_value() if node else None
        additions = self.additions_by_position()
        entries: list[tuple[str | None, Value]] = []
        for index in range(self.size + 1):
            entries += [(new.key, new.draft.intended()) for new in additions.get(index, ())]
            if index < self.size and index not in self.removed:
                assert isinstance(node, Collection)
                key = node.keys[index].text if isinstance(node, Mapping) else None
                child = self.children.get(index)
                value = child.intended() if child else node.values[index].to_value()
                entries.append((self.renamed.get(index, key), value))
        fields = {key: value for key, value in entries if key is not None}
        data = fields if fields or isinstance(node, Mapping) else [value for _, value in entries]
        return {node.tag: data} if isinstance(node, Collection) and node.tag else data

    def additions_by_position(self) -> "dict[int, list[Addition]]":
        grouped: dict[int, list[Addition]] = {}
        for addition in self.added:
            grouped.setdefault(addition.position, []).append(addition)
        return grouped


class Addition(NamedTuple):
    """A new entry of a mapping or, without a key, of a list."""

    position: int  # it goes before the original entry with this index
    key: str | None
    draft: Draft
    comments: tuple[str, ...] = ()
    lines: tuple[str, ...] = ()
