"""The `memhooks` command. Each subcommand's module is imported only when it runs."""

from __future__ import annotations

import gc
import os
import sys

from memhooks_engine.agents.contracts import CONTRACTS
from memhooks_engine.core.process import exit_at_once

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks_engine.cli.options import Parser

COMMANDS = {
    "validate": "check a hook, a subtree or the whole repository",
    "explain": "show the plan that a path inherits",
    "cues": "list every cue, with who added it and when",
    "diff": "compare plans with a Git revision",
    "context": "answer an agent's event with the cues that it lacks",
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
    "resolve": "merge conflicted hooks by cue, from Git's index",
    "merge-driver": "merge three versions of a hook, for Git",
    "history": "list the changes that can be undone",
    "undo": "take back the last change",
    "redo": "make the change again that was undone last",
}


def program() -> None:
    exit_at_once(main())


def main() -> int:
    gc.disable()  # Also for the imports. A command frees its memory by ending.
    arguments = sys.argv[1:]
    names_an_agent = any(each.partition("=")[0] == "--agent" for each in arguments)
    if arguments[:1] == ["context"] or (arguments[:1] == ["event"] and names_an_agent):
        return _fail_open(arguments)
    if arguments == ["event"]:
        from memhooks_engine.cli.agent_events import anchor_any_tool

        return anchor_any_tool()
    from memhooks_engine.cli.runtime import run_command

    return run_command(lambda: dispatch(arguments))


def _fail_open(arguments: list[str]) -> int:
    """An agent must always get an answer: exit status 2 would block its prompt or its tool."""
    from memhooks_engine.cli.agent_events import respond

    try:
        match arguments:  # These run at every tool call, where importing argparse would show.
            case ["context"]:
                respond("context", None)
            case [command, "--agent", agent] if agent in CONTRACTS:
                respond(command, agent)
            case _:
                dispatch(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (Exception, KeyboardInterrupt) as error:
        from memhooks_engine.cli.runtime import complain, say

        complain(f"memhooks {arguments[0]}: {error}")
        say("{}")
    return 0


def dispatch(arguments: list[str]) -> int:
    import importlib

    from memhooks_engine.cli.options import Parser

    if arguments[:1] == ["help"]:
        arguments = [*arguments[1:2], "--help"]
    if not arguments or arguments[0] not in COMMANDS:
        _overview().parse_args(arguments)
    name = arguments[0]
    module = importlib.import_module(f"memhooks_engine.cli.{name.replace('-', '_')}")
    parser = Parser(f"memhooks {name}", description=COMMANDS[name], allow_abbrev=False)
    module.add_arguments(parser)
    return int(module.run(parser.parse(arguments[1:])))


def _overview() -> Parser:
    from memhooks_engine.cli.options import Parser
    from memhooks_engine.core.version import __version__

    parser = Parser("memhooks", description="Check, explain and maintain MEMHOOKS.md files.")
    parser.add_argument("-V", "--version", action="version", version=f"memhooks {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser
