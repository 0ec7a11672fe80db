"""Tell which problems a change brings and which it fixes, for hooks and memories alike."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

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
