"""Working something out for each file of a scan, but only for those that have changed."""

import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Generic, TypeVar, cast

from memhooks_engine.core import cache_switch
from memhooks_engine.core.cache import database
from memhooks_engine.core.files import folders
from memhooks_engine.core.parallel import parallel_map

Learned = TypeVar("Learned")

_SAVED_FOR_ONE = 200  # Saving this many answers takes about as long as working out a few.


def is_worth_saving(new: int, total: int) -> bool:
    return new > total // _SAVED_FOR_ONE


Entry = TypeVar("Entry")
_PART = 1000


class Table(Generic[Entry]):
    """Entries by name, kept in parts. Rivals' parts may mix, so each entry has to prove itself."""

    def __init__(self, root: str, section: str) -> None:
        self._root, self._section = root, section
        self._parts: list[dict[str, Entry]] = []
        while not self._parts or len(self._parts[-1]) == _PART:
            part = database.load(root, f"{section} {len(self._parts)}")
            self._parts.append(cast(dict[str, Entry], part or {}))

    def entries(self) -> dict[str, Entry]:
        return {name: entry for part in self._parts for name, entry in part.items()}

    def save(self, entries: Mapping[str, Entry]) -> None:
        """Only the parts that differ are written, so keep the order of `entries()`."""
        rest, old = iter(entries.items()), self._parts
        self._parts = [
            dict(itertools.islice(rest, _PART)) for _ in range(len(entries) // _PART + 1)
        ]
        for number, part in enumerate(self._parts):
            if old[number : number + 1] != [part]:
                database.save(self._root, f"{self._section} {number}", part)


class Memo(Generic[Learned]):
    """One section of the cache. Each answer is filed by a name, and holds while its key does.

    A key is made of the stamps of all that the answer came from; None matches nothing. `holds`
    rejects an answer that came from more than that.
    """

    def __init__(
        self, root: str, section: str, holds: Callable[[Learned], bool] = lambda answer: True
    ) -> None:
        self._table = Table[tuple[Hashable, Learned]](root, section)
        self._known, self._holds = self._table.entries(), holds
        self._current: dict[str, tuple[Hashable, Learned]] = {}
        self._news = 0

    def recall(self, name: str, key: Hashable) -> Learned | None:
        entry = self._known.get(name)
        if entry is None or entry[0] != key or not self._holds(entry[1]):
            return None
        self._current[name] = entry
        return entry[1]

    def learn(self, name: str, key: Hashable, answer: Learned) -> None:
        if key is not None and self._holds(answer):
            self._current[name] = key, answer
            self._news += 1

    def save(self, top: str = folders.ROOT) -> None:
        """Names below `top` that were neither recalled nor learned are gone."""
        if is_worth_saving(self._news, len(self._current)):
            known, current = self._known.items(), self._current
            staying = {n: e for n, e in known if n in current or not folders.contains(top, n)}
            self._table.save(staying | current)

    def each(
        self, work: Callable[[str], Learned], keys: Iterable[tuple[str, Hashable]]
    ) -> Iterator[tuple[str, Learned]]:
        """Each name with its answer, the known ones first. `keys` has all the names."""
        missed = {}
        for name, key in keys:
            if (answer := self.recall(name, key)) is None:
                missed[name] = key
            else:
                yield name, answer
        for (name, key), answer in zip(missed.items(), parallel_map(work, missed), strict=True):
            self.learn(name, key, answer)
            yield name, answer
        self.save()

    def map(
        self,
        work: Callable[[str], Learned],
        keys: Iterable[tuple[str, Hashable]],
        top: str = folders.ROOT,
    ) -> list[Learned]:
        """The answer for each name, in order. `keys` has all the names below `top`."""
        if cache_switch.is_off():
            return list(parallel_map(work, (name for name, _ in keys)))
        answers: list[Learned | None] = []
        missed: list[tuple[int, str, Hashable]] = []

        def unknown() -> Iterator[str]:
            for name, key in keys:
                answers.append(answer := self.recall(name, key))
                if answer is None:
                    missed.append((len(answers) - 1, name, key))
                    yield name

        for number, answer in enumerate(parallel_map(work, unknown())):
            position, name, key = missed[number]
            answers[position] = answer
            self.learn(name, key, answer)
        self.save(top)
        return cast(list[Learned], answers)
