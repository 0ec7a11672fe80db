"""Gathering edits to any number of hooks into one checked change."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from memhooks_engine.errors import EditError
from memhooks_engine.frontmatter.document import Document, parse_document
from memhooks_engine.frontmatter.editor import edit
from memhooks_engine.frontmatter.operations import Annotate, Append, Operation, Remove
from memhooks_engine.frontmatter.parser import YamlError
from memhooks_engine.hooks.model import SCHEMA, Hook
from memhooks_engine.hooks.reader import read_hook
from memhooks_engine.hooks.sources import HookSource
from memhooks_engine.storage import folders
from memhooks_engine.storage.changes import Change, FileChange, FileCheck, Holds

NEW_HOOK = f"---\nschema: {SCHEMA}\n---\n"


class Rewrite(NamedTuple):
    """Replace a hook's whole text. None deletes the file."""

    text: str | None


Edit: TypeAlias = Operation | Rewrite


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
    if hook.text is None:
        raise EditError(f"{folders.hook_name(hook.folder)}: {hook.errors[0].message}")
    return hook.text


def edited(source: HookSource, folder: str, edits: list[Edit]) -> Hook | None:
    """The hook of `folder` after `edits`. It may keep the errors it had, and gain none."""
    old, path = source.hook(folder), source.path(folder)
    if old is None and edits:
        require_checked_out(source, folder)
    rewrite = next((item for item in edits if isinstance(item, Rewrite)), None)
    if rewrite is None:
        if not edits:
            return old
        document = edit(document_of(old), [item for item in edits if not isinstance(item, Rewrite)])
        new = read_hook(folder, path, document.text, document)
    elif rewrite.text is None:
        return None
    else:
        new = read_hook(folder, path, rewrite.text)
    require_no_new_errors(old, new)
    return new


def require_checked_out(source: HookSource, folder: str) -> None:
    """`folder` has no hook on disk. If Git has one, it must be neither replaced nor passed over."""
    path = source.path(folder)
    if source.tracked.is_sparse(path) and source.tracked.is_left_out(path):
        raise EditError(
            f"{folders.hook_name(folder)} is outside the sparse checkout; "
            "check it out first with `git sparse-checkout add`"
        )


def require_no_new_errors(old: Hook | None, new: Hook) -> None:
    if old is not None and not old.parsed:
        return  # MH000 hid whatever else was wrong.

    def faults(hook: Hook | None) -> list[tuple[str, str, int | None]]:
        # We never write an indented fence either: the reference would drop the keys below it.
        found = hook.diagnostics if hook else ()
        serious = [item for item in found if item.severity == "error" or item.code == "MX002"]
        return [(item.code, item.message, item.line) for item in serious]

    before, after = faults(old), faults(new)
    added = Counter(fault[0] for fault in after) - Counter(fault[0] for fault in before)
    if added:
        known = {fault[:2] for fault in before}
        candidates = [fault for fault in after if fault[0] in added]
        code, message, line = min(candidates, key=lambda fault: fault[:2] in known)
        place = folders.hook_name(new.folder) + (f":{line}" if line else "")
        raise EditError(f"{message} ({code} at {place})")


class ChangeBuilder:
    def __init__(self, source: HookSource) -> None:
        self.source = source
        self._edits: dict[str, list[Edit]] = {}
        self._reliances: dict[str, list[Holds | FileCheck]] = {}

    def edit(self, folder: str, *edits: Edit) -> "ChangeBuilder":
        self._edits.setdefault(folder, []).extend(edits)
        return self

    def edit_all(self, edits: Iterable[tuple[str, Edit]]) -> "ChangeBuilder":
        for folder, item in edits:
            self.edit(folder, item)
        return self

    def rely_on(self, folder: str, expectations: Iterable[Holds | FileCheck]) -> None:
        """The edits to `folder` are right only while these hold."""
        self._reliances.setdefault(folder, []).extend(expectations)

    def build(self, title: str, notes: Iterable[str] = ()) -> Change:
        files = []
        for folder in sorted(self._edits, key=lambda f: writing_order(f, self._edits[f])):
            old = self.source.hook(folder)
            before = text_of(old) if old else None
            new = edited(self.source, folder, self._edits[folder])
            after = new.text if new else None
            if after != before:
                relies_on = tuple(dict.fromkeys(self._reliances.get(folder, ())))
                files.append(
                    FileChange(
                        folders.hook_name(folder),
                        before,
                        after,
                        relies_on,
                        None,
                        takes_from(folder, self._edits),
                    )
                )
        return Change(self.source.root, title, tuple(files), tuple(notes))


def _gains(edits: list[Edit]) -> bool:
    return any(isinstance(item, Append | Annotate) for item in edits)


def _loses(edits: list[Edit]) -> bool:
    return any(isinstance(item, Remove) or item == Rewrite(None) for item in edits)


def writing_order(folder: str, edits: list[Edit]) -> tuple[int, str]:
    """Hooks that gain go first, so that a crash can repeat a cue but never lose one."""
    return (2 - _gains(edits) if _loses(edits) else 0), folders.tree_order(folder)


def takes_from(folder: str, edits: dict[str, list[Edit]]) -> tuple[str, ...]:
    """The hooks that give up what the hook of `folder` gains, if all `edits` are one act."""
    givers = (name for name in edits if name != folder and _loses(edits[name]))
    return tuple(map(folders.hook_name, givers)) if _gains(edits[folder]) else ()


def chain_above(source: HookSource, folder: str) -> list[Holds]:
    """What `folder` inherits from, the absence of a hook included."""
    above = folders.lineage(folder, source.base(folder))[:-1]
    return [as_it_is(source, ancestor) for ancestor in above]


def as_it_is(source: HookSource, folder: str) -> Holds:
    hook = source.hook(folder)
    return Holds(folders.hook_name(folder), hook.text if hook else None)
