"""What can be set up: each target reports its state and prepares its own change."""

import os
import shutil
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.writing import writer

STATE_WORDS = {
    "connected": ("✔", "connected"),
    "incomplete": ("✖", "needs attention"),
    "absent": ("·", "not set up"),
}


class SetupStatus(NamedTuple):
    """How far a target is set up."""

    state: Literal["connected", "incomplete", "absent"]
    problems: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()  # where it may not work, although it is set up

    @classmethod
    def present(cls, problems: Iterable[str], warnings: Iterable[str] = ()) -> "SetupStatus":
        """The status of a target that is set up, well or badly."""
        found = tuple(dict.fromkeys(problems))
        return cls("incomplete" if found else "connected", found, tuple(warnings))


class SetupStep(NamedTuple):
    """Work that is no change of a file's text. It is shown in the preview, and run last."""

    description: str
    run: Callable[[], None]


class Setup(NamedTuple):
    """All that setting up one target would do."""

    change: Change
    steps: tuple[SetupStep, ...] = ()
    advice: tuple[str, ...] = ()  # what is left to the person
    lines: str = ""  # for a file outside the repository, which the person edits
    offer: str = ""  # what more could be set up, if the person asks for it
    purposes: Mapping[str, str] = {}  # what the changed files are for, by their names

    @property
    def is_empty(self) -> bool:
        return not self.change.files and not self.steps

    @property
    def changes_hooks(self) -> bool:
        return any(Path(file.name).name == folders.HOOK for file in self.change.files)

    def commit(self, cancelled: Callable[[], bool] | None = None) -> None:
        writer.commit(self.change, "person", cancelled=cancelled)
        for step in self.steps:
            step.run()


class SetupTarget(NamedTuple):
    """Something that `memhooks setup` connects: a coding agent, or Git."""

    name: str
    title: str
    file: str
    status: Callable[[str], SetupStatus]  # each takes the root
    prepare: Callable[[str], Setup]
    prepare_allowing_notes: Callable[[str], Setup] | None = None  # if it has a rule for that


def missing_programs(programs: Iterable[str], search_path: str | None = None) -> list[str]:
    """A problem for each program that cannot be run, with `search_path` or else our own PATH."""
    problems = []
    for program in programs:
        if shutil.which(program, path=search_path):
            continue
        if "/" in program:
            problems.append(f"`{program}` cannot be run")
        elif search_path is None:
            problems.append(f"`{program}` is not on PATH")
        else:
            problems.append(f"`{program}` is not on the PATH that the agent's settings give it")
    return problems


def only_in_virtual_environment(programs: Iterable[str]) -> list[str]:
    """A warning for each program that is on PATH only while a virtual environment is active."""
    lasting = [
        folder for folder in os.get_exec_path() if not (Path(folder).parent / "pyvenv.cfg").exists()
    ]
    return [
        f"`{program}` is on PATH only in a virtual environment, so an agent that is started "
        "outside it gets no cues; install it with `pipx` or `uv tool`"
        for program in programs
        if shutil.which(program) and not shutil.which(program, path=os.pathsep.join(lasting))
    ]
