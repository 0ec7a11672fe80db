"""Turning the fixes of a store's findings into one change."""

from collections.abc import Collection, Iterable

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.display import counted
from memhooks_engine.core.errors import EditError
from memhooks_engine.core.files.changes import Change
from memhooks_engine.memories.audit.registry import STORE_RULES
from memhooks_engine.memories.audit.run import audit_store
from memhooks_engine.memories.operations import merging, steps
from memhooks_engine.memories.operations.builder import StoreBuilder
from memhooks_engine.memories.reading.store import Store

# A memory is mended before it is merged into another, and moved before it is archived.
_LATE_EDITS: dict[object, int] = {merging.merge: 1, steps.archive: 2}


def fix_all_safe(store: Store, codes: Iterable[str]) -> Change:
    """Apply the fixes of those rules among `codes` that are safe."""
    safe = [code for code in codes if STORE_RULES[code].grade == "safe"]
    return fixed(store, [each for each in audit_store(store, safe).findings if each.safe])


def fix_chosen(store: Store, chosen: Collection[Finding]) -> Change:
    """Apply the chosen fixes.

    The findings are looked for again, so this can follow another writer's change.
    """
    titles = {finding.key: finding.fix.title for finding in chosen if finding.fix}
    found = audit_store(store, {finding.code for finding in chosen}).findings
    return fixed(store, [each.choosing(titles[each.key]) for each in found if each.key in titles])


def fixed(store: Store, findings: Iterable[Finding]) -> Change:
    """The change that applies each finding's fix. One that is refused becomes a note."""
    edits = [(f.owner, f.fix.store_edit) for f in findings if f.fix and f.fix.store_edit]
    edits.sort(key=lambda named: _LATE_EDITS.get(named[1].function, 0))
    builder = StoreBuilder(store)
    count = 0
    for name, edit in edits:
        try:
            with builder.all_or_nothing():
                edit.function(builder, *edit.arguments)
            count += 1
        except EditError as error:
            builder.notes.append(f"{name} is not fixed: {error}")
    return builder.build(f"Fix {counted(count, 'finding')} in the store")
