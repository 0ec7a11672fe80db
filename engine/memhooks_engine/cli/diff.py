"""`memhooks diff`."""

from argparse import ArgumentParser, Namespace

from memhooks_engine.cli.runtime import UsageError, add_path, complain, say, say_json
from memhooks_engine.display import listed
from memhooks_engine.errors import EngineError
from memhooks_engine.hooks.sources import WorkingTree
from memhooks_engine.plans.budget import Budget
from memhooks_engine.review import diff_report
from memhooks_engine.review.revision_diff import compare_states, states
from memhooks_engine.storage.roots import locate


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "revisions", metavar="REV", help="against the working tree; or A..B, or A...B"
    )
    add_path(parser, "only the plans at and below this folder")
    parser.add_argument("--format", choices=["human", "json", "markdown"], default="human")
    parser.add_argument("--role", action="append", default=[], help="an active role; repeatable")
    parser.add_argument("--exit-code", action="store_true", help="exit with 1 if plans differ")


def run(arguments: Namespace) -> int:
    try:
        tree = WorkingTree(locate(arguments.path))
        if ".." not in arguments.revisions:
            tree.discover()
        before, after, unseen = states(tree, arguments.revisions, tree.location.folder)
        budget = Budget.from_environment()
        diff = compare_states(before, after, budget, tree.location.folder, arguments.role)
    except EngineError as error:  # Status 1 means that plans differ, and nothing else.
        raise UsageError(str(error)) from None
    if unseen:
        complain(
            f"warning: not compared, as this partial clone lacks their hooks: {listed(unseen)}"
        )
    if arguments.format == "json":
        say_json({"revisions": arguments.revisions} | diff_report.as_json(diff))
    else:
        say(
            *(diff_report.as_text if arguments.format == "human" else diff_report.as_markdown)(diff)
        )
    return 1 if arguments.exit_code and diff.causes else 0
