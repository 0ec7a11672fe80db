"""YAML nodes. `start` and `end` are character offsets into the whole file."""

from __future__ import annotations

from collections.abc import Iterator

from memhooks_engine.core.values import Fields, Value


class Node:
    """A YAML value, and where it is written."""

    __slots__ = ("end", "start")
    start: int
    end: int

    def to_value(self) -> Value:
        raise NotImplementedError


class Scalar(Node):
    """A single value. `text` is its content, and `value` what that means, such as a number."""

    __slots__ = ("style", "text", "value")

    def __init__(self, start: int, end: int, text: str, value: Value, style: str) -> None:
        self.start = start
        self.end = end
        self.text = text
        self.value = value
        self.style = style  # empty when plain, else one of ' " | >

    def to_value(self) -> Value:
        return self.value

    @property
    def is_blank(self) -> bool:
        return self.value is None and not self.text


class Collection(Node):
    """A list or mapping. `flow` says that it is written in brackets."""

    __slots__ = ("flow", "tag", "values")

    def __init__(self, start: int, end: int, flow: bool, tag: str | None = None) -> None:
        self.start = start
        self.end = end
        self.flow = flow
        self.tag = tag
        self.values: list[Node] = []


class Sequence(Collection):
    """A YAML list."""

    __slots__ = ()

    def to_value(self) -> Value:
        items = [item.to_value() for item in self.values]
        return {self.tag: items} if self.tag else items


class Mapping(Collection):
    """A YAML mapping. `keys` and `values` are parallel lists, so a repeated key is kept."""

    __slots__ = ("keys",)
    keys: list[Scalar]

    def to_value(self) -> Fields:
        return {self.tag: self.untagged()} if self.tag else self.untagged()

    def untagged(self) -> Fields:
        return {key.text: value.to_value() for key, value in self.pairs()}

    def pairs(self) -> Iterator[tuple[Scalar, Node]]:
        return zip(self.keys, self.values, strict=False)

    def index(self, name: str) -> int | None:
        """Where `name` is. Of repeated keys the last counts."""
        for index in range(len(self.keys) - 1, -1, -1):
            if self.keys[index].text == name:
                return index
        return None

    def get(self, name: str) -> Node | None:
        index = self.index(name)
        return None if index is None else self.values[index]


def empty_mapping(start: int, end: int) -> Mapping:
    mapping = Mapping(start, end, flow=False)
    mapping.keys = []
    return mapping


def is_blank(node: Node | None) -> bool:
    return isinstance(node, Scalar) and node.is_blank
