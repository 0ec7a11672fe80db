"""Find the problems that a change brings to a store of memories, and those that it fixes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from memhooks_engine.core.diagnostics import Severity
from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.files.faults import new_and_fixed
from memhooks_engine.memories.operations.builder import fault_of, link_words, may_link
from memhooks_engine.memories.reading import mif
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.memories.reading.references import dead_links
from memhooks_engine.memories.reading.rules import DEAD_LINK, RULES
from memhooks_engine.memories.reading.store import Store

# Their own messages name other files, and would seem new whenever one of those moves.
_PLACELESS = {
    "MM034": "id: Another memory has this id",
    "MM040": "A relationship's target could mean several memories",
}


class ProblemGroup(NamedTuple):
    """One kind of problem, however many memories have it."""

    code: str
    severity: Severity
    message: str
    names: tuple[str, ...]
    is_new: bool  # or else fixed


class _Problem(NamedTuple):
    code: str
    memory: str  # by its name after the change
    message: str


def problem_changes(store: Store, change: Change) -> list[ProblemGroup]:
    """The new problems, then the fixed ones; among each, errors before warnings."""
    after = store.after(change)
    new_names = {
        file.takes_from[0]: file.name
        for file in change.files
        if file.before is None and file.takes_from
    }
    suspects = _whose_links_may_differ(store, after, change)
    new, fixed = new_and_fixed(
        _problems(store, suspects, new_names),
        _problems(after, suspects, {}),
        lambda problem: problem,
    )
    # A memory without readable frontmatter hides its other problems, and fixes none.
    unreadable = {name for name, memory in after.memories.items() if not memory.body_start}
    fixed = [problem for problem in fixed if problem.memory not in unreadable]
    return [*_grouped(new, is_new=True), *_grouped(fixed, is_new=False)]


def _whose_links_may_differ(before: Store, after: Store, change: Change) -> set[str]:
    """The changed memories, and those that mention an id or a slug that appears or vanishes.

    Finding the links in a memory's prose takes time, so it is done only for these.
    """
    names = {file.name for file in change.files}
    differing: list[Memory] = []
    for name in names:
        old = before.memories.get(name)
        new = after.memories.get(name)
        if not (old and new and old.id == new.id):
            differing += filter(None, (old, new))
    if words := link_words(differing):
        names.update(
            name for name, memory in before.memories.items() if may_link(memory.text or "", words)
        )
    return names


def _problems(store: Store, suspects: set[str], new_names: Mapping[str, str]) -> Iterator[_Problem]:
    """All that validation finds, and the dead links in the prose of the `suspects`."""
    for memory, problem in store.problems:
        name = store.name_of(memory)
        message = problem._replace(field=fault_of(problem).field).summary()
        yield _Problem(
            problem.code, new_names.get(name, name), _PLACELESS.get(problem.code, message)
        )
    for name in suspects & store.memories.keys():
        memory = store.memories[name]
        for target in dead_links(store, memory).keys() - {link.target for link in memory.links}:
            message = f"The link to {mif.written_target(target)} leads nowhere"
            yield _Problem(DEAD_LINK, new_names.get(name, name), message)


def _grouped(problems: list[_Problem], is_new: bool) -> list[ProblemGroup]:
    by_code = defaultdict(list)
    for problem in sorted(problems):
        by_code[problem.code].append(problem)
    groups = []
    for code, alike in by_code.items():
        message, *others = dict.fromkeys(problem.message for problem in alike)
        if others:
            message += f" (and {len(others):,} like it)"
        severity = RULES[code].severity if code in RULES else "warning"
        names = tuple(dict.fromkeys(problem.memory for problem in alike))
        groups.append(ProblemGroup(code, severity, message, names, is_new))
    return sorted(groups, key=lambda group: group.severity != "error")
