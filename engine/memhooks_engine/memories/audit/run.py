"""Run the rules over a store of memories."""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime

from memhooks_engine.core.audit.dismissals import dismissed
from memhooks_engine.core.audit.rules import AuditReport
from memhooks_engine.core.audit.selection import enabled_codes
from memhooks_engine.memories.audit.context import StoreContext
from memhooks_engine.memories.audit.registry import STORE_RULES
from memhooks_engine.memories.reading.store import Store
from memhooks_engine.similarity.model import Progress, unreported
from memhooks_engine.similarity.restatements import Restatements


def audit_store(
    store: Store, codes: Collection[str] | None = None, progress: Progress = unreported
) -> AuditReport:
    """Audit the memories that are not archived.

    By default the settings file at the root says which rules run.
    """
    if codes is None:
        codes = enabled_codes(store.root, STORE_RULES)
    restatements = Restatements(progress) if needing_model(codes) else None
    context = StoreContext(store, datetime.now(UTC), restatements)
    dismissals = dismissed(store.root)
    found = {}
    # Related rules share one function, which runs once and finds for all of them.
    for find in dict.fromkeys(STORE_RULES[code].find for code in sorted(codes)):
        for finding in find(context):
            if finding.code in codes and finding.key not in dismissals:
                found[finding.key] = finding
    findings = sorted(found.values(), key=lambda f: (f.owner, f.diagnostic.line, f.code))
    skipped = [
        f"{memory.path}: {memory.problems[0].code}: {memory.problems[0].values[0]}"
        for memory in store.in_order
        if not (memory.body_start or store.is_archived(memory))
    ]
    if restatements and restatements.unchecked:
        context.unchecked.append(not_compared(codes, restatements.unchecked))
    return AuditReport(findings, skipped, context.unchecked)


def needing_model(codes: Iterable[str]) -> list[str]:
    """Those of `codes` whose rules use the sentence model."""
    return sorted(code for code in codes if "meaning" in STORE_RULES[code].reads)


def not_compared(codes: Iterable[str], why: str) -> str:
    """The line with which an audit says that the sentence model was not used."""
    return f"memories were not compared by meaning ({', '.join(needing_model(codes))}): {why}"
