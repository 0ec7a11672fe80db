"""Failures that a person is expected to read."""

from typing import Literal

# What a person can do about a failure. Messages name no keys: an interface adds its own.
Remedy = Literal["connect", "migrate", "open", "rescan", "resolve"]

NOTHING_WRITTEN = "; nothing was written"


class EngineError(Exception):
    """An expected failure. Its message is complete, and is shown without a traceback."""

    def __init__(self, *message: object, remedy: Remedy | None = None) -> None:
        super().__init__(*message)
        self.remedy = remedy

    def __reduce__(self) -> tuple[object, ...]:
        """It may come from a worker, and a subclass's `__init__` does not take its `args`."""
        return _rebuilt, (type(self), self.args), vars(self)


def _rebuilt(kind: type[EngineError], message: tuple[object, ...]) -> EngineError:
    return kind.__new__(kind, *message)


class EditError(EngineError):
    """An edit that cannot be made exactly. The file is left alone."""


class FileError(EngineError):
    """One file stood in the way of a change."""

    def __init__(self, name: str, problem: str) -> None:
        super().__init__(problem + NOTHING_WRITTEN)
        self.name = name


class Conflict(FileError):
    """A file no longer holds what a change was prepared on. Nothing was written."""


class PartlyWritten(EngineError):
    """A change failed, and some of its files could not be put back."""


class Interrupted(KeyboardInterrupt):
    """A signal that had to wait for a write. The message says what became of the files."""

    def __init__(self, signal: int, outcome: str) -> None:
        super().__init__(outcome)
        self.signal = signal


def reason(error: OSError) -> str:
    """The cause of `error` without the number and path that `str` adds."""
    return (error.strerror or str(error)).lower()
