"""Taking out of a repository all that anchoring put there: generated cues, hooks and locks."""

import contextlib
from functools import partial
from pathlib import Path

from memhooks_engine.agents.setup.targets import Setup, SetupStep
from memhooks_engine.core.config import read_config
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.writing.locks import lock_name, locked
from memhooks_engine.hooks.edits.commands.anchors import remove_generated_cues
from memhooks_engine.hooks.reading.sources import HookSource


def prepare_cleanup(source: HookSource) -> Setup:
    """The change that removes the generated cues, and the step that follows it."""
    change = remove_generated_cues(source)
    if change.files and read_config(source.root).anchors.mode != "off":
        warning = f"`[anchors]` in {folders.SETTINGS} is on, so agents' edits will add new ones"
        change = change._replace(notes=(*change.notes, warning))
    deleted = [file.name for file in change.files if file.after is None]
    if not deleted:
        return Setup(change)
    delete_locks = partial(_delete_locks, source.root, deleted)
    return Setup(change, (SetupStep("delete the lock files of the deleted hooks", delete_locks),))


def _delete_locks(root: str, hooks: list[str]) -> None:
    """Build tools trip over a lock file as they do over a hook. One that is in use stays."""
    for hook in hooks:
        lock = lock_name(hook)
        with contextlib.suppress(OSError, EngineError), locked(root, [lock], timeout=0):
            if not Path(root, hook).exists():
                Path(root, lock).unlink()
