"""The `memhooks-tui` command."""

import argparse
import contextlib
import os
import sys

from memhooks_engine.agents.budgets import budget_for_agent
from memhooks_engine.agents.contracts import CONTRACTS
from memhooks_engine.core.display import printable
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files.roots import locate
from memhooks_engine.core.settings import turn_cache_off
from memhooks_engine.core.version import __version__
from memhooks_engine.hooks.review.revision_range import resolve_range
from memhooks_tui.demo import demo_repository


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "memhooks-tui", description="See, prune, edit and migrate MEMHOOKS.md files."
    )
    place = parser.add_mutually_exclusive_group()
    place.add_argument("path", nargs="?", default=".", metavar="PATH", help="the folder to select")
    place.add_argument("--demo", action="store_true", help="open a throw-away example repository")
    parser.add_argument("--read-only", action="store_true", help="look, but never write")
    parser.add_argument("--diff", default="", metavar="REV", help="compare plans with a revision")
    parser.add_argument(
        "--memories", default="", metavar="DIR", help="the store of *.memory.md files"
    )
    parser.add_argument("--agent", choices=CONTRACTS, help="measure plans as this agent gets them")
    parser.add_argument("--no-cache", action="store_true", help="neither read nor fill the cache")
    parser.add_argument("-V", "--version", action="version", version=f"%(prog)s {__version__}")
    return parser.parse_args()


def main() -> int:
    """Run the app, and return its exit status."""
    arguments = parse_arguments()
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        advice = "use `memhooks validate` or `memhooks explain` in scripts"
        print(f"memhooks-tui needs a terminal; {advice}", file=sys.stderr)
        return 2
    if arguments.no_cache:
        turn_cache_off()
    try:
        return run(arguments)
    except EngineError as error:
        print(f"memhooks-tui: {printable(str(error))}", file=sys.stderr)
        return 2


def run(arguments: argparse.Namespace) -> int:
    """Open the repository and run the app until it ends. Returns the exit status."""
    os.environ.setdefault("TEXTUAL_FPS", "120")  # At Textual's 60, most of a key's time is waiting.
    # Textual reads that setting as it is imported, and `--help` should not wait for it.
    from memhooks_tui.app import Workbench
    from memhooks_tui.endings import run_until_ended
    from memhooks_tui.hooks.session import Session

    with contextlib.ExitStack() as stack:
        path = stack.enter_context(demo_repository()) if arguments.demo else arguments.path
        location = locate(path)
        if arguments.diff:
            resolve_range(location.root, arguments.diff)  # A bad one is told before the screen.
        session = Session(
            location, arguments.read_only, arguments.diff, arguments.memories, arguments.demo
        )
        if arguments.agent:
            session.budget = budget_for_agent(arguments.agent)
        app = Workbench(session)
        run_until_ended(app)
        return app.return_code or 0
