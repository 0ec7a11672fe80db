"""The checkouts that an agent works in. All worktrees of a repository count as that repository."""

import contextlib
import os
import unicodedata
from pathlib import Path

from memhooks_engine.agents import state_files
from memhooks_engine.agents.record import MAX_FOLDERS, record_path
from memhooks_engine.agents.state_files import digest
from memhooks_engine.core import git
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.roots import git_root, locate
from memhooks_engine.hooks.reading.sources import HookSource, WorkingTree

_ANCHORS = "anchors"  # in place of an agent's name, so that subagents share this record

# What Git keeps in its folder during a merge, rebase, cherry-pick, revert or bisect. A picked
# commit's own marker is no file in every reference format, but its prepared message is.
_OPERATION_MARKERS = (
    "MERGE_HEAD",
    "MERGE_MSG",
    "CHERRY_PICK_HEAD",
    "REVERT_HEAD",
    "BISECT_START",
    "rebase-merge",
    "rebase-apply",
    "sequencer",
)


class Checkout:
    """One root's hooks as a conversation gets them: without the anchors of its own edits."""

    def __init__(self, root: str, session: str) -> None:
        self.root = root
        self.repository = repository_id(root)
        self.hooks: HookSource = WorkingTree(locate(root))
        own_anchors = state_files.read(record_path(_ANCHORS, session))
        if own_anchors:
            # This loads the editor, which a conversation without anchors need not wait for.
            from memhooks_engine.hooks.edits.commands.anchors import without_anchors

            names = (folders.relative(root, file) for file in own_anchors)
            self.hooks = without_anchors(self.hooks, filter(None, names))

    def hook_id(self, folder: str) -> str:
        """What names a folder's hook in a record, the same in every worktree."""
        return digest(self.repository, folder)


def note_own_anchors(session: str, files: list[str]) -> None:
    """Remember the files that a conversation has had anchored."""
    path = record_path(_ANCHORS, session)
    if path and not set(files) <= state_files.read(path).keys():
        with contextlib.suppress(OSError), state_files.locked():  # A sandbox may forbid it.
            anchored = state_files.read(path) | dict.fromkeys(files)
            state_files.write(path, state_files.newest(anchored, MAX_FOLDERS))


def repository_id(root: str) -> str:
    """A name that the same root has in every worktree of its repository."""
    if top := git_root(root):
        with contextlib.suppress(OSError, EngineError):
            shared = os.path.realpath(git.shared_folder(top))
            return digest(spelled_as_on_disk(shared), os.path.relpath(root, top))
    return digest(root)


def git_is_mid_operation(root: str) -> bool:
    """Whether a merge, rebase or the like is under way, which a changed hook would obstruct."""
    top = git_root(root)
    if top is None:
        return False
    git_folder = Path(git.git_folder(top))
    return any((git_folder / marker).exists() for marker in _OPERATION_MARKERS)


def spelled_as_on_disk(path: str) -> str:
    """An absolute path with each name as its folder lists it.

    On macOS, `Backend` opens `backend`, and a composed `é` opens a decomposed one.
    """
    spelled = Path(Path(path).anchor)
    for name in Path(path).parts[1:]:
        with contextlib.suppress(OSError):  # A folder may be entered without being listed.
            listed = os.listdir(spelled)
            if name not in listed and os.path.lexists(spelled / name):
                name = next((each for each in listed if _folded(each) == _folded(name)), name)
        spelled /= name
    return str(spelled)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()
