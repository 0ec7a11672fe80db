"""The list of all that `memhooks setup` can connect, and the state of each."""

from pathlib import Path

from memhooks_engine.agents.setup import coding_agents, git, hermes
from memhooks_engine.agents.setup.targets import Status, Target
from memhooks_engine.core.config import read_config
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders

TARGETS = {target.name: target for target in (*coding_agents.TARGETS, hermes.TARGET, git.TARGET)}


def survey(root: str) -> list[tuple[Target, Status]]:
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
    loss = "nothing is anchored" if anchors_are_on else "no cue can be noted"
    return (f"the root has no {folders.HOOK}, so {loss}; `memhooks init` creates it",)


def _status(target: Target, root: str) -> Status:
    try:
        return target.status(root)
    except EngineError as error:
        return Status("incomplete", (str(error),))
