"""Anchoring the files of an agent's tool call in their folders' generated cues."""

import os

from memhooks_engine.edits.builder import ChangeBuilder
from memhooks_engine.edits.upkeep import upkeep_of, why_kept
from memhooks_engine.errors import EngineError
from memhooks_engine.frontmatter.operations import Append, Operation, Remove, Set
from memhooks_engine.hooks import generated
from memhooks_engine.hooks.model import GENERATED_QUESTION, QUERIES, Hook
from memhooks_engine.hooks.sources import Pending, WorkingTree
from memhooks_engine.settings import AUTO_PATHS
from memhooks_engine.storage import folders
from memhooks_engine.storage.changes import Change
from memhooks_engine.storage.git import Renames
from memhooks_engine.storage.ignore import IgnoreLookup


def touched_files(tree: WorkingTree, names: list[str]) -> dict[str, list[str]]:
    """For each folder that was touched, the files in it to anchor."""
    touched: dict[str, list[str]] = {}
    ignore = IgnoreLookup(tree.root, tree.tracked)
    for name in names:
        folder, path = folders.parent(name), folders.absolute(tree.root, name)
        if tree.base(folder) == folders.ROOT:
            files = touched.setdefault(folder, [])
            if os.path.isfile(path) and not ignore.ignores(path):
                files.append(name)
    return touched


def anchor_files(tree: WorkingTree, touched: dict[str, list[str]]) -> tuple[Change, list[str]]:
    """Prune each touched hook, then anchor its files. Returns warnings too.

    The change's notes name hooks that were skipped.
    """
    limit, files, skipped, warnings = AUTO_PATHS.read(), [], [], []
    renames = Renames()
    for folder, names in sorted(touched.items()):
        try:
            hook, pruning = tree.hook(folder), ChangeBuilder(tree)
            for upkeep in upkeep_of(tree, hook, renames) if hook else ():
                refilled = bool(names) and upkeep.cue.text == generated.scoped_text(folder)
                keep_cue = refilled and generated.has_added_fields(upkeep.cue)
                if upkeep.doubt:
                    warnings.append(f"{tree.path(folder)}: {why_kept(upkeep)}")
                elif keep_cue or not why_kept(upkeep):
                    pruning.edit(folder, *upkeep.operations(keep_cue))
            steps = pruning.build("")
            pruned = Pending.after(tree, steps)
            operations = _anchoring(pruned.hook(folder), folder, sorted(set(names)), limit)
            anchoring = ChangeBuilder(pruned).edit(folder, *operations) if names else None
            both = steps.files + (anchoring.build("").files if anchoring else ())
        except EngineError as error:
            skipped.append(str(error))
            continue
        if both and both[0].before != both[-1].after:
            files.append(both[-1]._replace(before=both[0].before))
    return Change(tree.root, "Anchor files", tuple(files), tuple(skipped)), warnings


def _anchoring(hook: Hook | None, folder: str, names: list[str], limit: int) -> list[Operation]:
    text = generated.scoped_text(folder)
    cues = {cue.text: cue for cue in (hook.queries if hook else ()) if generated.is_generated(cue)}
    cue = cues.get(text) or cues.get(GENERATED_QUESTION)
    if cue is None:
        return [Append((QUERIES,), generated.new_cue(folder, names[-limit:]))]
    path, resources = (QUERIES, cue.position), cue.field("resources", [])
    anchored = {n: name for n, item in enumerate(resources) if (name := generated.file_named(item))}
    new = [name for name in names if name not in anchored.values()][-limit:]
    oldest = list(anchored)[: max(len(anchored) + len(new) - limit, 0)]
    return [
        *([Set((*path, "query"), text)] if cue.text != text else []),
        *(Remove((*path, "resources", position), keep_comments=True) for position in oldest),
        *(Append((*path, "resources"), generated.anchor(name)) for name in new),
    ]
