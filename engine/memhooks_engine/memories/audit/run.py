"""Running the rules over a store."""

from collections.abc import Callable, Collection, Iterable
from datetime import UTC, datetime

from memhooks_engine.core.audit.dismissals import dismissed
from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.audit.rules import AuditReport
from memhooks_engine.core.audit.selection import enabled_codes
from memhooks_engine.memories.audit import code, housekeeping, links, rules
from memhooks_engine.memories.audit.context import StoreContext
from memhooks_engine.memories.audit.copies import copies
from memhooks_engine.memories.reading.rules import DEAD_LINK
from memhooks_engine.memories.reading.store import Store
from memhooks_engine.similarity.model import Progress, unreported
from memhooks_engine.similarity.restatements import Restatements

_FINDERS: dict[Callable[[StoreContext], Iterable[Finding]], set[str]] = {
    housekeeping.expired: {rules.EXPIRED},
    housekeeping.faded: {rules.FADED},
    housekeeping.superseded: {rules.SUPERSEDED},
    links.dead: {rules.MOVED_LINK, DEAD_LINK},
    code.stale_code: {rules.CODE_GONE, rules.CODE_RENAMED},
    housekeeping.misfiled: {rules.MISFILED},
    links.derived_from_later: {rules.DERIVED_FROM_LATER},
}


def audit_store(
    store: Store, codes: Collection[str] | None = None, progress: Progress = unreported
) -> AuditReport:
    """By default the files at the root say which rules run. Archived memories have no findings."""
    wanted = set(enabled_codes(store.root, rules.STORE_RULES) if codes is None else codes)
    context = StoreContext(store, datetime.now(UTC))
    found = [each for find, finds in _FINDERS.items() if finds & wanted for each in find(context)]
    restatements = Restatements(progress) if wanted & rules.BY_MEANING else None
    if restatements or rules.COPY in wanted:
        found += copies(context, restatements)
    left_out = dismissed(store.root)
    kept = {each.key: each for each in found if each.code in wanted and each.key not in left_out}
    skipped = [
        f"{memory.path}: {memory.problems[0].code}: {memory.problems[0].values[0]}"
        for memory in store.in_order
        if not (memory.body_start or store.is_archived(memory))
    ]
    findings = sorted(kept.values(), key=lambda f: (f.owner, f.diagnostic.line, f.code))
    if restatements and restatements.unchecked:
        context.unchecked.append(not_compared(wanted, restatements.unchecked))
    return AuditReport(findings, skipped, context.unchecked)


def not_compared(codes: Iterable[str], why: str) -> str:
    """The line with which an audit says that the sentence model was not used."""
    affected = ", ".join(sorted(rules.BY_MEANING.intersection(codes)))
    return f"memories were not compared by meaning ({affected}): {why}"
