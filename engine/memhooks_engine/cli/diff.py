"""`memhooks diff`: show how a branch changes what agents get."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from memhooks_engine.agents.budgets import budget_for_root
from memhooks_engine.cli.options import add_agent, add_format, add_path
from memhooks_engine.cli.runtime import UsageError, complain, say, say_json
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.roots import locate
from memhooks_engine.core.values import Fields
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_engine.hooks.review import diff_report
from memhooks_engine.hooks.review.revision_diff import compare_states, load_states
from memhooks_engine.hooks.review.revision_range import THIS_BRANCH, resolve_range
from memhooks_engine.hooks.review.summary import summarize


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "revisions",
        nargs="?",
        default=THIS_BRANCH,
        metavar="REV",
        help="compare the working tree with REV, or give A..B or A...B; "
        "by default, with the commit at which this branch began",
    )
    add_path(parser, "only the plans at and below this folder")
    add_format(parser, "markdown")
    parser.add_argument(
        "--role", action="append", default=[], help="as an agent with this role; repeatable"
    )
    parser.add_argument(
        "--details", action="store_true", help="leave nothing out, and list each hook's effects"
    )
    add_agent(parser)
    parser.add_argument(
        "--exit-code", action="store_true", help="exit with 1 if what agents get changes"
    )
    parser.add_argument("--fail-on", choices=["risk"], help="exit with 1 if a change is risky")


def run(arguments: Namespace) -> int:
    try:
        if arguments.path == "." and _is_only_a_path(arguments.revisions):
            arguments.path = arguments.revisions
            arguments.revisions = THIS_BRANCH
        tree, path = _locate(arguments.path)
        commits = resolve_range(tree.root, arguments.revisions)
        if commits.new is None:
            tree.discover()
        both = load_states(tree, commits, path)
        budget = budget_for_root(tree.root, arguments.agent)
        diff = compare_states(both.before, both.after, budget, both.top, arguments.role)
        summary = summarize(diff, both.deleted)
    except EngineError as error:  # Status 1 means that plans differ, and nothing else.
        raise UsageError(str(error)) from None

    complain(*(f"warning: {text}" for text in both.warnings))
    report = diff_report.DiffReport(diff, summary, commits.note, arguments.details)
    if arguments.format == "json":
        compared: Fields = {"revisions": arguments.revisions, "base": commits.old}
        say_json(compared | diff_report.as_json(report))
    elif arguments.format == "markdown":
        say(*diff_report.as_markdown(report))
    else:
        say(*diff_report.as_text(report))
    fails = (arguments.exit_code and diff.causes) or (arguments.fail_on and summary.risks)
    return 1 if fails else 0


def _is_only_a_path(name: str) -> bool:
    """As in Git, a lone argument that is on disk and is no revision is taken for a path."""
    if name == THIS_BRANCH or not os.path.lexists(name):
        return False
    if name == "..":  # It would also read as the range from HEAD to HEAD.
        return True
    try:
        resolve_range(locate(".").root, name)
    except EngineError:
        return True
    return False


def _locate(given: str) -> tuple[WorkingTree, str]:
    """The repository of a path, and the path's name in it. Only a revision may have the path."""
    if os.path.lexists(given):
        location = locate(given)
        return WorkingTree(location), location.folder
    path = Path(os.path.abspath(given))
    nearest = next(parent for parent in path.parents if os.path.lexists(parent))
    location = locate(str(nearest))
    rest = path.relative_to(nearest).as_posix()
    return WorkingTree(location), folders.child(location.folder, rest)
