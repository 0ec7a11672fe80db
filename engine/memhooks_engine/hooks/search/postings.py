"""Which of many ranked texts hold which words.

A set of texts is an integer with a bit for each, the highest for rank 0. So `&` intersects two
in microseconds, however common their words are.
"""

from array import array
from collections.abc import Iterable, Iterator
from itertools import chain

_HELD = ord("1")


class Postings:
    def __init__(self, count: int, ranks_by_word: Iterable[tuple[str, Iterable[int]]]) -> None:
        self._count = count
        self._common: dict[str, int] = {}  # where the bits take less room than a list would
        self._rare: dict[str, array[int]] = {}
        for word, ranks in ranks_by_word:
            listed = array("I", ranks)
            if len(listed) * listed.itemsize * 8 > count:
                self._common[word] = self._bits(listed)
            else:
                self._rare[word] = listed
        self.words = sorted([*self._common, *self._rare])

    def holding_any(self, words: list[str]) -> int:
        found = self._bits(chain.from_iterable(filter(None, map(self._rare.get, words))))
        for bits in filter(None, map(self._common.get, words)):
            found |= bits
        return found

    def ranks_in(self, bits: int) -> Iterator[int]:
        """Lowest first."""
        digits, rank = f"{bits:0{self._count}b}" if bits else "", -1
        while (rank := digits.find("1", rank + 1)) >= 0:
            yield rank

    def _bits(self, ranks: Iterable[int]) -> int:
        digits = bytearray(b"0") * self._count
        for rank in ranks:
            digits[rank] = _HELD
        return int(digits or b"0", 2)
