"""`memhooks validate`: report the errors and warnings of hooks."""

from argparse import ArgumentParser, Namespace

from memhooks_engine.cli.reports import FORMATS, write_report
from memhooks_engine.cli.runtime import complain, say
from memhooks_engine.core.display import counted
from memhooks_engine.hooks.reading.diagnostics import CODES
from memhooks_engine.hooks.reading.validation import validate, validate_changed


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", default=["."], metavar="PATH", help="a hook or a folder"
    )
    parser.add_argument("--all", action="store_true", help="check every hook below the root")
    parser.add_argument(
        "--changed", action="store_true", help="only hooks that are modified, staged or new"
    )
    parser.add_argument("--format", choices=FORMATS, default="human")


def run(arguments: Namespace) -> int:
    check = validate_changed if arguments.changed else validate
    reports = [check(path, arguments.all) for path in arguments.paths]
    found = list(dict.fromkeys(item for report in reports for item in report.diagnostics))
    write_report(arguments.format, reports[0].root, found, CODES)
    complain(*dict.fromkeys(f"warning: {text}" for report in reports for text in report.warnings))
    errors = sum(item.severity == "error" for item in found)
    if arguments.format == "human":
        checked = counted(sum(report.checked for report in reports), "hook")
        say(f"{errors} error(s), {len(found) - errors} warning(s) in {checked}")
    return 1 if errors else 0
