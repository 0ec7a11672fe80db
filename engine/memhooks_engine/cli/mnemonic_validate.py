"""`mnemonic-validate`: checks memory files, and prints the report."""

import json
import os
import sys
from argparse import Namespace
from datetime import UTC, datetime
from functools import partial

from memhooks_engine.cli.options import Parser
from memhooks_engine.cli.reports import sarif
from memhooks_engine.cli.runtime import complain, run_command, say, say_json
from memhooks_engine.core.diagnostics import Code
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import roots
from memhooks_engine.memories.reading import reports, validation
from memhooks_engine.memories.reading.locations import NoStore, default_store, find_store
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.memories.reading.rules import GROUPS, LEGACY_CODES, RULES
from memhooks_engine.memories.reading.scopes import scopes_of

_MIGRATION_ADVICE = (
    "Some of these are older forms of MIF, the Memory Interchange Format. "
    "`mnemonic-migrate-mif --diff PATH` shows how it would "
    "update them, and `--apply` does it."
)


def main() -> int:
    parser = Parser(
        "mnemonic-validate",
        description="Check memories against the Memory Interchange Format (MIF) 1.4.2.",
    )
    parser.add_argument(
        "paths", nargs="*", metavar="path", help="files or folders; default: the store"
    )
    parser.add_argument("--format", choices=["markdown", "json", "sarif"], default="markdown")
    parser.add_argument("--check", choices=GROUPS, help="only this group of checks")
    parser.add_argument(
        "--skip-http", action="store_true", help="accepted; the network is never used"
    )
    parser.add_argument(
        "--fast-fail", action="store_true", help="stop after the first invalid file"
    )
    parser.add_argument(
        "--changed", action="store_true", help="only what Git sees as staged or modified"
    )
    parser.add_argument(
        "--capture", action="store_true", help="keep the run as a memory in the store"
    )
    parser.add_argument(
        "-v", "--verbose", action="store_true", help="name each file on standard error"
    )
    return run_command(lambda: run(parser.parse(sys.argv[1:])))


def run(arguments: Namespace) -> int:
    try:
        store = find_store(os.getcwd(), option="a path")
    except NoStore as missing:
        if not (arguments.paths or arguments.changed):
            complain("No mnemonic directories found", f"note: {missing}")
            return 1
        store = default_store()
    results = _validate(arguments, arguments.paths or [store])
    now = datetime.now(UTC)
    if arguments.format == "sarif":
        _say_sarif(results)
    elif not results and arguments.format == "json":
        say('{"summary": {"total": 0}, "results": []}')
    elif not results:
        say("No memory files found to validate")
    elif arguments.format == "json":
        print(json.dumps(reports.as_json(results, now), indent=2))
    else:
        say(*reports.as_markdown(results, now))
        # Programs read the report block by block, so this follows it on standard error.
        if any(problem.code in LEGACY_CODES for memory in results for problem in memory.problems):
            complain(_MIGRATION_ADVICE)
    if arguments.capture and not (results and os.path.isdir(store)):
        why = f"there is no store at {store}" if results else "it found no memories"
        complain(f"warning: the run was not captured: {why}")
    elif arguments.capture:
        _capture(store, results, now)
    return 1 if any(memory.errors for memory in results) else 0


def _validate(arguments: Namespace, paths: list[str]) -> list[Memory]:
    groups = [arguments.check] if arguments.check else GROUPS
    tops = list(filter(os.path.isdir, paths))
    if arguments.changed:
        changed, results = validation.changed_files(arguments.paths)
        count = len(changed)
        checked = validation.validate_changed(changed, groups)
    else:
        files, results = validation.find_files(paths)
        count = len(files)
        checked = validation.validate_files(files, groups, arguments.fast_fail, tops)
    if arguments.verbose:
        complain(f"Found {count} memory files to validate")
    for memory in checked:
        if arguments.verbose:
            complain(f"Validating: {memory.path}")
        results.append(memory)
        if arguments.fast_fail and memory.errors:
            break
    else:
        # Links and shared ids are checked only where a whole folder was named.
        stores = [] if arguments.changed else scopes_of(tops)
        results = validation.add_store_problems(stores, results, groups)
    return validation.without_slug_warnings(arguments.paths, results)


def _say_sarif(results: list[Memory]) -> None:
    found = [problem.diagnostic(memory.path) for memory in results for problem in memory.problems]
    codes = {code: Code(rule.severity, rule.condition, "") for code, rule in RULES.items()}
    say_json(sarif("mnemonic-validate", roots.git_root(os.getcwd()) or os.getcwd(), found, codes))


def _capture(store: str, results: list[Memory], now: datetime) -> None:
    # The writer would add a sixth to every run, and few runs are captured.
    from memhooks_engine.core.writing.writer import commit_or_retry

    prepare = partial(reports.capture, store, results, now)
    try:
        change, warnings = commit_or_retry(prepare(), prepare, "agent")
    except EngineError as error:  # The exit status is about the memories alone.
        complain(f"warning: the run was not captured: {error}")
        return
    complain(
        *warnings,
        "",
        f"Captured validation run as: {os.path.join(change.root, change.files[0].name)}",
    )
