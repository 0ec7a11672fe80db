"""The checks of one memory. Each function is one group of `rules.RULES`."""

import functools
import os
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from memhooks_engine.core.files import folders
from memhooks_engine.core.frontmatter.editing.repairs import quote_whole
from memhooks_engine.core.frontmatter.reading.document import Document
from memhooks_engine.core.frontmatter.reading.mistakes import misreading, second_block
from memhooks_engine.core.frontmatter.reading.nodes import (
    Collection,
    Mapping,
    Node,
    Scalar,
    Sequence,
)
from memhooks_engine.core.frontmatter.reading.parser import first_repeated_key
from memhooks_engine.core.frontmatter.reading.scalars import COMMENT_AFTER_VALUE, CUT_BY_COMMENT
from memhooks_engine.core.values import Value, is_number
from memhooks_engine.memories.reading import mif
from memhooks_engine.memories.reading.body import Body

# A rule's code, the field, the offset of its place if it has one, and the message's values.
Found = tuple[str, str, int | None, tuple[Value, ...]]
Entries = dict[str, tuple[Scalar, Node]]
Relationship = tuple[int, Node, Entries, str, str]
Mappings = dict[tuple[str, ...], Entries]

_NAMESPACE = re.compile(r"[A-Za-z0-9_-]+(?:/[A-Za-z0-9_-]+)+")
_TAG = re.compile(r"[a-z0-9-]+")
_URL = re.compile(r"https?://[^\s/$.?#].\S*", re.IGNORECASE)
_HEX = re.compile(r"[a-f0-9-]+")

# After other keys, `# words` with its space is taken for a comment that was meant.
_FREE_TEXT = ("title", "summary", "label")


class CodeFileState(NamedTuple):
    """What was seen of a file that a code reference names. A cached result holds while it does."""

    file: str
    counted: bool  # whether its lines were asked for
    exists: bool
    lines: int | None


def entries_of(node: Node | None) -> Entries:
    """A mapping's key and value nodes, by key. Any other node has none."""
    return {pair[0].text: pair for pair in node.pairs()} if type(node) is Mapping else {}


def node_in(entries: Entries, key: str) -> Node | None:
    return entries[key][1] if key in entries else None


def value_in(entries: Entries, key: str) -> Value:
    return entries[key][1].to_value() if key in entries else None


def either_spelling(entries: Entries, legacy: str) -> str:
    """The camelCase key if it has a value, else its legacy twin."""
    modern = mif.camel(legacy)
    return modern if legacy not in entries or value_in(entries, modern) is not None else legacy


def items_of(node: Node | None) -> list[Node]:
    return node.values if type(node) is Sequence else []


def is_other_than_list(node: Node | None) -> bool:
    """Whether it is set, but not to a list."""
    return node is not None and type(node) is not Sequence and node.to_value() is not None


def _bad(code: str, field: str, entries: Entries, key: str) -> Found:
    return code, field, entries[key][0].start, (value_in(entries, key),)


def is_unit(value: Value) -> bool:
    """Whether it is a number from 0 to 1."""
    return is_number(value) and 0 <= value <= 1


def moment_of(node: Node | None) -> datetime | None:
    """The date and time that a node spells, if it does."""
    return mif.moment(node.text, not node.style) if type(node) is Scalar else None


def schema(document: Document, mappings: Mappings) -> Iterator[Found]:
    """Check the required fields and the values of the frontmatter."""
    top = mappings[()]
    values = {key: value_in(top, key) for key in mif.REQUIRED}
    for key, value in values.items():
        if value is None:
            yield "MM001", key, top[key][0].start if key in top else None, (key,)
    if "id" in top and not mif.UUID_4.fullmatch(str(values["id"])):
        yield _bad("MM031" if mif.is_uuid(values["id"]) else "MM002", "id", top, "id")
    if "type" in top and values["type"] not in mif.TYPES:
        yield _bad("MM003", "type", top, "type")
    if "namespace" in top and not _NAMESPACE.fullmatch(str(values["namespace"])):
        yield _bad("MM004", "namespace", top, "namespace")
    if "created" in top and not moment_of(top["created"][1]):
        yield _bad("MM005", "created", top, "created")
    if "title" in top and not (
        type(top["title"][1]) is Scalar and values["title"] and str(values["title"]).strip()
    ):
        yield _bad("MM006", "title", top, "title")
    for old, new, key_node in legacy_keys(mappings):
        yield "MM007", ".".join(old), key_node.start, (".".join(new),)
    key = either_spelling(top, "compressed_at")
    if value_in(top, key) is not None and not moment_of(top[key][1]):
        yield _bad("MM008", "compressedAt", top, key)
    yield from _provenance(mappings["provenance",])
    yield from _tags(top)
    yield from _order_in_time(mappings["temporal",])
    if repeated := first_repeated_key(document.root):
        yield "MM030", repeated.text, repeated.start, (repeated.text,)
    if (start := second_block(document)) is not None:
        yield "MM042", "frontmatter", start, ()
    if (title := node_in(top, "title")) and (cause := _misread(document, title)):
        yield "MM043", "title", title.start, (cause,)


def _misread(document: Document, title: Node) -> str:
    if cut := cut_off(document, title):
        return f"`{cut.strip()}` is read as a comment; put the title in quotes"
    return misreading(document, title, one_line=True)


def nested_mappings(top: Entries) -> Mappings:
    """The entries of each mapping that MIF knows, by its path of keys."""
    mappings: Mappings = {}
    for path in mif.RENAMED:
        mappings[path] = entries_of(node_in(mappings[path[:-1]], path[-1])) if path else top
    return mappings


def legacy_keys(
    mappings: Mappings,
) -> Iterator[tuple[tuple[str, ...], tuple[str, ...], Scalar]]:
    """Each with its old and new path: first those renamed in place, then those that move."""
    for path, entries in mappings.items():
        for key in mif.RENAMED[path] if entries else ():
            if key in entries:
                yield (*path, key), (*path, mif.camel(key)), entries[key][0]
    top = mappings[()]
    yield from (((key,), new, top[key][0]) for key, new in mif.MOVED.items() if key in top)


def _provenance(entries: Entries) -> Iterator[Found]:
    key = either_spelling(entries, "source_type")
    source = value_in(entries, key)
    if source is not None and source not in mif.SOURCE_TYPES:
        code = "MM009" if source in mif.LEGACY_SOURCE_TYPES else "MM010"
        yield _bad(code, "provenance.sourceType", entries, key)
    if "confidence" in entries and not is_unit(value_in(entries, "confidence")):
        yield _bad("MM011", "provenance.confidence", entries, "confidence")


def _tags(top: Entries) -> Iterator[Found]:
    tags = node_in(top, "tags")
    if is_other_than_list(tags):
        yield _bad("MM033", "tags", top, "tags")
    for tag in items_of(tags):
        if not _TAG.fullmatch(str(value := tag.to_value())):
            yield "MM012", "tags", tag.start, (value,)


def _order_in_time(temporal: Entries) -> Iterator[Found]:
    keys = either_spelling(temporal, "valid_from"), either_spelling(temporal, "recorded_at")
    if keys[0] in temporal and keys[1] in temporal:
        valid = moment_of(temporal[keys[0]][1])
        recorded = moment_of(temporal[keys[1]][1])
        if valid and recorded and valid > recorded:
            values = tuple(value_in(temporal, key) for key in keys)
            yield "MM032", "temporal.validFrom", temporal[keys[0]][0].start, values


def code_refs(top: Entries, repository: str | None, seen: list[CodeFileState]) -> Iterator[Found]:
    """`seen` gains all that the result owes to the repository."""
    for number, node in enumerate(items_of(node_in(top, either_spelling(top, "code_refs")))):
        ref = entries_of(node)
        field = f"code_refs[{number}]"
        if "type" in ref and value_in(ref, "type") not in mif.CODE_REF_TYPES:
            yield _bad("MM013", f"{field}.type", ref, "type")
        line = value_in(ref, "line")
        file = value_in(ref, "file")
        line = int(line) if type(line) is str and re.fullmatch(r"-?[0-9]{1,18}", line) else line
        if repository and "file" in ref:
            seen.append(sighting := code_file_state(repository, str(file), is_number(line)))
            if not (file and sighting.exists):
                yield _bad("MM014", f"{field}.file", ref, "file")
            elif is_number(line) and (count := sighting.lines) is not None and line > count:
                yield "MM015", f"{field}.line", ref["line"][0].start, (line, count)
        if is_number(line) and line < 1:
            yield _bad("MM035", f"{field}.line", ref, "line")


def citations(top: Entries) -> Iterator[Found]:
    """Check the `citations` list."""
    listed = node_in(top, "citations")
    if is_other_than_list(listed):
        yield _bad("MM036", "citations", top, "citations")
    for number, node in enumerate(items_of(listed)):
        field = f"citations[{number}]"
        if type(node) is Mapping:
            yield from _citation(entries_of(node), field, node.start)
        else:
            yield "MM036", field, node.start, (node.to_value(),)


def _citation(citation: Entries, field: str, start: int) -> Iterator[Found]:
    key = "citationType" if "citationType" in citation else "type"
    kind, role, url = (value_in(citation, name) for name in (key, "citationRole", "url"))
    if kind is None:
        yield "MM016", f"{field}.citationType", start, ()
    elif kind not in mif.CITATION_TYPES and not mif.is_custom(kind):
        yield _bad("MM017", f"{field}.citationType", citation, key)
    if key == "type" and key in citation:
        yield _bad("MM018", f"{field}.type", citation, key)
    if "citationRole" not in citation:
        yield "MM019", f"{field}.citationRole", start, ()
    elif role not in mif.CITATION_ROLES and not mif.is_custom(role):
        yield _bad("MM037", f"{field}.citationRole", citation, "citationRole")
    if not value_in(citation, "title"):
        yield "MM020", f"{field}.title", start, ()
    if not url:
        yield "MM021", f"{field}.url", start, ()
    elif not _URL.fullmatch(str(url)):
        yield _bad("MM022", f"{field}.url", citation, "url")
    if "relevance" in citation and not is_unit(value_in(citation, "relevance")):
        yield _bad("MM023", f"{field}.relevance", citation, "relevance")


def relationships(top: Entries) -> Iterator[Relationship]:
    """Each with its position, its type as written and its bare target; those two may be empty."""
    for number, node in enumerate(items_of(node_in(top, "relationships"))):
        entries = entries_of(node)
        kind = value_in(entries, "type")
        target = value_in(entries, "target")
        match target:
            case [[inner]]:  # An unquoted `[[id]]` is a list in a list.
                target = inner
        yield number, node, entries, str(kind or ""), mif.bare_target(target) if target else ""


def links(declared: list[Relationship], body: Body) -> Iterator[Found]:
    """Check the body's links, and that they agree with the declared relationships."""
    for link in body.wiki_links:
        if _HEX.fullmatch(link.target) and not mif.is_uuid(link.target):
            yield "MM024", "body", link.start, (link.target,)
    mirrored = {edge.relation for edge in body.edges}
    for number, node, entries, kind, target in declared:
        field = f"relationships[{number}]"
        if not (kind and target):
            yield "MM038", field, node.start, ("target" if kind else "type",)
            continue
        if not mif.TOKEN.fullmatch(kind):
            yield "MM025", f"{field}.type", entries["type"][0].start, (kind, mif.kebab(kind))
        if "label" in entries:
            yield "MM026", f"{field}.label", entries["label"][0].start, ()
        if (mif.kebab(kind), target) not in mirrored:
            yield "MM027", field, node.start, ()
    for edge in body.edges:
        if edge.is_wiki:
            yield "MM028", "body", edge.start, (edge.link.target,)


def code_file_state(repository: str, file: str, counted: bool) -> CodeFileState:
    """Look at a file that a code reference names. With `counted`, count its lines too."""
    path = os.path.join(repository, file)
    exists = os.path.exists(path) and bool(folders.relative(repository, os.path.realpath(path)))
    return CodeFileState(file, counted, exists, _line_count(path) if exists and counted else None)


def code_file_check(repository: str | None) -> Callable[[Iterable[CodeFileState]], bool]:
    """A function that tells whether code files are still as they were. It looks at each once."""
    look = functools.cache(functools.partial(code_file_state, repository or ""))
    return lambda states: all(look(state.file, state.counted) == state for state in states)


def _line_count(path: str) -> int | None:
    try:
        status = os.stat(path)
        return _count_lines(path, status.st_ctime_ns) if os.path.isfile(path) else None
    except OSError:
        return None


@functools.lru_cache(maxsize=4096)
def _count_lines(path: str, version: int) -> int:
    with open(path, "rb") as file:
        return sum(1 for _ in file)


def cut_off(document: Document, node: Node | None) -> str:
    """The end of an unquoted text that YAML drops at ` #`, as in `title: Revert PR #12`."""
    if type(node) is not Scalar or node.style or node.is_blank:
        return ""
    if not CUT_BY_COMMENT.match(document.text, node.end):
        return ""
    return document.text[node.end : quote_whole(document, node).end]


def cut_values(document: Document) -> Iterator[tuple[str, str]]:
    """The field of each text that YAML ends at ` #`, with what it drops."""
    if document.text.find("#", document.yaml_start, document.yaml_end) >= 0:
        yield from _cut_values(document, document.root, "")


def _cut_values(document: Document, parent: Collection, above: str) -> Iterator[tuple[str, str]]:
    for index, node in enumerate(parent.values):
        key = parent.keys[index].text if isinstance(parent, Mapping) else None
        field = f"{above}[{index}]" if key is None else f"{above}.{key}".removeprefix(".")
        if node in document.aliases:
            continue
        if isinstance(node, Collection):
            yield from _cut_values(document, node, field)
        elif isinstance(node, Scalar) and not node.style:
            comment = COMMENT_AFTER_VALUE.match(document.text, node.end)
            is_text = node.is_blank or type(node.value) is str
            if comment and (key in _FREE_TEXT or (is_text and comment[1][1:2].strip())):
                yield field, comment[1].rstrip()


class _Shape(NamedTuple):
    code: str
    fits: Callable[[Node], object]
    name: str = ""


_DATE = _Shape("MM044", moment_of)
_DURATION = _Shape("MM045", lambda node: mif.duration(node.to_value()) is not None)
_STRENGTH = _Shape("MM046", lambda node: is_unit(node.to_value()))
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


def optional_fields(mappings: Mappings) -> Iterator[Found]:
    """Check the optional dates, durations, strengths, lists and mappings."""
    for path, shapes in _SHAPES.items():
        for key in filter(shapes.__contains__, mappings[path]):
            if not shapes[key].fits(node := mappings[path][key][1]):
                yield from _unless_null(shapes[key], ".".join([*path, key]), node)
    top = mappings[()]
    refs = node_in(top, either_spelling(top, "code_refs"))
    for number, node in enumerate(items_of(refs)):
        if not _MAPPING.fits(node):
            yield from _unless_null(_MAPPING, f"code_refs[{number}]", node)
    for number, node in enumerate(items_of(node_in(top, "relationships"))):
        strength = node.get("strength") if type(node) is Mapping else None
        if strength and not _STRENGTH.fits(strength):
            yield from _unless_null(_STRENGTH, f"relationships[{number}].strength", strength)


def _unless_null(shape: _Shape, field: str, node: Node) -> Iterator[Found]:
    if (value := node.to_value()) is not None:
        yield shape.code, field, node.start, (value, shape.name)
