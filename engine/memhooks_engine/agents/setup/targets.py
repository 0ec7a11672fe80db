"""What can be set up: each target reports its state and prepares its own change."""

import shutil
from collections.abc import Callable
from typing import Literal, NamedTuple

from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.writing import writer

STATE_WORDS = {
    "connected": ("✔", "connected"),
    "incomplete": ("✖", "needs attention"),
    "absent": ("·", "not set up"),
}


class Status(NamedTuple):
    state: Literal["connected", "incomplete", "absent"]
    problems: tuple[str, ...] = ()


class Step(NamedTuple):
    """What the writer cannot do. It is shown in the preview and run after the write."""

    description: str
    run: Callable[[], None]


class Setup(NamedTuple):
    change: Change
    steps: tuple[Step, ...] = ()
    advice: tuple[str, ...] = ()  # what is left to the person
    lines: str = ""  # for a file outside the repository, which the person edits

    @property
    def is_empty(self) -> bool:
        return not self.change.files and not self.steps

    def commit(self, cancelled: Callable[[], bool] | None = None) -> None:
        writer.commit(self.change, "person", cancelled=cancelled)
        for step in self.steps:
            step.run()


class Target(NamedTuple):
    name: str
    title: str
    file: str
    status: Callable[[str], Status]  # both take the root
    prepare: Callable[[str], Setup]


def missing_program(program: str = "memhooks") -> tuple[str, ...]:
    """The problem, if there is one."""
    if shutil.which(program):
        return ()
    return (f"`{program}` {'cannot be run' if '/' in program else 'is not on PATH'}",)
