"""`mnemonic-audit`."""

import os
import shlex
import sys
from argparse import Namespace
from functools import partial

from memhooks_engine.cli import auditing
from memhooks_engine.cli.model_progress import Meter, download_model
from memhooks_engine.cli.options import Parser
from memhooks_engine.cli.runtime import complain, run_command, say, say_diff, say_json
from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.display import counted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import roots
from memhooks_engine.core.values import Fields
from memhooks_engine.memories.audit.fixing import fix_all_safe
from memhooks_engine.memories.audit.rules import BY_MEANING, STORE_RULES
from memhooks_engine.memories.audit.run import audit_store
from memhooks_engine.memories.reading.locations import default_store
from memhooks_engine.memories.reading.store import Store, open_store
from memhooks_engine.memories.reading.validation import find_files


def main() -> int:
    # A project's vectors are few, and idle BLAS threads spin for longer than they would save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    parser = Parser("mnemonic-audit", description="Find what is stale or broken in a memory store.")
    parser.add_argument("path", nargs="?", metavar="PATH", help="a folder; default: the store")
    auditing.add_audit_options(parser, "MM1,MM205")
    return run_command(lambda: run(parser.parse(sys.argv[1:])))


def run(arguments: Namespace) -> int:
    path = arguments.path or default_store()
    if not os.path.isdir(path):
        why = "name a folder of the store" if os.path.lexists(path) else "no such directory"
        raise EngineError(f"{path}: {why}")
    opened = partial(open_store, path, roots.git_root(os.getcwd()))
    store = opened()
    codes = auditing.chosen_codes(arguments, store.root, STORE_RULES)
    if arguments.fix or arguments.diff:
        change = fix_all_safe(store, codes)
        if arguments.fix and change.files:
            from memhooks_engine.core.writing.writer import commit_or_retry

            change, _ = commit_or_retry(change, lambda: fix_all_safe(opened(), codes), "person")
            store, undo = opened(), f"memhooks undo {shlex.quote(store.root)} --actor person"
            complain(
                f"{change.title}: {_memories(len(change.files))} changed; `{undo}` takes it back"
            )
        complain(*(f"warning: {note}" for note in change.notes))
        if arguments.diff:
            say_diff(change.diff())
        if not arguments.strict:  # A fix is not kept waiting for the sentence model.
            codes = [code for code in codes if code not in BY_MEANING]
    findings, skipped = _audit(store, codes)
    skipped += [f"{m.path}: {m.problems[0].values[0]}" for m in find_files([path])[1]]
    if arguments.format == "json":
        say_json(list(map(_as_json, findings)))
    elif not arguments.diff:
        auditing.write_findings(arguments.format, store.root, findings, "mnemonic-audit")
    complain(*(f"error: skipped {why}" for why in skipped))
    if arguments.format == "human":
        (complain if arguments.diff else say)(_summary(findings, store))
    return auditing.exit_status(arguments, findings, skipped)


def _audit(store: Store, codes: list[str]) -> tuple[list[Finding], list[str]]:
    meter = Meter()
    try:
        failure = (
            download_model(meter)
            if BY_MEANING.intersection(codes) and len(store.memories) > 1
            else ""
        )
        findings, skipped, unchecked = audit_store(store, codes, partial(meter.show, "reading"))
    finally:
        meter.clear()
    if why := failure or unchecked:
        affected = ", ".join(sorted(BY_MEANING.intersection(codes)))
        complain(f"warning: memories were not compared by meaning ({affected}): {why}")
    return findings, skipped


def _as_json(finding: Finding) -> Fields:
    others: list[Fields] = [
        {"path": path, "line": line, "title": title} for path, line, title in finding.citations
    ]
    return auditing.finding_json(finding, "memory", {"others": others})


def _memories(count: int) -> str:
    return counted(count, "memory", "memories")


def _summary(findings: list[Finding], store: Store) -> str:
    safe, live = (
        sum(f.safe for f in findings),
        sum(not store.is_archived(m) for m in store.in_order),
    )
    text = f"{auditing.tally(findings)} in {_memories(live)}"
    text += f"; --fix makes {counted(safe, 'safe fix', 'safe fixes')}" if safe else ""
    more = "; review the rest on the Memories screen of memhooks-tui"
    return text + more * (len(findings) > safe)
