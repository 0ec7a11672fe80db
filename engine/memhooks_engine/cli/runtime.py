"""What every command shares: argument errors, output, and failing without a traceback."""

import argparse
import contextlib
import gc
import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NoReturn, TypeVar

from memhooks_engine.api import Result
from memhooks_engine.contracts import CONTRACTS
from memhooks_engine.display import UNSAFE_IN_TEXT, printable, stand_in, to_json
from memhooks_engine.errors import EngineError, Interrupted, reason
from memhooks_engine.storage import cache_switch

Item = TypeVar("Item")


class UsageError(EngineError):
    """Bad arguments or input: exit status 2."""


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, **options: Any) -> None:
        # Each argument makes a formatter, and asking for the terminal's width imports `shutil`.
        super().__init__(prog, formatter_class=partial(argparse.HelpFormatter, width=78), **options)

    def format_help(self) -> str:
        self.formatter_class = argparse.HelpFormatter
        return super().format_help()

    def parse(self, arguments: list[str]) -> argparse.Namespace:
        # Only the first honours `--`, and only the second lets a path follow the options.
        parse = self.parse_args if "--" in arguments else self.parse_intermixed_args
        self.add_argument("--no-cache", action="store_true", help="neither read nor fill the cache")
        if (parsed := parse(arguments)).no_cache:
            cache_switch.turn_off()
        return parsed

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see `{self.prog} --help`)")


def add_path(parser: argparse.ArgumentParser, summary: str = "a path in the repository") -> None:
    parser.add_argument("path", nargs="?", default=".", metavar="PATH", help=summary)


def add_agent(
    parser: argparse.ArgumentParser, summary: str = "measure plans as this agent gets them"
) -> None:
    parser.add_argument("--agent", choices=CONTRACTS, help=summary)


def add_dry_run(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--dry-run", action="store_true", help="say what would change; write nothing"
    )


def report(result: Result) -> int:
    """Tell of what went wrong around a write, and return the exit status."""
    complain(*(f"warning: {text}" for text in result.warnings))
    complain(*(f"error: skipped {text}" for text in result.skipped))
    return 1 if result.skipped else 0


def run_command(command: Callable[[], int]) -> int:
    # A command frees its memory by ending; collecting cycles would cost a third of a large scan.
    gc.disable()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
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
    gc.freeze()  # Python would search it all for cycles as it exits.
    return status


def with_progress(items: Iterable[Item], total: int, verb: str) -> Iterator[Item]:
    """Count them on standard error, if that is a terminal."""
    shown = sys.stderr.isatty() and total > 200
    for done, item in enumerate(items):
        if shown and done % 100 == 0:
            print(f"\r{verb} {done:,} of {total:,}", end="", file=sys.stderr, flush=True)
        yield item
    if shown:
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def say(*lines: str) -> None:
    sys.stdout.write("".join(printable(line) + "\n" for line in lines))


def complain(*lines: str) -> None:
    sys.stderr.write("".join(printable(line) + "\n" for line in lines))


def say_json(value: object, indent: int | None = 2) -> None:
    sys.stdout.write(to_json(value, indent) + "\n")


def say_diff(lines: Iterable[str]) -> None:
    """Tabs and CRLF stay, so that the diff of an ordinary file can be applied."""
    for line in lines:
        content = line.removesuffix("\n").removesuffix("\r")
        safe = UNSAFE_IN_TEXT.sub(lambda found: stand_in(found[0]), content)
        sys.stdout.write(safe + line[len(content) :])
