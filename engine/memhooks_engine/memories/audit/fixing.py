"""The fixes of a store's findings, as one change."""

from collections.abc import Collection, Iterable

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.display import counted
from memhooks_engine.core.errors import EditError
from memhooks_engine.core.files.changes import Change
from memhooks_engine.memories.audit.rules import STORE_RULES
from memhooks_engine.memories.audit.run import audit_store
from memhooks_engine.memories.operations import merging, steps
from memhooks_engine.memories.operations.builder import StoreBuilder
from memhooks_engine.memories.reading.store import Store

# A memory is mended before it is given to another, and moved before it is archived.
_LAST: dict[object, int] = {merging.merge: 1, steps.archive: 2}


def fix_all_safe(store: Store, codes: Iterable[str]) -> Change:
    safe = [code for code in codes if STORE_RULES[code].grade == "safe"]
    return fixed(store, audit_store(store, safe).findings)


def fix_chosen(store: Store, chosen: Collection[Finding]) -> Change:
    """The findings are looked for again, so this can follow another writer's change."""
    titles = {finding.key: finding.fix.title for finding in chosen if finding.fix}
    found = audit_store(store, {finding.code for finding in chosen}).findings
    return fixed(store, [each.choosing(titles[each.key]) for each in found if each.key in titles])


def fixed(store: Store, findings: Iterable[Finding]) -> Change:
    builder, count = StoreBuilder(store), 0
    fixes = [(each.folder, each.fix.step) for each in findings if each.fix and each.fix.step]
    for name, step in sorted(fixes, key=lambda fix: _LAST.get(fix[1].function, 0)):
        try:
            step.function(builder, *step.arguments)
            count += 1
        except EditError as error:
            builder.notes.append(f"{name} is not fixed: {error}")
    return builder.build(f"Fix {counted(count, 'finding')} in the store")
