"""All the diagnostics of a file, a subtree or a repository."""

import os
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from memhooks_engine.core import git
from memhooks_engine.core.cache.per_file import Cache
from memhooks_engine.core.diagnostics import Diagnostic
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import Unreadable
from memhooks_engine.core.files.roots import MissingPath, locate
from memhooks_engine.core.parallel import parallel_map
from memhooks_engine.hooks.reading.diagnostics import diagnostic
from memhooks_engine.hooks.reading.pitfalls import misnamed_hook
from memhooks_engine.hooks.reading.reader import load_hook, read_hook, unreadable_hook
from memhooks_engine.hooks.reading.sources import WorkingTree

_STAGE_AGAIN = "the file on disk no longer has this; stage it again with `git add`"


class ValidationReport(NamedTuple):
    """The diagnostics of a run, and how many hooks it `checked`."""

    root: str
    checked: int
    diagnostics: list[Diagnostic]
    warnings: tuple[str, ...] = ()


def validate(path: str, whole_root: bool = False) -> ValidationReport:
    """Check the hook at `path`, all hooks below that folder, or all hooks of its root."""
    try:
        location = locate(path)
    except MissingPath as error:
        return ValidationReport(os.getcwd(), 0, [missing_path(error)])
    if not whole_root and not os.path.isdir(location.target):
        report = validate_files(location.root, [location.target])
        report.diagnostics.extend(filter(None, [misnamed_hook(location.target)]))
        return report
    tree = WorkingTree(location)
    report = _validate_below(tree, folders.ROOT if whole_root else location.folder)
    report.diagnostics.extend([*tree.unscanned.values(), *tree.misnamed.values()])
    if not report.checked and not tree.unscanned:
        report.diagnostics.append(diagnostic("MH013", "no MEMHOOKS.md was found here", path))
    return report._replace(warnings=tree.tracked.warnings)


def _validate_below(tree: WorkingTree, top: str) -> ValidationReport:
    """Only the diagnostics are cached, which load several times faster than whole hooks."""
    paths = (tree.path(visit.folder) for visit in tree.visits(top) if visit.has_shared_hook)
    by_hook = Cache(tree.root, _check, tree.root, is_valid=_comes_from_the_text).map(paths)
    return ValidationReport(tree.root, len(by_hook), list(chain.from_iterable(by_hook)))


def _comes_from_the_text(diagnostics: Sequence[Diagnostic]) -> bool:
    """Whether to cache these. An unreadable file may be readable next time, with the same stamp."""
    return not diagnostics or diagnostics[0].line is not None or diagnostics[0].code != "MH000"


def _check(path: str, root: str) -> Sequence[Diagnostic]:
    hook = load_hook(root, folders.ROOT, path)
    return hook.diagnostics if hook else ()


def validate_changed(path: str, whole_root: bool = False) -> ValidationReport:
    """Check only the hooks that Git sees as modified, staged or new, on disk and as staged."""
    location = locate(path)
    top = location.root if whole_root else folders.absolute(location.root, location.folder)
    candidates = git.changes(top, ":(glob,icase)**/*hook*")
    changed = [file for file in candidates if os.path.basename(file.path) == folders.HOOK]
    found = validate_files(location.root, (f.path for f in changed if f.on_disk)).diagnostics
    found += filter(None, (misnamed_hook(file.path) for file in candidates))
    known = {(item.path, item.code, item.message) for item in found}
    for path, _, staged in changed:
        if staged is not None:
            found += (
                item._replace(message=f"in the staged copy: {item.message}", help=_STAGE_AGAIN)
                for item in _diagnostics_of(path, staged)
                if (item.path, item.code, item.message) not in known
            )
    return ValidationReport(location.root, len(changed), found)


def _diagnostics_of(path: str, text: str | Unreadable) -> Sequence[Diagnostic]:
    if isinstance(text, Unreadable):
        return unreadable_hook(folders.ROOT, path, text).diagnostics
    return read_hook(folders.ROOT, path, text).diagnostics


def validate_files(root: str, paths: Iterable[str]) -> ValidationReport:
    """Check the hooks at these paths, without the cache."""
    by_hook = list(parallel_map(lambda path: _check(path, root), paths))
    return ValidationReport(root, len(by_hook), list(chain.from_iterable(by_hook)))


def missing_path(error: MissingPath) -> Diagnostic:
    """The diagnostic for a path that names nothing."""
    return diagnostic("MH024", error.message, error.path)
