"""The `memhooks-tui` command."""

import argparse
import contextlib
import gc
import os
import sys

from memhooks_engine.agents.contracts import CONTRACTS
from memhooks_engine.core.display import printable
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files.roots import locate
from memhooks_engine.core.settings import turn_cache_off
from memhooks_engine.core.version import __version__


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
    # A full collection holds up a key for some 70 ms, and by default they come often.
    gc.set_threshold(100_000)
    sys.setswitchinterval(0.001)  # At 5 ms a turn, a busy background thread slows every key.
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
    from memhooks_tui.opening import LaunchOptions

    with contextlib.ExitStack() as stack:
        path = arguments.path
        if arguments.demo:
            from memhooks_tui.demo import demo_repository  # It would delay every first frame.

            path = stack.enter_context(demo_repository())
        options = LaunchOptions(
            locate(path),
            read_only=arguments.read_only,
            revisions=arguments.diff,
            memories=arguments.memories,
            agent=arguments.agent or "",
            is_demo=arguments.demo,
        )
        app = Workbench(options)
        run_until_ended(app)
        if app.return_value:
            raise app.return_value
        return app.return_code or 0
