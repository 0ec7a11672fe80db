"""Changes to generated cues: anchoring files in them, and taking anchors or whole cues out."""

import contextlib
import os
from collections import defaultdict
from collections.abc import Iterable

from memhooks_engine.core.display import counted, listed
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.change_builder import ChangeBuilder
from memhooks_engine.core.files.changes import Change, FileCheck
from memhooks_engine.core.frontmatter.editing.lookup import has_comments
from memhooks_engine.core.frontmatter.editing.operations import (
    Append,
    Operation,
    Remove,
    Rewrite,
    Set,
)
from memhooks_engine.core.git import Renames
from memhooks_engine.core.scanning.ignore import IgnoreLookup
from memhooks_engine.core.settings import AUTO_PATHS
from memhooks_engine.hooks.edits.builder import HookBuilder, document_of, edited
from memhooks_engine.hooks.edits.commands.stale_cues import prunable_cues, why_kept
from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.reading.model import GENERATED_QUESTION, QUERIES, Hook, Item
from memhooks_engine.hooks.reading.sources import HookSource, Pending, WorkingTree


def touched_files(tree: WorkingTree, names: list[str]) -> dict[str, list[str]]:
    """For each folder that was touched, the files in it to anchor."""
    touched: dict[str, list[str]] = {}
    ignore = IgnoreLookup(tree.root, tree.tracked)
    for name in names:
        folder = folders.parent(name)
        path = folders.absolute(tree.root, name)
        if tree.base(folder) == folders.ROOT:
            files = touched.setdefault(folder, [])
            if os.path.isfile(path) and not ignore.ignores(path):
                files.append(name)
    return touched


def anchor_files(tree: WorkingTree, touched: dict[str, list[str]]) -> tuple[Change, list[str]]:
    """Prune each touched hook, then anchor its files. Returns warnings too.

    The change's notes name hooks that were skipped.
    """
    limit = AUTO_PATHS.read()
    builder = ChangeBuilder(tree.root)
    renames = Renames()
    skipped: list[str] = []
    warnings: list[str] = []
    for folder, names in sorted(touched.items()):
        steps = HookBuilder(tree)
        try:
            warnings += _prune(steps, tree, folder, renames, gets_anchors=bool(names))
            if names:
                pruned = steps.state.hook(folder)
                steps.edit(folder, *_anchoring(pruned, folder, sorted(set(names)), limit))
        except EngineError as error:
            skipped.append(str(error))
        else:
            builder.add(*steps.files())
    files = sorted({name for names in touched.values() for name in names})
    title = (
        f"Record work on {listed(files, limit=3)}" if files else "Drop references to missing files"
    )
    return builder.build(title, skipped), warnings


def _prune(
    steps: HookBuilder, tree: WorkingTree, folder: str, renames: Renames, gets_anchors: bool
) -> list[str]:
    """Add the step that drops a hook's dead anchors, and return any warnings."""
    hook = tree.hook(folder)
    operations: list[Operation] = []
    checks: list[FileCheck] = []
    warnings = []
    for stale in prunable_cues(tree, hook, renames) if hook else ():
        is_refilled = gets_anchors and stale.cue.text == generated.scoped_text(folder)
        keep_cue = is_refilled and generated.has_added_fields(stale.cue)
        if stale.doubt:
            warnings.append(f"{tree.path(folder)}: {why_kept(stale)}")
        elif keep_cue or not why_kept(stale):
            operations += stale.operations(keep_cue)
            checks += stale.checks
    steps.edit(folder, *operations, relies_on=checks)
    return warnings


def _anchoring(hook: Hook | None, folder: str, names: list[str], limit: int) -> list[Operation]:
    """The edits that add anchors to a folder's generated cue, and drop the oldest past `limit`."""
    text = generated.scoped_text(folder)
    cues = {cue.text: cue for cue in (hook.queries if hook else ()) if generated.is_generated(cue)}
    cue = cues.get(text) or cues.get(GENERATED_QUESTION)
    if cue is None:
        return [Append((QUERIES,), generated.new_cue(folder, names[-limit:]))]
    path = (QUERIES, cue.position)
    anchored = _anchors_of(cue)
    new = [name for name in names if name not in anchored.values()][-limit:]
    oldest = list(anchored)[: max(len(anchored) + len(new) - limit, 0)]
    return [
        *([Set((*path, "query"), text)] if cue.text != text else []),
        *(Remove((*path, "resources", position), keep_comments=True) for position in oldest),
        *(Append((*path, "resources"), generated.anchor(name)) for name in new),
    ]


def _anchors_of(cue: Item) -> dict[int, str]:
    """The files that a cue is anchored to, by their position among its resources."""
    names = map(generated.file_named, cue.resources)
    return {position: name for position, name in enumerate(names) if name}


def _is_untouched(cue: Item) -> bool:
    """Whether a generated cue holds nothing that a person wrote."""
    return (
        generated.has_stock_text(cue)
        and not generated.has_added_fields(cue)
        and len(_anchors_of(cue)) == len(cue.resources)
    )


def without_anchors(source: HookSource, names: Iterable[str]) -> HookSource:
    """A view of `source` in which the files `names` are not anchored. Nothing is written."""
    by_folder: dict[str, set[str]] = defaultdict(set)
    for name in names:
        by_folder[folders.parent(name)].add(name)
    texts: dict[str, str | None] = {}
    for folder, hidden in by_folder.items():
        hook = source.hook(folder)
        if hook and not hook.errors:
            with contextlib.suppress(EngineError):  # One that cannot be edited is shown whole.
                after = edited(source, folder, _unanchoring(hook, hidden))
                is_shown = after and (folder == folders.ROOT or not _holds_nothing(after))
                texts[folder] = after.text if after and is_shown else None
    return Pending(source, texts) if texts else source


def _unanchoring(hook: Hook, names: set[str]) -> list[Operation]:
    operations: list[Operation] = []
    for cue in filter(generated.is_generated, hook.queries):
        path = (QUERIES, cue.position)
        positions = [position for position, name in _anchors_of(cue).items() if name in names]
        if len(positions) == len(cue.resources) and _is_untouched(cue):
            operations.append(Remove(path))
        else:
            operations += (Remove((*path, "resources", position)) for position in positions)
    return operations


def remove_generated_cues(source: HookSource) -> Change:
    """Remove every generated cue, and each hook below the root that holds nothing else.

    The change's notes name what stays: cues that a person has edited, and broken hooks.
    """
    builder = HookBuilder(source)
    notes = []
    cue_count = 0
    for hook in source.hooks():
        name = folders.hook_name(hook.folder)
        if source.base(hook.folder) != folders.ROOT:
            continue  # A nested repository makes its own choice.
        if hook.errors:
            notes.append(f"{name} is left as it is, as it has an error; see `memhooks validate`")
            continue
        cues = list(filter(generated.is_generated, hook.queries))
        removals = [
            Remove((QUERIES, cue.position), keep_comments=True)
            for cue in cues
            if _is_untouched(cue)
        ]
        if len(removals) < len(cues):
            notes.append(f"{name}: an automatic cue is kept, as someone has edited it")
        if not removals:
            continue
        try:
            after = edited(source, hook.folder, removals)
        except EngineError as error:
            notes.append(f"{name} is left as it is: {error}")
            continue
        is_kept = after and (hook.folder == folders.ROOT or not _holds_nothing(after))
        builder.edit(hook.folder, Rewrite(after.text if after and is_kept else None))
        cue_count += len(removals)
    title = f"Remove {counted(cue_count, 'automatic cue')}"
    if deleted := sum(file.after is None for file in builder.files()):
        title += f" and {counted(deleted, 'emptied hook')}"
    return builder.build(title, notes).deleting_on_request()


def _holds_nothing(hook: Hook) -> bool:
    """Whether a hook has no cue, setting, comment or prose."""
    document = document_of(hook)
    only_header = all(key.text in ("schema", "inherits") for key in document.root.keys)
    return only_header and hook.inherits and not hook.guidance and not has_comments(document)
