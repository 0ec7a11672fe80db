"""`mnemonic-migrate-mif`."""

import json
import os
import shlex
import sys
from argparse import Namespace

from memhooks_engine.cli.options import Parser
from memhooks_engine.cli.runtime import UsageError, complain, run_command, say, say_diff
from memhooks_engine.core.files.changes import FileChange
from memhooks_engine.memories.migration import batch
from memhooks_engine.memories.reading.locations import default_store

_NAME = "mnemonic-migrate-mif"


def main() -> int:
    parser = Parser(_NAME, description="Rewrite legacy forms in *.memory.md files to MIF 1.4.2.")
    parser.add_argument(
        "paths", nargs="*", metavar="path", help="files or folders; default: the store"
    )
    parser.add_argument("--apply", action="store_true", help="write; without it, a dry run")
    parser.add_argument("--no-backup", action="store_true", help=f"write no *{batch.BACKUP_SUFFIX}")
    parser.add_argument("--diff", action="store_true", help="show each file's new text")
    parser.add_argument("--json", action="store_true", help="report in JSON")
    return run_command(lambda: run(parser.parse(sys.argv[1:])))


def run(arguments: Namespace) -> int:
    if arguments.no_backup and not arguments.apply:
        raise UsageError("--no-backup goes with --apply")
    paths = arguments.paths or [default_store()]
    files, skipped = batch.find_files(paths)
    results, root = batch.prepare(paths, files), ""
    backed_up_before = (
        {path for path in files if os.path.lexists(path + batch.BACKUP_SUFFIX)}
        if arguments.apply and not arguments.no_backup
        else set()
    )
    if arguments.apply:
        results, root = batch.write(results, backups=not arguments.no_backup)
    results = [r for r in results if r.upgrade.changes or r.upgrade.notes or r.upgrade.error]
    rewritten = {result.path for result in results if result.upgrade.text}
    changed, older = len(rewritten), rewritten & backed_up_before
    errors = sum(bool(result.upgrade.error) for result in results)
    if arguments.json:
        told = [
            {"path": p, "changes": u.changes, "notes": u.notes, "error": u.error}
            for p, _, u in results
        ]
        mode = "apply" if arguments.apply else "dry-run"
        counts = {"scanned": len(files), "changed": changed, "errors": errors}
        print(json.dumps({"mode": mode, **counts, "skipped": skipped, "files": told}, indent=2))
        return int(bool(errors))
    mode = "APPLY" if arguments.apply else "DRY RUN (no files written; pass --apply to write)"
    say(f"{_NAME}: {mode}", f"Scanned {len(files)} memory file(s) under: {', '.join(paths)}")
    for result in results:
        _tell(result, arguments.diff)
    say(*(f"skipped: {item}" for item in skipped), "")
    say(
        f"{'Rewrote' if arguments.apply else 'Would rewrite'} {changed} file(s); {errors} error(s)."
    )
    if arguments.apply and changed:
        if not arguments.no_backup and rewritten - older:
            say(f"Originals saved alongside as *{batch.BACKUP_SUFFIX}.")
        say(*(f"Not backed up again, as an older backup is kept: {p}" for p in sorted(older)))
        complain(f"To take it back: memhooks undo {shlex.quote(root)}")
    return int(bool(errors))


def _tell(result: batch.MigratedMemory, with_diff: bool) -> None:
    path, before, upgrade = result
    say("", path, *([f"  ERROR: {upgrade.error}"] if upgrade.error else []))
    say(
        *(f"  ~ {change}" for change in upgrade.changes), *(f"  ! {note}" for note in upgrade.notes)
    )
    if with_diff and upgrade.text:
        lines = FileChange(path, before, upgrade.text).diff((path, f"{path} (MIF 1.4.2)"))
        say_diff(f"  {line}" for line in lines)
