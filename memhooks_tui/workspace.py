"""What previews and editors need of the files behind a screen, be they hooks or memories."""

from collections.abc import Iterable
from typing import Any, Protocol

from memhooks_engine.storage.changes import Change
from memhooks_tui.widgets.rows import Row


class Workspace(Protocol):
    """None of the methods is for the interface's thread."""

    @property
    def read_only(self) -> bool: ...

    def snapshot(self) -> Any:
        """The state that an intent is prepared on."""

    def consequences(self, state: Any, change: Change) -> list[Row]:
        """What `change` does, beyond its diff."""

    def refresh(self, names: Iterable[str]) -> None: ...
