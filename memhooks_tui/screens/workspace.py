"""What previews and editors need of the files behind a screen, be they hooks or memories."""

from collections.abc import Iterable, Iterator
from typing import Protocol, TypeVar

from memhooks_engine.core.files.changes import Change
from memhooks_tui.widgets.rows import Row

State = TypeVar("State")


class Workspace(Protocol[State]):
    """None of the methods is for the interface's thread."""

    @property
    def read_only(self) -> bool: ...

    def snapshot(self) -> State:
        """The state that an intent is prepared on."""

    def consequences(self, state: State, change: Change) -> Iterator[list[Row]]:
        """What `change` does, beyond its diff. The first is quick; each replaces the last."""

    def refresh(self, names: Iterable[str]) -> None: ...
