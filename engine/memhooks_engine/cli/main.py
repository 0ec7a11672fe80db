"""The `memhooks` command. Each subcommand's module is imported only when it runs."""

import importlib
import sys

from memhooks_engine.cli.runtime import Parser, complain, run_command, say
from memhooks_engine.version import __version__

COMMANDS = {
    "validate": "check a hook, a subtree or the whole repository",
    "explain": "show the plan that a path inherits",
    "cues": "list every cue, with who added it and when",
    "diff": "compare plans with a Git revision",
    "context": "answer an agent runtime's event with the bounded plan",
    "init": "create the hook at the root",
    "setup": "connect a coding agent or Git, or show what is connected",
    "note": "add a cue to the nearest hook, or enrich it",
    "remove": "delete a cue from the nearest hook",
    "event": "anchor the files of an agent's tool call",
    "prune": "drop dead anchors and emptied generated cues",
    "edit": "reword a cue or change its fields",
    "move": "move or copy a cue to another hook",
    "audit": "find bloat, and fix what is safe to fix",
    "rule": "explain a diagnostic or audit code",
    "migrate": "bring legacy hooks to memhooks/v2",
    "history": "list the changes that can be undone",
    "undo": "take back the last change",
}


def main() -> int:
    arguments = sys.argv[1:]
    return run_command(
        lambda: (_fail_open if arguments[:1] == ["context"] else dispatch)(arguments)
    )


def _fail_open(arguments: list[str]) -> int:
    """An agent runtime must always get an answer: exit status 2 would block its prompt."""
    try:
        return dispatch(arguments)
    except BrokenPipeError:
        return 0
    except Exception as error:
        complain(f"memhooks context: {error}")
        say("{}")
        return 0


def dispatch(arguments: list[str]) -> int:
    if arguments[:1] == ["help"]:
        arguments = [*arguments[1:2], "--help"]
    if not arguments or arguments[0] not in COMMANDS:
        _overview().parse_args(arguments)
    name = arguments[0]
    module = importlib.import_module(f"memhooks_engine.cli.{name}")
    parser = Parser(f"memhooks {name}", description=COMMANDS[name], allow_abbrev=False)
    module.add_arguments(parser)
    return int(module.run(parser.parse(arguments[1:])))


def _overview() -> Parser:
    parser = Parser("memhooks", description="Check, explain and maintain MEMHOOKS.md files.")
    parser.add_argument("-V", "--version", action="version", version=f"memhooks {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser
