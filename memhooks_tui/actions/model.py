"""Actions, and the tables that give them to screens."""

from typing import NamedTuple

from memhooks_engine.core.errors import Remedy

MAIN = "hooks.screens.main.MainScreen"
MEMORIES = "memories.screen.MemoriesScreen"


class Action(NamedTuple):
    id: str  # its name in keys.toml, for good
    key: str
    label: str
    help: str
    flow: str  # a function or method of this package that takes the screen; imported on first use
    writes: bool = False  # it has no use in read-only mode
    in_footer: bool = False
    remedy: Remedy | None = None  # failures with this remedy name its key


class Table(NamedTuple):
    """A screen or dialog has the actions of every table that names it."""

    screens: tuple[str, ...]  # classes of this package
    groups: dict[str, list[Action]]  # by their heading in help
    rank: int = 50  # lower ones come first
    opened_from: str = ""  # for a dialog: the screen whose help lists these too
