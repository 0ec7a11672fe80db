"""What previews and editors need of the files behind a screen, be they hooks or memories."""

from collections.abc import Iterable, Iterator
from typing import Protocol, TypeVar

from memhooks_engine.core.files.changes import Change
from memhooks_tui.widgets.rows import Row

State = TypeVar("State")


class Workspace(Protocol[State]):
    """The hooks or memories behind a screen. No method is for the interface's thread."""

    @property
    def read_only(self) -> bool: ...

    def snapshot(self) -> State:
        """The state that an intent is prepared on."""

    def consequences(self, state: State, change: Change) -> Iterator[list[Row]]:
        """What `change` does, beyond its diff. The first is quick; each replaces the last."""

    def refresh(self, names: Iterable[str]) -> None:
        """Read these files again, after a write."""
