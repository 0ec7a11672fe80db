"""What every command shares: output, and failing without a traceback."""

import contextlib
import io
import os
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from memhooks_engine.core.diffing import reveal_invisible_changes
from memhooks_engine.core.display import UNSAFE_IN_TEXT, printable, stand_in, to_json
from memhooks_engine.core.errors import EngineError, Interrupted, reason

if TYPE_CHECKING:
    from memhooks_engine.api import Result


class UsageError(EngineError):
    """Bad arguments or input: exit status 2."""


def report(result: "Result") -> int:
    """Tell of what went wrong around a write, and return the exit status."""
    complain(*(f"warning: {text}" for text in result.warnings))
    complain(*(f"error: skipped {text}" for text in result.skipped))
    return 1 if result.skipped else 0


def run_command(command: Callable[[], int]) -> int:
    """Run a command, turn its expected failures into messages, and return the exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Line ends are written as they are: Windows would add a second CR to a diff's CRLF.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        status = command()
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141  # as if by SIGPIPE
    except Interrupted as interrupt:
        with contextlib.suppress(OSError):  # After SIGHUP there may be no terminal.
            complain(f"error: {interrupt}")
        return 128 + interrupt.signal
    except KeyboardInterrupt:
        return 130
    except EngineError as error:
        complain(f"error: {error}")
        return 2 if isinstance(error, UsageError) else 1
    except OSError as error:
        complain(f"error: {error.filename or 'input or output'}: {reason(error)}")
        return 1
    return status


def say(*lines: str) -> None:
    """Print lines on standard output, with control characters made visible."""
    sys.stdout.write("".join(printable(line) + "\n" for line in lines))


def complain(*lines: str) -> None:
    """Print lines on standard error, with control characters escaped."""
    sys.stderr.write("".join(printable(line) + "\n" for line in lines))


def say_json(value: object, indent: int | None = 2) -> None:
    sys.stdout.write(to_json(value, indent) + "\n")


def say_diff(lines: Iterable[str], indent: str = "") -> None:
    """Print a diff safely. Tabs and CRLF stay, so that it can be applied from a pipe."""
    if sys.stdout.isatty():
        lines = reveal_invisible_changes(lines)
    for line in lines:
        content = line.removesuffix("\n").removesuffix("\r")
        safe = UNSAFE_IN_TEXT.sub(lambda found: stand_in(found[0]), content)
        sys.stdout.write(indent + safe + line[len(content) :])
