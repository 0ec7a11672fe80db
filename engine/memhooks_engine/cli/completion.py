"""`memhooks completion`: print the script with which a shell completes commands and options."""

import sys
from argparse import Action, ArgumentParser, Namespace
from typing import Any

import shtab

from memhooks_engine.cli.main import COMMANDS, overview
from memhooks_engine.cli.options import Parser

# The arguments that take a path, by their names in the parsed options.
_PATHS = ("path", "paths", "file", "cwd", "to", "memories")


class _CompletingParser(Parser):
    """A parser that tells shtab which of its arguments are completed with file names."""

    def add_argument(self, *names: str, **details: Any) -> Action:
        action = super().add_argument(*names, **details)
        if action.dest in _PATHS:
            vars(action)["complete"] = shtab.FILE
        return action


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=["bash", "zsh"], help="the shell that you use")
    parser.epilog = (
        'For bash, add eval "$(memhooks completion bash)" to ~/.bashrc. For zsh, save the script '
        "as _memhooks in a folder of $fpath."
    )


def run(arguments: Namespace) -> int:
    parser, subparsers = overview(_CompletingParser)
    for name, subparser in subparsers.items():
        COMMANDS[name].add_arguments(subparser)
        subparser.add_no_cache()
    sys.stdout.write(shtab.complete(parser, arguments.shell) + "\n")
    return 0
