"""Anchoring the files of an agent's tool call in their folders' generated cues."""

import os

from memhooks_engine.core.display import listed
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.change_builder import ChangeBuilder
from memhooks_engine.core.files.changes import Change, FileCheck
from memhooks_engine.core.frontmatter.editing.operations import Append, Operation, Remove, Set
from memhooks_engine.core.git import Renames
from memhooks_engine.core.scanning.ignore import IgnoreLookup
from memhooks_engine.core.settings import AUTO_PATHS
from memhooks_engine.hooks.edits.builder import HookBuilder
from memhooks_engine.hooks.edits.commands.upkeep import upkeep_of, why_kept
from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.reading.model import GENERATED_QUESTION, QUERIES, Hook
from memhooks_engine.hooks.reading.sources import WorkingTree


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
    limit, skipped, warnings = AUTO_PATHS.read(), [], []
    builder, renames = ChangeBuilder(tree.root), Renames()
    for folder, names in sorted(touched.items()):
        own, due = HookBuilder(tree), list[Operation]()
        checks: list[FileCheck] = []
        try:
            hook = tree.hook(folder)
            for upkeep in upkeep_of(tree, hook, renames) if hook else ():
                refilled = bool(names) and upkeep.cue.text == generated.scoped_text(folder)
                keep_cue = refilled and generated.has_added_fields(upkeep.cue)
                if upkeep.doubt:
                    warnings.append(f"{tree.path(folder)}: {why_kept(upkeep)}")
                elif keep_cue or not why_kept(upkeep):
                    due += upkeep.operations(keep_cue)
                    checks += upkeep.checks
            own.edit(folder, *due, relies_on=checks)
            if names:
                pruned = own.state.hook(folder)
                own.edit(folder, *_anchoring(pruned, folder, sorted(set(names)), limit))
        except EngineError as error:
            skipped.append(str(error))
        else:
            builder.add(*own.files())
    files = sorted({name for names in touched.values() for name in names})
    title = f"Anchor {listed(files, limit=3)}" if files else "Drop dead anchors"
    return builder.build(title, skipped), warnings


def _anchoring(hook: Hook | None, folder: str, names: list[str], limit: int) -> list[Operation]:
    text = generated.scoped_text(folder)
    cues = {cue.text: cue for cue in (hook.queries if hook else ()) if generated.is_generated(cue)}
    cue = cues.get(text) or cues.get(GENERATED_QUESTION)
    if cue is None:
        return [Append((QUERIES,), generated.new_cue(folder, names[-limit:]))]
    path, resources = (QUERIES, cue.position), cue.resources
    anchored = {n: name for n, item in enumerate(resources) if (name := generated.file_named(item))}
    new = [name for name in names if name not in anchored.values()][-limit:]
    oldest = list(anchored)[: max(len(anchored) + len(new) - limit, 0)]
    return [
        *([Set((*path, "query"), text)] if cue.text != text else []),
        *(Remove((*path, "resources", position), keep_comments=True) for position in oldest),
        *(Append((*path, "resources"), generated.anchor(name)) for name in new),
    ]
