"""Edits, moves and deletions of memories, gathered into one change that keeps every link."""

import contextlib
import copy
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from datetime import UTC, datetime
from urllib.parse import unquote

from memhooks_engine.core.display import counted, listed
from memhooks_engine.core.errors import EditError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.change_builder import ChangeBuilder
from memhooks_engine.core.files.changes import Change, FileChange
from memhooks_engine.core.files.faults import Fault, FileFaults, require_no_new_errors
from memhooks_engine.core.files.reading import Unreadable
from memhooks_engine.core.frontmatter.editing.editor import edit
from memhooks_engine.core.frontmatter.editing.operations import Operation
from memhooks_engine.core.frontmatter.reading.document import Document, parse_document
from memhooks_engine.core.frontmatter.reading.parser import YamlError
from memhooks_engine.core.writing.access import access_of
from memhooks_engine.memories.operations.relinking import Relinker
from memhooks_engine.memories.operations.rewriting import with_modified
from memhooks_engine.memories.reading import mif
from memhooks_engine.memories.reading.model import Memory, memory_text, read_memory
from memhooks_engine.memories.reading.places import numbered_names
from memhooks_engine.memories.reading.rules import Violation
from memhooks_engine.memories.reading.store import Store
from memhooks_engine.memories.reading.targets import folded


class StoreBuilder:
    """Gathers edits, moves and deletions of memories into one change.

    Until `build`, each memory keeps the name and the links that it has in `store`.
    """

    def __init__(self, store: Store) -> None:
        self.store = store
        self.now = datetime.now(UTC).replace(microsecond=0)
        self.stamp = f"{self.now:%Y-%m-%dT%H:%M:%SZ}"
        self.notes: list[str] = []
        self._texts: dict[str, str] = {}  # of the edited memories
        self._places: dict[str, str | None] = {}  # the new name of each moved one; None if deleted
        self._heirs: dict[str, str] = {}  # what each merged one is merged into
        self._new: dict[str, str] = {}  # the texts of new memories
        self._taken: set[str] = set()  # the names that new and moved ones have reserved

    @contextlib.contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Take back all steps of a `with` block that raises EditError."""
        before = {name: copy.copy(value) for name, value in vars(self).items() if name != "store"}
        try:
            yield
        except EditError:
            vars(self).update(before)
            raise

    def text(self, name: str) -> str:
        """The text of a memory, with the edits so far."""
        return self._texts[name] if name in self._texts else text_of(self.store, name)

    def place(self, name: str) -> str | None:
        """Where the memory will be; None if it is deleted."""
        return self._places.get(name, name)

    def heir(self, name: str) -> str:
        """The memory that this one is merged into, or else itself."""
        while name in self._heirs:
            name = self._heirs[name]
        return name

    def rewrite(self, name: str, text: str) -> None:
        self._texts[name] = text

    def edit(self, name: str, *operations: Operation) -> None:
        self.rewrite(name, edit(document_of(self.text(name)), operations).text)

    def touch(self, name: str) -> None:
        """Set its `modified` to now, if it has changed."""
        if self.text(name) != text_of(self.store, name):
            self.rewrite(name, with_modified(self.text(name), self.stamp))

    def add(self, name: str, text: str) -> None:
        self._new[self._free(name)] = text

    def move(self, name: str, wanted: str) -> None:
        text_of(self.store, name)  # It raises if the memory is gone.
        if wanted != self.place(name):
            self._places[name] = self._free(wanted, name)

    def delete(self, name: str) -> None:
        text_of(self.store, name)
        self._places[name] = None

    def redirect(self, name: str, heir: str) -> None:
        """Make the links to `name` lead to `heir`."""
        self._heirs[name] = heir

    def _free(self, wanted: str, own: str = "") -> str:
        """Reserve `wanted`, or a numbered name if that is taken."""
        stem = wanted.removesuffix(mif.SUFFIX)
        name = next(
            name
            for name in numbered_names(stem)
            if name == own or not (name in self._taken or self._exists(name))
        )
        if name not in (wanted, own):
            self.notes.append(f"{wanted} is taken, so the file is named {os.path.basename(name)}")
        self._taken.add(name)
        return name

    def _exists(self, name: str) -> bool:
        return name in self.store.memories or os.path.lexists(self._path(name))

    def _path(self, name: str) -> str:
        return folders.absolute(self.store.root, name)

    def build(self, title: str) -> Change:
        """The change, with every link to the changed memories rewritten to follow them."""
        store = self.store
        changed = {*self._texts, *self._places, *self._heirs}
        placed = {place: self.text(name) for name in changed if (place := self.place(name))}
        after = store.with_texts(dict.fromkeys(changed) | placed | self._new)
        heirs = {
            self._path(name): after.memories.get(self.place(self.heir(name)) or "")
            for name in changed
        }
        relinker = Relinker(store, after, heirs)
        affected = [store.memories[name] for name in changed]
        affected += filter(None, heirs.values())
        affected += [after.memories[name] for name in self._new]

        builder = ChangeBuilder(store.root)
        builder.add(*(FileChange(name, None, text) for name, text in self._new.items()))
        builder.add(*self._memory_changes(relinker, changed, affected))
        builder.add(*self._page_changes(relinker, affected))
        return builder.build(title, self.notes)

    def _memory_changes(
        self, relinker: Relinker, changed: Set[str], affected: Sequence[Memory]
    ) -> list[FileChange]:
        """The `changed` memories, and the others whose links to the `affected` ones must follow."""
        store = self.store
        known = {each.path: each.text for each in (*store.in_order, *store.around.memories)}
        texts = dict(self._mentioning(known, affected))
        texts |= {name: text_of(store, name) for name in changed}
        files = []
        relinked = []
        for name, before in sorted(texts.items()):
            place = self.place(name)
            if place is None:
                files.append(FileChange(name, before, None))
                continue
            text = self._texts.get(name, before)
            new = self._relinked(relinker, name, place, text)
            if new != text and name not in changed:
                relinked.append(name)
            files += self._files(name, place, before, new)
        if relinked:
            others = counted(len(relinked), "other memory", "other memories")
            self.notes.append(f"Links change in {others}: {listed(relinked, limit=3)}")
        return files

    def _page_changes(self, relinker: Relinker, affected: Sequence[Memory]) -> list[FileChange]:
        """Plain Markdown files in the store, such as an index, link to memories too."""
        if not (self._places or self._heirs):
            return []
        pages = [
            path
            for name, paths in self.store.other_files.items()
            if name.endswith(".md") and name != folders.HOOK.casefold()
            for path in paths
            if not os.path.islink(path)
        ]
        files = []
        for name, before in self._mentioning(dict.fromkeys(pages), affected):
            after = relinker.page_text(before, self._path(name))
            if after != before:
                files.append(FileChange(name, before, after))
        if files:
            names = listed([file.name for file in files], limit=3)
            self.notes.append(f"Links change in {counted(len(files), 'Markdown file')}: {names}")
        return files

    def _mentioning(
        self, files: Mapping[str, str | None], memories: Iterable[Memory]
    ) -> Iterator[tuple[str, str]]:
        """The name and text of each file that may link to `memories`.

        `files` has each path with its text, or with None if that is yet to be read.
        """
        words = link_words(memories)
        for path, known_text in files.items():
            with contextlib.suppress(Unreadable):
                text = memory_text(path) if known_text is None else known_text
                name = folders.relative(self.store.root, path)
                if name and may_link(text, words):
                    yield name, text

    def _relinked(self, relinker: Relinker, name: str, place: str, text: str) -> str:
        """The text of a memory that goes to `place`, with its links rewritten."""
        try:
            new = relinker.memory_text(text, self._path(name), self._path(place))
        except YamlError:
            self.notes.append(f"{name} cannot be parsed, so any links in it stay as they are")
            return text
        except EditError as error:
            raise EditError(f"the links in {name} cannot follow: {error}") from None
        if new != text and name == place and document_of(new).root.get("modified"):
            return with_modified(new, self.stamp)
        return new

    def _files(self, name: str, place: str, before: str, text: str) -> list[FileChange]:
        """The change of one memory's file, or of two if it moves. Raises if it gains an error."""
        if text != before:
            old, new = (read_memory(self._path(name), each, None) for each in (before, text))
            require_no_new_errors(name, faults_of(old), faults_of(new))
        givers = tuple(giver for giver in self._heirs if self.heir(giver) == name)
        if place == name:
            return [FileChange(name, before, text, takes_from=givers)]
        access = None
        with contextlib.suppress(OSError):  # The writer reports a file that is gone.
            access = access_of(self._path(name))
        moved = FileChange(place, None, text, access=access, takes_from=(name, *givers))
        return [moved, FileChange(name, before, None)]


def link_words(memories: Iterable[Memory]) -> set[str]:
    """The ids and slugs of `memories`. A link to one of them holds one of these words."""
    return {word for memory in memories for word in (memory.id, folded(memory.slug)) if word}


def may_link(text: str, words: Set[str]) -> bool:
    """Whether a text holds one of some `link_words`. That is far quicker than reading its links."""
    plain = folded(unquote(text).replace("\\", ""))
    return any(word in plain for word in words)


def text_of(store: Store, name: str) -> str:
    """A memory's text. Raises EditError if it is gone or unreadable."""
    memory = store.memories.get(name)
    if memory is None or memory.text is None:
        raise EditError(f"{name}: {memory.problems[0].values[0] if memory else 'the file is gone'}")
    return memory.text


def document_of(text: str) -> Document:
    """Parse a memory for editing. Raises EditError if its YAML is broken."""
    try:
        return parse_document(text)
    except YamlError as error:
        raise EditError(f"{error}; repair the source first") from None


def fault_of(problem: Violation) -> Fault:
    """A problem in the form in which edits compare them."""
    field = re.sub(r"\[\d+\]", "", problem.field)
    serious = problem.severity == "error"
    return Fault(problem.code, field, problem.message(), problem.line, serious)


def faults_of(memory: Memory) -> FileFaults:
    """A memory's own problems, and whether it can be parsed."""
    return FileFaults(list(map(fault_of, memory.problems)), bool(memory.body_start))
