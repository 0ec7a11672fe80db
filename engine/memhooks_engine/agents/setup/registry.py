"""Every target, and the state of them all."""

import os

from memhooks_engine.agents.setup import coding_agents, git, hermes
from memhooks_engine.agents.setup.targets import Status, Target
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders

TARGETS = {target.name: target for target in (*coding_agents.TARGETS, hermes.TARGET, git.TARGET)}


def survey(root: str) -> list[tuple[Target, Status]]:
    return [(target, _status(target, root)) for target in TARGETS.values()]


def root_problems(root: str) -> tuple[str, ...]:
    if os.path.lexists(os.path.join(root, folders.HOOK)):
        return ()
    return (f"the root has no {folders.HOOK}, so nothing is anchored; `memhooks init` creates it",)


def _status(target: Target, root: str) -> Status:
    try:
        return target.status(root)
    except EngineError as error:
        return Status("incomplete", (str(error),))
