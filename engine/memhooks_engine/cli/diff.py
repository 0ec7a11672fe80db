"""`memhooks diff`."""

import os
from argparse import ArgumentParser, Namespace

from memhooks_engine.cli.options import add_agent, add_path
from memhooks_engine.cli.runtime import UsageError, complain, say, say_json
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.roots import locate
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_engine.hooks.review import diff_report
from memhooks_engine.hooks.review.revision_diff import compare_states, states
from memhooks_engine.hooks.review.summary import summarize


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "revisions", metavar="REV", help="against the working tree; or A..B, or A...B"
    )
    add_path(parser, "only the plans at and below this folder")
    parser.add_argument("--format", choices=["human", "json", "markdown"], default="human")
    parser.add_argument("--role", action="append", default=[], help="an active role; repeatable")
    parser.add_argument(
        "--details", action="store_true", help="the whole summary, then each hook's effects"
    )
    add_agent(parser)
    parser.add_argument("--exit-code", action="store_true", help="exit with 1 if plans differ")
    parser.add_argument("--fail-on", choices=["risk"], help="exit with 1 if the summary has a risk")


def run(arguments: Namespace) -> int:
    try:
        tree, path = _located(arguments.path)
        if ".." not in arguments.revisions:
            tree.discover()
        both = states(tree, arguments.revisions, path)
        budget = Budget.for_root(tree.root, arguments.agent)
        diff = compare_states(both.before, both.after, budget, both.top, arguments.role)
        summary = summarize(diff, both.deleted)
    except EngineError as error:  # Status 1 means that plans differ, and nothing else.
        raise UsageError(str(error)) from None
    complain(*(f"warning: {text}" for text in both.warnings))
    if arguments.format == "json":
        say_json({"revisions": arguments.revisions} | diff_report.as_json(diff, summary))
    else:
        lines = diff_report.as_text if arguments.format == "human" else diff_report.as_markdown
        say(*lines(diff, summary, arguments.details))
    return int(bool((arguments.exit_code and diff.causes) or (arguments.fail_on and summary.risks)))


def _located(given: str) -> tuple[WorkingTree, str]:
    """A path that only a revision has is found from the nearest folder above it."""
    there = os.path.abspath(given)
    while not os.path.lexists(there):
        there = os.path.dirname(there)
    is_there = os.path.lexists(given)
    location = locate(given if is_there else there)
    rest = folders.ROOT if is_there else os.path.relpath(given, there)
    return WorkingTree(location), folders.child(location.folder, rest)
