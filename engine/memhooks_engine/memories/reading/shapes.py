"""The optional dates, durations, strengths, lists and mappings that upkeep relies on."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from memhooks_engine.core.frontmatter.reading.nodes import Mapping, Node, Sequence
from memhooks_engine.memories.reading import checks, mif


class _Shape(NamedTuple):
    code: str
    fits: Callable[[Node], object]
    name: str = ""


_DATE = _Shape("MM044", checks.moment_of)
_DURATION = _Shape("MM045", lambda node: mif.duration(node.to_value()) is not None)
_STRENGTH = _Shape("MM046", lambda node: checks.is_unit(node.to_value()))
_LIST = _Shape("MM047", lambda node: type(node) is Sequence, "list")
_MAPPING = _Shape("MM047", lambda node: type(node) is Mapping, "mapping")
_DATES = "valid_from", "valid_until", "recorded_at", "last_accessed"
_SHAPES: dict[tuple[str, ...], dict[str, _Shape]] = {
    (): {"modified": _DATE, "temporal": _MAPPING, "provenance": _MAPPING}
    | dict.fromkeys(["relationships", "codeRefs", "code_refs"], _LIST),
    ("temporal",): dict.fromkeys([*_DATES, *map(mif.camel, _DATES)], _DATE)
    | {"ttl": _DURATION, "decay": _MAPPING},
    ("temporal", "decay"): dict.fromkeys(["halfLife", "half_life"], _DURATION)
    | dict.fromkeys(["strength", "currentStrength"], _STRENGTH),
}


def misshapen(mappings: checks.Mappings) -> Iterator[checks.Found]:
    for path, shapes in _SHAPES.items():
        for key in filter(shapes.__contains__, mappings[path]):
            if not shapes[key].fits(node := mappings[path][key][1]):
                yield from _unless_null(shapes[key], ".".join([*path, key]), node)
    top = mappings[()]
    refs = checks.node_in(top, checks.either_spelling(top, "code_refs"))
    for number, node in enumerate(checks.items_of(refs)):
        if not _MAPPING.fits(node):
            yield from _unless_null(_MAPPING, f"code_refs[{number}]", node)
    for number, node in enumerate(checks.items_of(checks.node_in(top, "relationships"))):
        strength = node.get("strength") if type(node) is Mapping else None
        if strength and not _STRENGTH.fits(strength):
            yield from _unless_null(_STRENGTH, f"relationships[{number}].strength", strength)


def _unless_null(shape: _Shape, field: str, node: Node) -> Iterator[checks.Found]:
    if (value := node.to_value()) is not None:
        yield shape.code, field, node.start, (value, shape.name)
