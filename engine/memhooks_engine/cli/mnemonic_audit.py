"""`mnemonic-audit`: report what is stale or broken in a store, and apply the safe fixes."""

import os
import sys
from argparse import Namespace
from functools import partial

from memhooks_engine.cli import auditing
from memhooks_engine.cli.options import Parser
from memhooks_engine.cli.progress import Meter, download_model
from memhooks_engine.cli.runtime import run_command
from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.audit.rules import AuditReport
from memhooks_engine.core.display import counted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import roots
from memhooks_engine.core.values import Fields
from memhooks_engine.core.writing.writer import commit_or_retry
from memhooks_engine.memories.audit.fixing import fix_all_safe
from memhooks_engine.memories.audit.registry import STORE_RULES
from memhooks_engine.memories.audit.run import audit_store, needing_model, not_compared
from memhooks_engine.memories.reading.locations import find_store
from memhooks_engine.memories.reading.store import Store, open_store
from memhooks_engine.memories.reading.validation import find_files


def _as_json(finding: Finding) -> Fields:
    others: list[Fields] = [
        {"path": path, "line": line, "title": title} for path, line, title in finding.citations
    ]
    return auditing.finding_json(finding, STORE_RULES[finding.code], "memory", {"others": others})


_COMMAND = auditing.AuditCommand(
    tool="mnemonic-audit",
    rules=STORE_RULES,
    counted=lambda number: counted(number, "memory", "memories"),
    where_to_review="on the Memories screen of memhooks-tui",
    as_json=_as_json,
)


def main() -> int:
    # A project's vectors are few, and idle BLAS threads spin for longer than they would save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    parser = Parser("mnemonic-audit", description="Find what is stale or broken in a memory store.")
    parser.add_argument("path", nargs="?", metavar="PATH", help="a folder; default: the store")
    auditing.add_audit_options(parser, "MM1,MM205")
    return run_command(lambda: run(parser.parse(sys.argv[1:])))


def run(arguments: Namespace) -> int:
    path = arguments.path or find_store(os.getcwd(), option="a path")
    if not os.path.isdir(path):
        why = "name a folder of the store" if os.path.lexists(path) else "no such directory"
        raise EngineError(f"{path}: {why}")
    opened = partial(open_store, path, roots.git_root(os.getcwd()))
    store = opened()
    codes = auditing.chosen_codes(arguments, store.root, STORE_RULES)
    if arguments.fix or arguments.diff:
        change = fix_all_safe(store, codes)
        if arguments.fix and change.files:
            change, _ = commit_or_retry(change, lambda: fix_all_safe(opened(), codes), "person")
            store = opened()
        auditing.report_fixes(_COMMAND, arguments, change)
    report = _audit(store, codes, auditing.may_download(arguments))
    report.skipped.extend(f"{m.path}: {m.problems[0].values[0]}" for m in find_files([path])[1])
    live = sum(not store.is_archived(memory) for memory in store.in_order)
    return auditing.report_audit(_COMMAND, arguments, store.root, report, live)


def _audit(store: Store, codes: list[str], may_download: bool) -> AuditReport:
    """Audit the store, downloading the sentence model if that is needed and allowed."""
    needs_model = needing_model(codes) and len(store.memories) > 1
    meter = Meter()
    try:
        failure = download_model(meter) if needs_model and may_download else ""
        report = audit_store(store, codes, partial(meter.show, "reading"))
    finally:
        meter.clear()
    if not failure:
        return report
    # The audit knows only that the model is missing, and not that its download failed.
    others = [line for line in report.unchecked if not line.startswith(not_compared(codes, ""))]
    return report._replace(unchecked=[*others, not_compared(codes, failure)])
