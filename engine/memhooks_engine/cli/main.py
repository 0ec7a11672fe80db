"""The `memhooks` command. Each subcommand's module is imported only when it runs."""

from __future__ import annotations

import os
import sys

from memhooks_engine.agents.contracts import CONTRACTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from types import ModuleType

    from memhooks_engine.cli.options import Parser


class Command:
    """A subcommand: its line in `--help`, and the module of this package that implements it.

    `arguments` names the module's function that adds the options to a parser. `run` names the one
    that takes the parsed options and returns the exit status. Commands that share a module name
    their own functions.
    """

    def __init__(
        self, module: str, summary: str, arguments: str = "add_arguments", run: str = "run"
    ) -> None:
        self.module = module
        self.summary = summary
        self.arguments = arguments
        self.run = run

    def add_arguments(self, parser: Parser) -> None:
        getattr(self._load(), self.arguments)(parser)

    def execute(self, options: Namespace) -> int:
        return int(getattr(self._load(), self.run)(options))

    def _load(self) -> ModuleType:
        import importlib

        return importlib.import_module(f"memhooks_engine.cli.{self.module}")


_DESCRIPTION = (
    "Check, explain and maintain MEMHOOKS.md files. Such a file is a hook. It holds cues: "
    "questions that an AI agent looks up in its memory before it works in that folder. A folder's "
    "plan is all that an agent gets there, from its own hook and from those above. An "
    "automatic cue lists the files that agents worked on in its folder."
)

COMMANDS = {
    "validate": Command("validate", "check a hook, a folder or all hooks for errors"),
    "explain": Command("explain", "show the plan: what an agent gets for a path"),
    "recall": Command("recall", "show the memories that a path's cues find"),
    "cues": Command("cues", "list every cue with its id and author, or those to review"),
    "diff": Command("diff", "show how a branch or an edit changes what agents get"),
    "context": Command(
        "agent_events",
        "give an agent the cues that it lacks (agents run this)",
        "context_arguments",
        "context",
    ),
    "init": Command("editing", "create the hook at the root", "init_arguments", "init"),
    "setup": Command("setup", "connect an agent, Git or a memory backend, or list them"),
    "skill": Command(
        "reference",
        "print the instructions that teach an agent to recall, note and tidy cues",
        "skill_arguments",
        "skill",
    ),
    "note": Command(
        "editing", "add a cue to the nearest hook, or add fields to one", "note_arguments", "note"
    ),
    "remove": Command(
        "editing", "delete a cue from the nearest hook", "remove_arguments", "remove"
    ),
    "event": Command(
        "agent_events",
        "list an agent's files in the folder's automatic cue (agents run this)",
        "event_arguments",
        "event",
    ),
    "remove-generated": Command(
        "setup",
        "remove all automatic cues, and the hooks that hold nothing else",
        "add_common_arguments",
        "remove_generated",
    ),
    "prune": Command(
        "editing",
        "drop missing files from automatic cues, and such cues with no file left",
        "prune_arguments",
        "prune",
    ),
    "edit": Command("editing", "reword a cue or change its fields", "edit_arguments", "edit"),
    "move": Command("editing", "move or copy a cue to another hook", "move_arguments", "move"),
    "audit": Command("audit", "find repeated, stale and needless cues, and fix what is safe"),
    "propose": Command("propose", "propose changes to cues, for a person to review"),
    "rule": Command(
        "reference", "explain a problem's code, such as MH004", "rule_arguments", "rule"
    ),
    "migrate": Command("migrate", "convert hooks in an old format to memhooks/v2"),
    "resolve": Command(
        "merging",
        "resolve Git's merge conflicts in hooks, cue by cue",
        "resolve_arguments",
        "resolve",
    ),
    "merge-driver": Command(
        "merging", "merge three versions of a hook (Git runs this)", "driver_arguments", "driver"
    ),
    "history": Command("history", "list the changes that can be undone"),
    "undo": Command("history", "take back the last change", "add_undo_arguments", "undo"),
    "redo": Command(
        "history", "make the change again that was undone last", "add_undo_arguments", "redo"
    ),
    "completion": Command(
        "reference",
        "print a script for tab completion in bash or zsh",
        "completion_arguments",
        "completion",
    ),
}


def main() -> int:
    """Run the command that the arguments name, and return its exit status."""
    arguments = sys.argv[1:]
    names_an_agent = any(each.partition("=")[0] == "--agent" for each in arguments)
    if arguments[:1] == ["context"] or (arguments[:1] == ["event"] and names_an_agent):
        return _fail_open(arguments)
    from memhooks_engine.cli.runtime import run_command

    return run_command(lambda: dispatch(arguments))


def _fail_open(arguments: list[str]) -> int:
    """An agent must always get an answer: exit status 2 would block its prompt or its tool."""
    from memhooks_engine.cli.agent_events import send_context

    try:
        match arguments:  # These run at every tool call, where importing argparse would show.
            case ["context"]:
                send_context(None)
            case ["context", "--agent", agent] if agent in CONTRACTS:
                send_context(agent)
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
    from memhooks_engine.cli.options import Parser

    if arguments[:1] == ["help"]:
        arguments = [*arguments[1:2], "--help"]
    if not arguments or arguments[0] not in COMMANDS:
        parser, _ = overview(Parser)
        parser.end_without_command(arguments, COMMANDS)
    name = arguments[0]
    command = COMMANDS[name]
    parser = Parser(f"memhooks {name}", description=command.summary, allow_abbrev=False)
    command.add_arguments(parser)
    return command.execute(parser.parse(arguments[1:]))


def overview(parser_class: type[Parser]) -> tuple[Parser, dict[str, Parser]]:
    """The parser of `memhooks` itself, and that of each command, still without its options."""
    from memhooks_engine.core.version import __version__

    parser = parser_class("memhooks", description=_DESCRIPTION)
    parser.add_argument("-V", "--version", action="version", version=f"memhooks {__version__}")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    subparsers = {
        name: commands.add_parser(name, help=command.summary) for name, command in COMMANDS.items()
    }
    return parser, subparsers
