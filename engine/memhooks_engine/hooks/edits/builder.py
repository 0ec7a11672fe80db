"""Build a change out of edits to any number of hooks, and refuse one that adds an error."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from memhooks_engine.core.diagnostics import Diagnostic
from memhooks_engine.core.display import quoted
from memhooks_engine.core.errors import EditError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.change_builder import ChangeBuilder
from memhooks_engine.core.files.changes import Change, ExpectedContent, FileChange, Precondition
from memhooks_engine.core.files.faults import Fault, FileFaults, require_no_new_errors
from memhooks_engine.core.frontmatter.editing.editor import edit
from memhooks_engine.core.frontmatter.editing.lookup import doubtful_comments
from memhooks_engine.core.frontmatter.editing.operations import (
    Annotate,
    Append,
    Edit,
    KeyPath,
    Operation,
    Remark,
    Remove,
    Rewrite,
)
from memhooks_engine.core.frontmatter.reading.document import Document, parse_document
from memhooks_engine.core.frontmatter.reading.parser import YamlError
from memhooks_engine.hooks.reading.model import SCHEMA, Hook
from memhooks_engine.hooks.reading.reader import read_hook
from memhooks_engine.hooks.reading.sources import HookSource, Pending

NEW_HOOK = f"---\nschema: {SCHEMA}\n---\n"


class EditGroup(NamedTuple):
    """Edits that belong together, by folder: what some hooks lose in it, the others gain."""

    edits: Mapping[str, Sequence[Edit]]
    relies_on: Sequence[Precondition] = ()  # the edits are right only while these hold


def by_folder(edits: Iterable[tuple[str, Edit]]) -> dict[str, list[Edit]]:
    """Group pairs of a folder and an edit by their folder, in their order."""
    grouped: dict[str, list[Edit]] = {}
    for folder, item in edits:
        grouped.setdefault(folder, []).append(item)
    return grouped


def edited(source: HookSource, folder: str, edits: Sequence[Edit]) -> Hook | None:
    """The hook of `folder` after `edits`. It may keep the errors it had, and gain none."""
    old = source.hook(folder)
    path = source.path(folder)
    if old is None and edits:
        require_checked_out(source, folder)
    rewrite = next((item for item in edits if isinstance(item, Rewrite)), None)
    if rewrite is None:
        if not edits:
            return old
        operations = [item for item in edits if isinstance(item, Operation)]
        document = edit(document_of(old), _without_empty_lists(old, operations))
        new = read_hook(folder, path, document.text, document)
    elif rewrite.text is None:
        return None
    else:
        new = read_hook(folder, path, rewrite.text)
    require_no_new_errors(folders.hook_name(folder), faults_of(old), faults_of(new))
    return new


def _without_empty_lists(hook: Hook | None, edits: list[Operation]) -> list[Operation]:
    """Add the removal of each key whose list these edits would leave empty."""
    removals = {edit.path: edit for edit in edits if isinstance(edit, Remove)}
    appended = {edit.path for edit in edits if isinstance(edit, Append)}
    parts: dict[str, list[str | int]] = {"backends": list(hook.backends)} if hook else {}
    parts |= {key: list(range(len(items))) for key, items in (hook.lists if hook else {}).items()}
    for key, steps in parts.items():
        gone = [removals.get((key, step)) for step in steps]
        if gone and all(gone) and (key,) not in appended:
            edits = [*edits, Remove((key,), keep_comments=True)]
    return edits


def removing_cue(hook: Hook | None, path: KeyPath) -> Iterator[Edit]:
    """Remove a cue with its own comments, and tell of any that stays and may have been its own."""
    yield Remove(path)
    if hook and "#" in text_of(hook) and (left := doubtful_comments(document_of(hook), path)):
        where = folders.hook_name(hook.folder)
        why = "it may be about the next cues too"
        yield Remark(path, f"The comment {quoted(left[0])} stays in {where}, as {why}")


def require_checked_out(source: HookSource, folder: str) -> None:
    """Refuse to create or pass over a hook that Git has, but a sparse checkout leaves out."""
    path = source.path(folder)
    if source.tracked.is_sparse(path) and source.tracked.is_left_out(path):
        raise EditError(
            f"{folders.hook_name(folder)} is outside the sparse checkout; "
            "check it out first with `git sparse-checkout add`"
        )


def fault_of(problem: Diagnostic) -> Fault:
    """A diagnostic in the form that core's checks of edits and repairs take."""
    # We never write an indented fence either: the reference would drop the keys below it.
    serious = problem.severity == "error" or problem.code == "MX002"
    return Fault(problem.code, "", problem.message, problem.line, serious)


def faults_of(hook: Hook | None) -> FileFaults:
    """A hook's diagnostics, in the form that `core.files.faults` compares."""
    return FileFaults(list(map(fault_of, hook.diagnostics)), hook.parsed) if hook else FileFaults()


class _Stepped(Pending):
    """The hooks after all steps so far, as one layer, so that late steps cost no more."""

    texts: dict[str, str | None]

    def put(self, folder: str, text: str | None, read: Hook | None = None) -> None:
        self.texts[folder] = text
        if read:
            self._hooks[folder] = read
        else:
            self._hooks.pop(folder, None)


class HookBuilder(ChangeBuilder):
    """Collects steps of edits into one change.

    `state` shows the hooks after the steps so far. The next step's paths refer to it.
    """

    def __init__(self, source: HookSource) -> None:
        super().__init__(source.root)
        self.state = _Stepped(source, {})
        self._remarks: list[str] = []

    def build(self, title: str, notes: Iterable[str] = ()) -> Change:
        return super().build(title, dict.fromkeys([*notes, *self._remarks]))

    def add(self, *files: FileChange) -> None:
        super().add(*files)
        for file in files:
            if file.name == folders.hook_name(folder := folders.parent(file.name)):
                self.state.put(folder, file.after)

    def edit(
        self, folder: str, *edits: Edit, relies_on: Sequence[Precondition] = ()
    ) -> "HookBuilder":
        """Add a step that edits one hook."""
        return self.step(EditGroup({folder: edits}, relies_on)) if edits else self

    def step(self, group: EditGroup) -> "HookBuilder":
        """Add a step that edits any number of hooks."""
        self.record([group], {f: edited(self.state, f, edits) for f, edits in group.edits.items()})
        return self

    def record(self, groups: Iterable[EditGroup], results: Mapping[str, Hook | None]) -> None:
        """Add one step made of several groups, for which `edited` has made `results` already."""
        preconditions: dict[str, dict[Precondition, None]] = {folder: {} for folder in results}
        givers: dict[str, dict[str, None]] = {folder: {} for folder in results}
        for group in groups:
            losers = [folder for folder, edits in group.edits.items() if _loses(edits)]
            for folder, edits in group.edits.items():
                preconditions[folder] |= dict.fromkeys(group.relies_on)
                self._remarks += [item.text for item in edits if isinstance(item, Remark)]
                if _gains(edits):
                    givers[folder] |= {folders.hook_name(f): None for f in losers if f != folder}
        files = [
            FileChange(
                folders.hook_name(folder),
                text_of(old) if (old := self.state.hook(folder)) else None,
                new.text if new else None,
                tuple(preconditions[folder]),
                takes_from=tuple(givers[folder]),
            )
            for folder, new in results.items()
        ]
        super().add(*files)
        for folder, new in results.items():
            self.state.put(folder, new.text if new else None, new)


def _gains(edits: Sequence[Edit]) -> bool:
    """Whether a hook may take something over in these edits, and so has to be written first."""
    return any(isinstance(item, Append | Annotate) for item in edits) or not _loses(edits)


def _loses(edits: Sequence[Edit]) -> bool:
    return any(isinstance(item, Remove) or item == Rewrite(None) for item in edits)


def chain_above(source: HookSource, folder: str) -> list[ExpectedContent]:
    """Preconditions that the hooks above `folder` stay as they are, or stay absent."""
    above = folders.lineage(folder, source.base(folder))[:-1]
    return [as_it_is(source, ancestor) for ancestor in above]


def as_it_is(source: HookSource, folder: str) -> ExpectedContent:
    """The precondition that the hook of `folder` stays as it is, or stays absent."""
    hook = source.hook(folder)
    return ExpectedContent(folders.hook_name(folder), hook.text if hook else None)


def document_of(hook: Hook | None) -> Document:
    """The nodes of a hook, or of the one that would be created."""
    if hook is None:
        return parse_document(NEW_HOOK)
    try:
        return parse_document(text_of(hook))
    except YamlError as error:
        place = f"{folders.hook_name(hook.folder)}:{hook.lines.number(error.offset)}"
        raise EditError(f"{place}: {error}; repair the source first") from None


def text_of(hook: Hook) -> str:
    """A hook's text. Raises EditError if its file could not be read."""
    if hook.text is None:
        raise EditError(f"{folders.hook_name(hook.folder)}: {hook.errors[0].message}")
    return hook.text
