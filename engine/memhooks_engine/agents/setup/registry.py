"""A repository's set-up as a whole: what can be connected, its state, and cleaning up after it."""

import contextlib
from functools import partial
from pathlib import Path

from memhooks_engine.agents.setup import coding_agents, git, hermes
from memhooks_engine.agents.setup.targets import Setup, SetupStatus, SetupStep, SetupTarget
from memhooks_engine.core.config import read_config
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.writing.locks import lock_name, locked
from memhooks_engine.hooks.edits.commands.anchors import remove_generated_cues
from memhooks_engine.hooks.reading.sources import HookSource

TARGETS = {target.name: target for target in (*coding_agents.TARGETS, hermes.TARGET, git.TARGET)}


def survey(root: str) -> list[tuple[SetupTarget, SetupStatus]]:
    """Every target with its status. Settings that cannot be read are a problem, not an error."""
    return [(target, _status(target, root)) for target in TARGETS.values()]


def connected_agents(root: str) -> list[str]:
    """The titles of the agents that are fully set up."""
    agents = (target for target in TARGETS.values() if target is not git.TARGET)
    return [agent.title for agent in agents if _status(agent, root).state == "connected"]


def root_problems(root: str) -> tuple[str, ...]:
    """What is wrong with the repository itself, whichever agent is connected."""
    try:
        anchors_are_on = read_config(root).anchors.mode != "off"
    except EngineError as error:
        return (str(error),)
    if Path(root, folders.HOOK).exists():
        return ()
    loss = "no automatic cue is written" if anchors_are_on else "no cue can be noted"
    return (f"the root has no {folders.HOOK}, so {loss}; `memhooks init` creates it",)


def _status(target: SetupTarget, root: str) -> SetupStatus:
    try:
        return target.status(root)
    except EngineError as error:
        return SetupStatus("incomplete", (str(error),))


def prepare_cleanup(source: HookSource) -> Setup:
    """Prepare to remove every automatic cue, the hooks that hold nothing else, and their locks."""
    change = remove_generated_cues(source)
    if change.files and read_config(source.root).anchors.mode != "off":
        warning = f"agents' edits will add new ones, until `[anchors]` in {folders.SETTINGS} is off"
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
