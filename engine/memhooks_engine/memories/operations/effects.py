"""What a change does to the whole store: the problems that come and go."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from memhooks_engine.core.diagnostics import Severity
from memhooks_engine.core.files.changes import Change
from memhooks_engine.memories.operations.texts import fault_of
from memhooks_engine.memories.reading import mif
from memhooks_engine.memories.reading.references import dead_links
from memhooks_engine.memories.reading.rules import DEAD_LINK, RULES
from memhooks_engine.memories.reading.store import Store

_Problem = tuple[str, str, str]  # its code, its memory and its message
# Their own messages name other files, and would come and go whenever one of those moves.
_PLACELESS = {
    "MM034": "id: Another memory has this id",
    "MM040": "A relationship's target could mean several memories",
}


class Effect(NamedTuple):
    """One kind of problem, however many memories have it."""

    code: str
    severity: Severity
    message: str
    names: tuple[str, ...]
    comes: bool


def effects_of(store: Store, change: Change) -> list[Effect]:
    """Those that come first, and errors before warnings."""
    after = store.after(change)
    moved = {f.takes_from[0]: f.name for f in change.files if f.before is None and f.takes_from}
    # Prose is parsed only where a link can have changed its meaning.
    names = {file.name for file in change.files}
    versions = [side.memories[n] for side in (store, after) for n in names if n in side.memories]
    known = Counter((memory.path, memory.id, memory.slug) for memory in versions)
    words = {w.lower() for (_, *both), n in known.items() if n == 1 for w in both if w}
    names |= {
        name
        for name, memory in store.memories.items()
        if words and (text := (memory.text or "").lower()) and any(w in text for w in words)
    }
    was, now = Counter(_problems(store, names, moved)), Counter(_problems(after, names, {}))
    hidden = {name for name, memory in after.memories.items() if not memory.body_start}
    gone = Counter(p for p in was - now if p[1] not in hidden)
    effects = [*_grouped(now - was, True), *_grouped(gone, False)]
    return sorted(effects, key=lambda each: (not each.comes, each.severity != "error", each.code))


def _problems(store: Store, in_prose: set[str], moved: Mapping[str, str]) -> Iterator[_Problem]:
    for memory, problem in store.problems:
        name, fault = store.name_of(memory), fault_of(problem)
        message = problem._replace(field=fault.field).summary()
        yield problem.code, moved.get(name, name), _PLACELESS.get(problem.code, message)
    for name in in_prose & store.memories.keys():
        memory = store.memories[name]
        for target in dead_links(store, memory).keys() - {link.target for link in memory.links}:
            message = f"The link to {mif.written_target(target)} leads nowhere"
            yield DEAD_LINK, moved.get(name, name), message


def _grouped(problems: Counter[_Problem], comes: bool) -> Iterator[Effect]:
    by_code: dict[str, list[_Problem]] = {}
    for problem in sorted(problems):
        by_code.setdefault(problem[0], []).append(problem)
    for code, alike in by_code.items():
        first, *others = dict.fromkeys(message for _, _, message in alike)
        message = f"{first} (and {len(others):,} like it)" if others else first
        names = tuple(dict.fromkeys(name for _, name, _ in alike))
        yield Effect(
            code, RULES[code].severity if code in RULES else "warning", message, names, comes
        )
