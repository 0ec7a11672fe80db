"""Compare the problems before and after a change, for hooks and memories alike.

That tells which come and go, and so whether an edit or a repair of one file may be written.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from memhooks_engine.core.errors import EditError

Problem = TypeVar("Problem")


def new_and_fixed(
    before: Iterable[Problem], after: Iterable[Problem], *keys: Callable[[Problem], Hashable]
) -> tuple[list[Problem], list[Problem]]:
    """The problems that only `after` has, and those that only `before` has, each in its order.

    Two problems are the same if a key is equal for them. The keys are tried in turn, so the
    strictest goes first. A problem pairs with one other at most: a second copy of it is new.
    """
    new = list(after)
    fixed = list(before)
    for key in keys:
        new, fixed = _unpaired(new, fixed, key), _unpaired(fixed, new, key)
    return new, fixed


def _unpaired(
    problems: list[Problem], others: list[Problem], key: Callable[[Problem], Hashable]
) -> list[Problem]:
    partners = Counter(map(key, others))
    unpaired = []
    for problem in problems:
        if partners[key(problem)]:
            partners[key(problem)] -= 1
        else:
            unpaired.append(problem)
    return unpaired


class Fault(NamedTuple):
    """One problem of a file, in the form that hooks and memories share."""

    code: str
    field: str  # where a code has several; without list positions, which an edit may shift
    message: str
    line: int | None
    serious: bool

    @property
    def kind(self) -> tuple[str, str]:
        return self.code, self.field

    def is_like(self, other: "Fault") -> bool:
        """Whether the two are the same but for their place."""
        return self.kind == other.kind and self.message == other.message


class FileFaults(NamedTuple):
    """All that is wrong with one version of a file."""

    faults: Sequence[Fault] = ()
    parsed: bool = True  # if not, its fault hides whatever else is wrong

    def find(self, wanted: Fault) -> int | None:
        """The position of `wanted` among the faults, though other edits may have moved it."""
        distances = {
            position: abs((fault.line or 0) - (wanted.line or 0))
            for position, fault in enumerate(self.faults)
            if fault.is_like(wanted)
        }
        return min(distances, key=distances.__getitem__, default=None)


class Repair(NamedTuple):
    """A quick fix: its title, and the whole text of the file after it."""

    title: str
    text: str


def added_error(old: FileFaults, new: FileFaults) -> Fault | None:
    """An error that `new` has more often than `old`, preferably one with a new message."""
    before = [fault for fault in old.faults if fault.serious]
    after = [fault for fault in new.faults if fault.serious]
    if not after or not old.parsed:
        return None
    added, _ = new_and_fixed(
        before, after, lambda fault: (fault.kind, fault.message), lambda fault: fault.kind
    )
    return added[0] if added else None


def require_no_new_errors(name: str, old: FileFaults, new: FileFaults) -> None:
    """Raise EditError if an edit adds an error. It may leave those that were there."""
    if fault := added_error(old, new):
        place = name + (f":{fault.line}" if fault.line else "")
        raise EditError(f"{fault.message} ({fault.code} at {place})")


def verified_repair(
    fault: Fault,
    old: FileFaults,
    propose: Callable[[], Repair | None],
    judge: Callable[[str], FileFaults],
) -> Repair | None:
    """What `propose` makes, if that is seen to remove `fault` and to add no error."""
    try:
        repair = propose()
    except EditError:  # The editor cannot change this layout exactly.
        return None
    if repair is None:
        return None

    def count(version: FileFaults) -> int:
        # A parser that stops on a later line has got past this one.
        alike = filter(fault.is_like, version.faults)
        return sum(old.parsed or other.line == fault.line for other in alike)

    new = judge(repair.text)
    return repair if count(new) < count(old) and not added_error(old, new) else None


def no_repair(code: str) -> EditError:
    """The error for a problem that has no quick fix."""
    return EditError(f"there is no quick fix for this {code}; open its line", remedy="open")
