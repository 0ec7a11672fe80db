"""`memhooks rule`: list the codes of diagnostics and findings, or explain one."""

from argparse import ArgumentParser, Namespace

from memhooks_engine.cli.runtime import UsageError, say
from memhooks_engine.hooks.audit.manual import EXPLANATIONS, explanation_lines
from memhooks_engine.memories.reading.rules import RULES as REQUIREMENTS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("code", nargs="?", metavar="CODE", help="such as MH004; without it, a list")


def run(arguments: Namespace) -> int:
    if arguments.code is None:
        say(*(f"{code}  {item.grade:<7}  {item.name}" for code, item in EXPLANATIONS.items()))
    elif arguments.code.upper() in EXPLANATIONS:
        say(*explanation_lines(arguments.code.upper()))
    elif rule := REQUIREMENTS.get(arguments.code.upper()):
        say(f"## {arguments.code.upper()} ({rule.severity})", "", f"{rule.condition}.")
    else:
        raise UsageError(f"there is no rule {arguments.code}; `memhooks rule` lists them")
    return 0
