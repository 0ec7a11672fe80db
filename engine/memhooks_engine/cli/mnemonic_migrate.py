"""`mnemonic-migrate-mif`: rewrites the older forms in memory files, and reports what it did."""

import json
import os
import shlex
import sys
from argparse import Namespace

from memhooks_engine.cli.options import Parser
from memhooks_engine.cli.runtime import UsageError, complain, run_command, say, say_diff
from memhooks_engine.core.files.changes import FileChange
from memhooks_engine.memories.migration import batch
from memhooks_engine.memories.reading.locations import NoStore, default_store, find_store

_NAME = "mnemonic-migrate-mif"


def main() -> int:
    parser = Parser(
        _NAME, description="Convert memories to the Memory Interchange Format (MIF) 1.4.2."
    )
    parser.add_argument(
        "paths", nargs="*", metavar="path", help="files or folders; default: the store"
    )
    parser.add_argument("--apply", action="store_true", help="write; without it, a dry run")
    parser.add_argument("--no-backup", action="store_true", help=f"write no *{batch.BACKUP_SUFFIX}")
    parser.add_argument("--diff", action="store_true", help="show each file's new text")
    parser.add_argument("--json", action="store_true", help="report in JSON")
    return run_command(lambda: run(parser.parse(sys.argv[1:])))


def _store() -> str:
    """The store to migrate. A missing one is reported like any other path that is skipped."""
    try:
        return find_store(os.getcwd(), option="a path")
    except NoStore as missing:
        complain(f"note: {missing}")
        return default_store()


def run(arguments: Namespace) -> int:
    if arguments.no_backup and not arguments.apply:
        raise UsageError("--no-backup goes with --apply")
    paths = arguments.paths or [_store()]
    files, skipped = batch.find_files(paths)
    results = batch.prepare(paths, files)
    root = ""
    backed_up_before = (
        {path for path in files if os.path.lexists(path + batch.BACKUP_SUFFIX)}
        if arguments.apply and not arguments.no_backup
        else set()
    )
    if arguments.apply:
        results, root = batch.write(results, backups=not arguments.no_backup)
    results = [r for r in results if r.upgrade.changes or r.upgrade.notes or r.upgrade.error]
    rewritten = {result.path for result in results if result.upgrade.text}
    changed = len(rewritten)
    older = rewritten & backed_up_before
    errors = sum(bool(result.upgrade.error) for result in results)
    if arguments.json:
        report = {
            "mode": "apply" if arguments.apply else "dry-run",
            "scanned": len(files),
            "changed": changed,
            "errors": errors,
            "skipped": skipped,
            "files": [
                {"path": path, "changes": each.changes, "notes": each.notes, "error": each.error}
                for path, _, each in results
            ],
        }
        print(json.dumps(report, indent=2))
        return 1 if errors else 0
    mode = "APPLY" if arguments.apply else "DRY RUN (no files written; pass --apply to write)"
    say(f"{_NAME}: {mode}", f"Scanned {len(files)} memory file(s) under: {', '.join(paths)}")
    for result in results:
        _print_result(result, arguments.diff)
    say(*(f"skipped: {item}" for item in skipped), "")
    say(
        f"{'Rewrote' if arguments.apply else 'Would rewrite'} {changed} file(s); {errors} error(s)."
    )
    if arguments.apply and changed:
        if not arguments.no_backup and rewritten - older:
            say(f"Originals saved alongside as *{batch.BACKUP_SUFFIX}.")
        say(*(f"Not backed up again, as an older backup is kept: {p}" for p in sorted(older)))
        complain(f"To take it back: memhooks undo {shlex.quote(root)}")
    return 1 if errors else 0


def _print_result(result: batch.MigratedMemory, with_diff: bool) -> None:
    path, before, upgrade = result
    say("", path, *([f"  ERROR: {upgrade.error}"] if upgrade.error else []))
    say(
        *(f"  ~ {change}" for change in upgrade.changes), *(f"  ! {note}" for note in upgrade.notes)
    )
    if with_diff and upgrade.text:
        lines = FileChange(path, before, upgrade.text).diff((path, f"{path} (MIF 1.4.2)"))
        say_diff(lines, indent="  ")
