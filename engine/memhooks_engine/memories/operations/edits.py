"""Prepare edits within one memory: its fields, its source text, and quick fixes."""

import re
from collections.abc import Iterable, Mapping

from memhooks_engine.core.diffing import with_line_ends_of
from memhooks_engine.core.display import counted
from memhooks_engine.core.files.change_builder import ChangeBuilder
from memhooks_engine.core.files.changes import Change, FileChange
from memhooks_engine.core.files.faults import (
    Repair,
    no_repair,
    require_no_new_errors,
    verified_repair,
)
from memhooks_engine.core.frontmatter.editing.editor import edit
from memhooks_engine.core.frontmatter.editing.joining import join_blocks
from memhooks_engine.core.frontmatter.editing.lookup import node_at, path_at
from memhooks_engine.core.frontmatter.editing.operations import Operation, Remove, Set, SetBody
from memhooks_engine.core.frontmatter.editing.repairs import quote_value
from memhooks_engine.core.frontmatter.reading.document import Document, parse_document
from memhooks_engine.core.frontmatter.reading.nodes import Scalar
from memhooks_engine.core.frontmatter.reading.scalars import plain_value
from memhooks_engine.core.lines import Lines, newline_of
from memhooks_engine.core.merging.conflicts import Answers
from memhooks_engine.core.merging.rebasing import rebase_fields, rebase_text
from memhooks_engine.core.values import Fields, Value, is_number, text_or_empty
from memhooks_engine.memories.migration.upgrade import upgrade
from memhooks_engine.memories.operations import steps
from memhooks_engine.memories.operations.builder import (
    StoreBuilder,
    document_of,
    fault_of,
    faults_of,
    text_of,
)
from memhooks_engine.memories.reading import mif
from memhooks_engine.memories.reading.model import Memory, read_memory
from memhooks_engine.memories.reading.rules import LEGACY_CODES, Violation
from memhooks_engine.memories.reading.store import Store

BODY = "(body)"


def _rewrite(store: Store, name: str, text: str, title: str) -> Change:
    """The change that gives a memory a new text. Raises EditError if that has a new error."""
    before = text_of(store, name)
    old = store.memories[name]
    new = read_memory(old.path, text, store.repository)
    require_no_new_errors(name, faults_of(old), faults_of(new))
    builder = ChangeBuilder(store.root)
    builder.add(FileChange(name, before, text))
    return builder.build(title)


def fields_of(store: Store, name: str) -> Fields:
    """A memory's keys as the form edits them, with its text under `BODY`."""
    document = document_of(text_of(store, name))
    return document.root.to_value() | {BODY: document.body.replace("\r\n", "\n").strip()}


def update_fields(
    store: Store, name: str, original: Fields, edited: Fields, answers: Answers | None = None
) -> Change:
    """Apply what changed between `original` and `edited` to the memory as it is now."""
    document = document_of(text_of(store, name))
    current = fields_of(store, name)
    wanted = rebase_fields(original, edited, current, answers, BODY)
    operations: list[Operation] = [
        Remove((key,)) for key in current if key not in wanted and key != BODY
    ]
    operations += [Set((key,), value) for key, value in wanted.items() if key != BODY]
    if (body := text_or_empty(wanted.get(BODY))) != current[BODY]:
        old = document.body.strip()
        newline = newline_of(document.text)
        lead, _, tail = document.body.partition(old) if old else (newline, "", newline)
        operations.append(SetBody(lead + with_line_ends_of(old, body, newline) + tail))
    builder = StoreBuilder(store)
    builder.edit(name, *operations)
    title = wanted.get("title")
    namespace = wanted.get("namespace")
    if title != current.get("title") and isinstance(title, str) and title.strip():
        steps.retitle(builder, name, title)
    if namespace != current.get("namespace") and isinstance(namespace, str):
        steps.move(builder, name, namespace)
        if wanted.get("type") != current.get("type"):  # What was typed beats what follows.
            builder.edit(name, Set(("type",), wanted.get("type")))
    if "modified" in current and wanted.get("modified") == current["modified"]:
        builder.touch(name)
    return builder.build(f"Edit {name}")


def replace_source(store: Store, name: str, original: str, edited: str) -> Change:
    """Apply what changed between the texts `original` and `edited` to the memory as it is now."""
    text = rebase_text(original, edited, text_of(store, name))
    return _rewrite(store, name, text, f"Edit {name}")


def migrate(store: Store, names: Iterable[str], answers: Mapping[str, Mapping[str, str]]) -> Change:
    """Migrate memories. `answers` holds, for each, the answers to its questions."""
    files = []
    notes = []
    for name in names:
        before = text_of(store, name)
        result = upgrade(before, store.names_for(store.memories[name]), answers.get(name, {}))
        if result.text:
            files.append(FileChange(name, before, result.text))
        notes += [f"{name}: {note}" for note in (*result.notes, result.error) if note]
    builder = ChangeBuilder(store.root)
    builder.add(*files)
    return builder.build(f"Migrate {counted(len(files), 'memory', 'memories')}", notes)


def quick_fix(store: Store, name: str, problem: Violation) -> Change:
    """Repair one problem. It is looked for again, so this can follow another write."""
    text_of(store, name)
    memory = store.memories[name]
    found = faults_of(memory).find(fault_of(problem))
    repair = None if found is None else repair_for(store, memory, memory.problems[found])
    if not repair:
        raise no_repair(problem.code)
    return _rewrite(store, name, repair.text, repair.title)


def repair_for(store: Store, memory: Memory, problem: Violation) -> Repair | None:
    """The repair of a problem, if there is one that removes it and adds no other."""
    return verified_repair(
        fault_of(problem),
        faults_of(memory),
        lambda: _propose(store, memory, problem),
        lambda text: faults_of(read_memory(memory.path, text, store.repository)),
    )


def _propose(store: Store, memory: Memory, problem: Violation) -> Repair | None:
    """A repair that suits the problem's code, not yet checked."""
    text = memory.text or ""
    offset = Lines(text).offset(problem.line or 1, problem.column or 1)
    title = ""
    repaired = None
    if problem.code in ("MM000", "MM043"):
        title = "Put the value in quotes"
        repaired = quote_value(text, offset) if offset else None
    elif problem.code == "MM042":
        title = "Join the two blocks"
        repaired = join_blocks(parse_document(text))
    elif problem.code in LEGACY_CODES:
        title = "Migrate this memory"
        repaired = upgrade(text, store.names_for(memory), {}).text
    elif problem.code in ("MM011", "MM012", "MM023", "MM031", "MM033"):
        title, repaired = _respell(parse_document(text), offset, problem.code)
    return Repair(title, repaired) if repaired else None


def _respell(document: Document, offset: int, code: str) -> tuple[str, str | None]:
    """The title and the text of a repair that rewrites the scalar at `offset`."""
    path = path_at(document, offset)
    node = node_at(document, path)
    if not isinstance(node, Scalar):
        return "", None
    value: Value
    tags = [
        tag
        for word in node.text.split(",")
        if (tag := re.sub(r"[^a-z0-9]+", "-", mif.kebab(word)).strip("-"))
    ]
    if code == "MM033":
        title = "Make `tags` a list"
        value = tags
    elif code == "MM012" and node.text.isascii() and len(tags) == 1:
        title = f"Spell it {tags[0]}"
        value = tags[0]
    elif code == "MM031":
        title = "Write the id in lower case"
        value = node.text.lower()
    elif code in ("MM011", "MM023") and is_number(plain_value(node.text)):
        title = "Make it a number"
        value = plain_value(node.text)
    else:
        return "", None
    return title, edit(document, [Set(path, value)]).text
