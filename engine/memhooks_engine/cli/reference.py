"""The commands that print a built-in text, and read no hook: `rule`, `skill` and `completion`."""

import sys
from argparse import Action, ArgumentParser, Namespace
from typing import Any

import shtab

from memhooks_engine.agents.skill import skill_text
from memhooks_engine.cli.main import COMMANDS, overview
from memhooks_engine.cli.options import Parser
from memhooks_engine.cli.runtime import UsageError, say
from memhooks_engine.hooks.audit.manual import EXPLANATIONS, explanation_lines
from memhooks_engine.memories.reading.rules import RULES as MEMORY_RULES

# The arguments that take a path, by their names in the parsed options.
_PATHS = ("path", "paths", "file", "cwd", "to", "memories", "config", "folder")


def rule_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("code", nargs="?", metavar="CODE", help="such as MH004; without it, a list")


def rule(arguments: Namespace) -> int:
    """Explain the code of a diagnostic or a finding, or list all codes."""
    if arguments.code is None:
        say(*(f"{code}  {item.grade:<7}  {item.name}" for code, item in EXPLANATIONS.items()))
        return 0
    code = arguments.code.upper()
    if code in EXPLANATIONS:
        say(*explanation_lines(code))
    elif code in MEMORY_RULES:
        say(f"## {code} ({MEMORY_RULES[code].severity})", "", f"{MEMORY_RULES[code].condition}.")
    else:
        raise UsageError(f"there is no rule {arguments.code}; `memhooks rule` lists them")
    return 0


def skill_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "`memhooks setup AGENT` installs it where that agent looks for skills."


def skill(arguments: Namespace) -> int:
    """Print the skill that `memhooks setup` installs for an agent."""
    say(*skill_text().splitlines())
    return 0


def completion_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=["bash", "zsh"], help="the shell that you use")
    parser.epilog = (
        'For bash, add eval "$(memhooks completion bash)" to ~/.bashrc. For zsh, save the script '
        "as _memhooks in a folder of $fpath."
    )


def completion(arguments: Namespace) -> int:
    """Print the script with which a shell completes commands, options and paths."""
    parser, subparsers = overview(_CompletingParser)
    for name, subparser in subparsers.items():
        COMMANDS[name].add_arguments(subparser)
        subparser.add_no_cache()
    sys.stdout.write(shtab.complete(parser, arguments.shell) + "\n")
    return 0


class _CompletingParser(Parser):
    """A parser that tells shtab which of its arguments are completed with file names."""

    def add_argument(self, *names: str, **details: Any) -> Action:
        action = super().add_argument(*names, **details)
        if action.dest in _PATHS:
            vars(action)["complete"] = shtab.FILE
        return action
