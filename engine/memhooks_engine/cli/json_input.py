"""JSON from arguments and from standard input."""

from __future__ import annotations

import json
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from memhooks_engine.core.values import Value

MAX_EVENT_BYTES = 256 * 1024 * 1024


def parse_json(text: str, what: str) -> Value:
    """Parse an argument. `what` names it in the UsageError for bad JSON."""
    try:
        value: Value = json.loads(text, parse_constant=_refuse, parse_int=_integer)
    except RecursionError:
        raise _failure(f"{what} is nested too deeply") from None
    except ValueError as error:
        raise _failure(f"{what} is not valid JSON: {error}") from None
    return value


def read_event() -> Value:
    """Read an agent's event from standard input.

    Only what is not JSON is a usage error, since agents take exit status 2 as an order to block.
    """
    data = sys.stdin.buffer.read(MAX_EVENT_BYTES + 1)
    if len(data) > MAX_EVENT_BYTES:
        while sys.stdin.buffer.read(1 << 20):  # The agent must not meet a closed pipe.
            pass
        limit = f"the limit of {MAX_EVENT_BYTES >> 20} MiB"
        raise _failure(f"the event is larger than {limit}", of_usage=False)
    try:
        event: Value = json.loads(data, parse_int=_integer)  # Agents in Python can send NaN.
    except RecursionError:
        raise _failure("the event is nested too deeply", of_usage=False) from None
    except ValueError as error:
        raise _failure(f"the event is not valid JSON: {error}") from None
    return event


def _failure(message: str, of_usage: bool = True) -> Exception:
    """Every tool call of an agent reads an event, so only a bad one pays for these imports."""
    from memhooks_engine.cli.runtime import UsageError
    from memhooks_engine.core.errors import EngineError

    return (UsageError if of_usage else EngineError)(message)


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a number")


def _integer(digits: str) -> float:
    """The reference command cannot read an integer wider than 64 bits back from a hook."""
    number = int(digits) if len(digits) <= 20 else None
    return number if number is not None and -(2**63) <= number < 2**64 else float(digits)
