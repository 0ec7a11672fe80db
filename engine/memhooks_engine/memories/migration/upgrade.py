"""One memory's legacy forms to MIF 1.4.2. Only the text concerned changes."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from memhooks_engine.core.errors import EditError
from memhooks_engine.core.frontmatter.editing.editor import edit
from memhooks_engine.core.frontmatter.editing.lookup import relocate
from memhooks_engine.core.frontmatter.editing.operations import (
    Append,
    KeyPath,
    Operation,
    Rename,
    Set,
    SetBody,
)
from memhooks_engine.core.frontmatter.reading.conflicts import UnresolvedMerge
from memhooks_engine.core.frontmatter.reading.document import (
    Document,
    MissingFrontmatter,
    parse_document,
)
from memhooks_engine.core.frontmatter.reading.mistakes import second_block
from memhooks_engine.core.frontmatter.reading.nodes import Mapping as MappingNode
from memhooks_engine.core.frontmatter.reading.parser import (
    NotAMapping,
    YamlError,
    first_repeated_key,
)
from memhooks_engine.core.lines import Lines
from memhooks_engine.memories.migration.mirroring import migrated_edges, mirror
from memhooks_engine.memories.reading import checks, mif
from memhooks_engine.memories.reading.body import read_body
from memhooks_engine.memories.reading.checks import cut_off, cut_values
from memhooks_engine.memories.reading.targets import TargetNames

_ALIAS = re.compile(r"\|(.*)\]\]")  # of a wiki-link


class OpenQuestion(NamedTuple):
    """Something that cannot be inferred. Unanswered, it stays as it is."""

    field: str
    about: str
    answers: tuple[str, ...]


class Upgrade(NamedTuple):
    """The result of migrating one memory."""

    text: str | None = None  # None if nothing changes
    changes: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    questions: tuple[OpenQuestion, ...] = ()
    error: str | None = None


def upgrade(text: str, names: TargetNames, answers: Mapping[str, str]) -> Upgrade:
    """Migrate the text of one memory. `answers` holds the answers to its questions, by field."""
    try:
        document = parse_document(text)
        if repeated := first_repeated_key(document.root):
            raise YamlError(f"the key `{repeated.text}` is given twice", repeated.start)
        return _Upgrader(document, names, answers).run()
    except MissingFrontmatter:
        return Upgrade(error="no YAML frontmatter")
    except NotAMapping:
        return Upgrade(error="frontmatter is not a mapping")
    except UnresolvedMerge as error:
        return Upgrade(error=f"line {Lines(text).number(error.offset)}: {error}")
    except YamlError as error:
        kind = "unreadable" if "UTF-" in str(error) else "frontmatter is not valid YAML"
        return Upgrade(error=f"{kind}: line {Lines(text).number(error.offset)}: {error}")
    except EditError as error:
        return Upgrade(error=f"write failed, file left unchanged: {error}")


class _Upgrader:
    """Collects the edits, notes and questions for one memory."""

    def __init__(self, document: Document, names: TargetNames, answers: Mapping[str, str]) -> None:
        self.document = document
        self.names = names
        self.answers = answers
        self.top = checks.entries_of(document.root)
        self.body = read_body(document.text, document.body_start)
        self.operations: list[Operation] = []
        self.changes: list[str] = []
        self.notes: list[str] = []
        self.questions: list[OpenQuestion] = []

    def change(self, description: str, *operations: Operation) -> None:
        self.changes.append(description)
        self.operations += operations

    def run(self) -> Upgrade:
        mappings = checks.nested_mappings(self.top)
        self._keys(mappings)
        declared = self._relationships()
        self._citations()
        self._source_type(mappings["provenance",])
        mirrored = mirror(self.document, self.body, declared, self.names)
        self.notes += mirrored.notes
        self._promote(mirrored.body_only)
        self.changes += mirrored.changes
        self.notes += [
            f"{field} ends before `{comment}`, which YAML reads as a comment; quotes keep it"
            for field, comment in cut_values(self.document)
        ]
        if second_block(self.document) is not None:
            self.notes.append("a second frontmatter block is read as prose; left as it is")
        if mirrored.body != self.document.body:
            self.operations.append(SetBody(mirrored.body))
        text = edit(self.document, self.operations).text if self.operations else None
        return Upgrade(text, tuple(self.changes), tuple(self.notes), tuple(self.questions))

    def _keys(self, mappings: dict[tuple[str, ...], checks.Entries]) -> None:
        """Rename or move each legacy key, unless its new place is taken or is no mapping."""
        taken = set()
        for old, new, _ in checks.legacy_keys(mappings):
            was = ".".join(old)
            now = ".".join(new)
            moves = old[:-1] != new[:-1]
            blocked = [
                n
                for n in range(1, len(new))
                if not _can_hold_keys(mappings[new[: n - 1]], new[n - 1])
            ]
            if new in taken or new[-1] in mappings[new[:-1]]:
                twin = (
                    f"top-level {was}: {now} already present"
                    if moves
                    else f"legacy key {was} (kept; {now} already present)"
                )
                self.notes.append(f"kept {twin}")
            elif blocked:
                self.notes.append(
                    f"kept top-level {was}: {'.'.join(new[: blocked[0]])} is not a mapping"
                )
            else:
                taken.add(new)
                self.change(
                    f"{was} -> {now}",
                    *(relocate(self.document, old, new) if moves else [Rename(old, new[-1])]),
                )

    def _relationships(self) -> list[tuple[str, str]]:
        """Migrate the relationships. Returns the new type and bare target of each."""
        declared = []
        edges = set(migrated_edges(self.body, self.names))
        for number, _, entries, kind, target in checks.relationships(self.top):
            path = ("relationships", number)
            field = f"relationships[{number}]"
            token = mif.kebab(kind)
            if kind != token and mif.TOKEN.fullmatch(token):
                self.change(f"{field}.type {kind} -> {token}", Set((*path, "type"), token))
            if edges and (token, target) not in edges:
                # If its line names the id, it must too, or one relationship would become two.
                identifier = self.names.id_of(target)
                target = identifier if (token, identifier) in edges else target
            written = checks.value_in(entries, "target")
            new = mif.written_target(target)
            if target and written != new and isinstance(written, str | dict | list):
                form = " {'@id'}" if isinstance(written, dict) else ""
                if isinstance(written, dict) and len(written) > 1:
                    self.notes.append(f"{field}.target kept: it has more than an '@id'")
                elif (alias := _ALIAS.search(str(written))) and alias[1] not in self.document.body:
                    self.notes.append(f"{field}.target kept: the text after its `|` would be lost")
                elif not isinstance(written, list) or mif.is_uuid(target):
                    self.change(
                        f"{field}.target{form} -> {new}",
                        Set((*path, "target"), new, keep_comments=True),
                    )
            if "label" in entries:
                self._label(path, field, entries)
            if token and target:
                declared.append((token, target))
        return declared

    def _label(self, path: KeyPath, field: str, entries: checks.Entries) -> None:
        """Move a relationship's `label` into its `metadata`."""
        if not _can_hold_keys(entries, "metadata"):
            self.notes.append(f"{field}.label kept: metadata is not a mapping")
        elif "label" in checks.entries_of(checks.node_in(entries, "metadata")):
            self.notes.append(f"{field}.label kept: metadata.label already present")
        elif cut_off(self.document, entries["label"][1]):
            # Moved, its end would be a comment on a line of its own.
            self.notes.append(f"{field}.label kept: it is cut at ` #`")
        else:
            moved = relocate(self.document, (*path, "label"), (*path, "metadata", "label"))
            self.change(f"{field}.label -> metadata.label", *moved)

    def _citations(self) -> None:
        for number, node in enumerate(checks.items_of(checks.node_in(self.top, "citations"))):
            entries = checks.entries_of(node)
            path = ("citations", number)
            field = f"citations[{number}]"
            if not entries:
                continue
            if "type" in entries and "citationType" not in entries:
                self.change(
                    f"{field}.type -> citationType", Rename((*path, "type"), "citationType")
                )
            if "@type" not in entries:
                self.change(
                    f'{field} add "@type": Citation',
                    Set((*path, "@type"), "Citation", tuple(entries)),
                )
            if "citationRole" in entries:
                continue
            if "role" in entries:
                self.change(
                    f"{field}.role -> citationRole", Rename((*path, "role"), "citationRole")
                )
            elif role := self._ask(
                f"{field}.citationRole", str(checks.value_in(entries, "title")), mif.CITATION_ROLES
            ):
                self.change(f"{field} add citationRole: {role}", Set((*path, "citationRole"), role))
            else:
                self.notes.append(
                    f"{field} has no citationRole (MIF 1.4.2 requires one; not inferred)"
                )

    def _source_type(self, provenance: checks.Entries) -> None:
        key = checks.either_spelling(provenance, "source_type")
        field = "provenance.sourceType"
        old = checks.value_in(provenance, key)
        if old is None or old in mif.SOURCE_TYPES:
            return
        new: str | None = "agent_inferred"
        if old != "inferred":
            new = self._ask(field, f"now {old}", mif.SOURCE_TYPES)
        if new:
            self.change(f"{field} {old} -> {new}", Set(("provenance", key), new))
        else:
            self.notes.append(f"{field} '{old}' is not a MIF 1.4.2 value; left as-is")

    def _ask(self, field: str, about: str, answers: tuple[str, ...]) -> str | None:
        """Note a question, and return its answer if one was given."""
        self.questions.append(OpenQuestion(field, about, answers))
        return self.answers.get(field)

    def _promote(self, edges: Iterable[tuple[str, str]]) -> None:
        """Add to the frontmatter the relationships that only the body states."""
        listed = checks.node_in(self.top, "relationships")
        for kind, target in edges:
            if checks.is_other_than_list(listed):
                self.notes.append(
                    "body relationships not added: frontmatter relationships is not a list"
                )
                return
            entry = {"type": kind, "target": mif.written_target(target)}
            self.change(
                f"relationships += {kind} {entry['target']} (from body)",
                Append(("relationships",), entry),
            )


def _can_hold_keys(entries: checks.Entries, key: str) -> bool:
    """Whether the value of `key` is a mapping, or is absent or null and so can become one."""
    node = checks.node_in(entries, key)
    return node is None or type(node) is MappingNode or node.to_value() is None
