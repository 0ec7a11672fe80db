"""The argument parser, and the options that several commands have."""

import argparse
import difflib
import sys
from collections.abc import Collection
from typing import NoReturn

from memhooks_engine.agents.contracts import CONTRACTS
from memhooks_engine.cli.runtime import UsageError
from memhooks_engine.core.settings import turn_cache_off


class Parser(argparse.ArgumentParser):
    """A parser that raises UsageError, and gives every command `--no-cache`."""

    def add_no_cache(self) -> None:
        self.add_argument("--no-cache", action="store_true", help="neither read nor fill the cache")

    def parse(self, arguments: list[str]) -> argparse.Namespace:
        self.add_no_cache()
        parsed, rest = self.parse_known_args(arguments)
        if rest:  # Only the first honours `--`, and only the second lets paths follow the options.
            parse = self.parse_args if "--" in arguments else self.parse_intermixed_args
            parsed = parse(arguments)
        if parsed.no_cache:
            turn_cache_off()
        return parsed

    def end_without_command(self, arguments: list[str], commands: Collection[str]) -> NoReturn:
        """Answer arguments that name no command: with the help, the version or an error."""
        if not arguments:
            self.print_help(sys.stderr)
            self.exit(2)
        if arguments[0].startswith("-"):
            self.parse_args(arguments)  # `--help` and `--version` end the program here.
        message = f"there is no command `{arguments[0]}`"
        for nearest in difflib.get_close_matches(arguments[0], commands, n=1):
            message += f"; did you mean `{nearest}`?"
        self.error(message)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see `{self.prog} --help`)")


def add_path(parser: argparse.ArgumentParser, summary: str = "a path in the repository") -> None:
    parser.add_argument("path", nargs="?", default=".", metavar="PATH", help=summary)


def add_agent(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--agent", choices=CONTRACTS, help="use this agent's size limit for plans")


def add_cwd(parser: argparse.ArgumentParser, summary: str = "a folder in the repository") -> None:
    parser.add_argument("--cwd", default=".", metavar="FOLDER", help=summary)


def add_format(parser: argparse.ArgumentParser, *more: str) -> None:
    """Add `--format`, which takes `human`, `json` and any `more`."""
    choices = ["human", "json", *more]
    parser.add_argument("--format", choices=choices, default="human", help="default: human")


def add_dry_run(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--dry-run", action="store_true", help="say what would change; write nothing"
    )
