"""A memory file, read and checked."""

import os
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from memhooks_engine.core.display import shorten
from memhooks_engine.core.files.reading import NotRegular, Unreadable, read_text
from memhooks_engine.core.frontmatter.editing.operations import KeyPath
from memhooks_engine.core.frontmatter.reading.conflicts import UnresolvedMerge
from memhooks_engine.core.frontmatter.reading.document import Document, parse_document
from memhooks_engine.core.frontmatter.reading.nodes import Scalar
from memhooks_engine.core.frontmatter.reading.parser import YamlError
from memhooks_engine.core.lines import Lines
from memhooks_engine.memories.reading import checks, mif
from memhooks_engine.memories.reading.body import read_body
from memhooks_engine.memories.reading.checks import CodeFileState, cut_off, optional_fields
from memhooks_engine.memories.reading.lifetime import Lifetime, lifetime_of
from memhooks_engine.memories.reading.rules import GROUPS, Violation

_MAX_VALUE = 300


class Link(NamedTuple):
    """A relationship that a memory states, in its frontmatter or under `## Relationships`."""

    type: str
    target: str  # bare
    field: str
    line: int
    is_wiki: bool = False


class CodeRef(NamedTuple):
    """One entry of `codeRefs`."""

    path: KeyPath
    file: str
    symbol: str
    line: int  # in the memory


class Memory(NamedTuple):
    """A memory file: what it says, and the problems that it has by itself."""

    path: str
    problems: Sequence[Violation]
    id: str = ""  # bare; empty unless it is a UUID
    id_line: int = 0
    links: Sequence[Link] = ()
    title: str = ""
    namespace: str = ""
    tags: Sequence[str] = ()
    text: str | None = None
    body_start: int = 0
    fetched: bool = True  # False if a partial clone has only its name
    life: Lifetime = Lifetime()
    code_refs: Sequence[CodeRef] = ()
    code_file_states: Sequence[CodeFileState] = ()

    @property
    def slug(self) -> str:
        return self.path.rpartition(os.sep)[2].removesuffix(mif.SUFFIX)

    @property
    def code_files(self) -> list[str]:
        return [ref.file for ref in self.code_refs]

    @property
    def errors(self) -> list[Violation]:
        return [problem for problem in self.problems if problem.severity == "error"]


def memory_text(path: str) -> str:
    """Read a memory, following a symbolic link. Raises Unreadable."""
    try:
        text = read_text(path)
    except NotRegular:
        text = read_text(os.path.realpath(path))
    if text is None:
        raise Unreadable(
            path, "this is a link to nothing" if os.path.islink(path) else "the file is gone"
        )
    return text


def load_memory(
    path: str, repository: str | None, groups: Container[str] = GROUPS, brief: bool = False
) -> Memory:
    """Read and check a file. Code references are looked for in `repository`.

    With `brief`, the result has only what a report or a link needs.
    """
    try:
        return read_memory(path, memory_text(path), repository, groups, brief)
    except Unreadable as error:
        return unreadable_memory(path, error)


def follows_from_its_file(memory: Memory) -> bool:
    """Whether a memory may be cached under its file's stamp.

    A link's stamp says nothing of its target, and a failure to read may pass.
    """
    return not os.path.islink(memory.path) and all(p.code != "MM000" for p in memory.problems)


def unreadable_memory(path: str, error: Unreadable) -> Memory:
    """A memory whose one problem says why its file cannot be read."""
    return Memory(path, [Violation("MM000", "frontmatter", (error.cause,), 1, 1)])


def read_memory(
    path: str,
    text: str,
    repository: str | None,
    groups: Container[str] = GROUPS,
    brief: bool = False,
) -> Memory:
    """Parse and check a memory's text. `load_memory` does so for a file."""
    try:
        document = parse_document(text)
        if not document.root.keys:
            raise YamlError("the frontmatter is empty", 0)
    except YamlError as error:
        code = "MM041" if isinstance(error, UnresolvedMerge) else "MM000"
        cause = mif.JSON_LD if mif.is_json_ld(text) else str(error)
        problem = Violation(code, "frontmatter", (cause,), *Lines(text).position(error.offset))
        return Memory(path, [problem], text=text)
    return _checked(path, document, repository, groups, brief)


def _checked(
    path: str, document: Document, repository: str | None, groups: Container[str], brief: bool
) -> Memory:
    text = document.text
    top = checks.entries_of(document.root)
    body = read_body(text, document.body_start)
    lines = Lines(text)
    declared = list(checks.relationships(top))
    found: list[checks.Found] = []
    seen: list[CodeFileState] = []
    if "schema" in groups:
        mappings = checks.nested_mappings(top)
        found += (*checks.schema(document, mappings), *optional_fields(mappings))
    if "code_refs" in groups:
        found += checks.code_refs(top, repository, seen)
    if "citations" in groups:
        found += checks.citations(top)
    if "links" in groups:
        found += checks.links(declared, body)
    problems = [
        Violation(
            code,
            field,
            tuple(shorten(str(v), _MAX_VALUE) for v in values),
            *(() if at is None else lines.position(at)),
        )
        for code, field, at, values in found
    ]
    links = {
        (mif.kebab(kind), target): (
            f"relationships[{number}].target",
            lines.number(node.start),
            "[[" in text[node.start : node.end],
        )
        for number, node, _, kind, target in declared
        if kind and target
    }
    for edge in body.edges:
        links.setdefault(edge.relation, ("body", lines.number(edge.start), edge.is_wiki))
    written_id = checks.value_in(top, "id")
    identifier = written_id.lower() if mif.is_uuid(written_id) else ""
    title = checks.node_in(top, "title")
    memory = Memory(
        path,
        problems,
        identifier,
        lines.number(top["id"][0].start) if identifier else 0,
        [Link(kind, target, *place) for (kind, target), place in links.items()],
        _spelled(title) + cut_off(document, title),
        code_file_states=seen,
    )
    if brief:
        return memory
    return memory._replace(
        namespace=_spelled(checks.node_in(top, "namespace")),
        tags=list(map(_spelled, checks.items_of(checks.node_in(top, "tags")))),
        text=text,
        body_start=document.body_start,
        life=lifetime_of(top),
        code_refs=list(_code_refs(top, lines)),
    )


def _code_refs(top: checks.Entries, lines: Lines) -> Iterator[CodeRef]:
    key = checks.either_spelling(top, "code_refs")
    for number, node in enumerate(checks.items_of(checks.node_in(top, key))):
        ref = checks.entries_of(node)
        if type(file := checks.value_in(ref, "file")) is str:
            symbol = _spelled(checks.node_in(ref, "symbol"))
            yield CodeRef((key, number), file, symbol, lines.number(node.start))


def _spelled(node: object) -> str:
    """A scalar as it is written, whatever its YAML type."""
    return node.text if type(node) is Scalar and node.value is not None else ""
