"""Match texts by the words that they share, such as a deleted cue to its likely rewording.

The answer is a guess. Reviews and conflicts use it to show two texts side by side, and nothing
is ever settled by it.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Set
from typing import Generic, TypeVar

from memhooks_engine.similarity.words import STOP_WORDS, stem

Key = TypeVar("Key", bound=Hashable)

# In scripts that are written without spaces, each two neighbouring characters stand as a word.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"(?=([{UNSPACED}]{{2}}))|([^\W_{UNSPACED}]+)")
# What nearly any cue may say, whatever it is about.
_STOCK_WORDS = STOP_WORDS | frozenset(
    """over choose chose chosen pick picked decide decided decision decisions know known made past
    previous prior earlier recall use used""".split()
)
_COMPARED_LETTERS = 6  # of each stem, so that a mended ending leaves the word the same
_TOO_COMMON = 200  # A word that so many share tells nothing, and would make the work quadratic.
_MOST_CANDIDATES = 10  # for each text that is looked up


def words(text: str) -> set[str]:
    """The stems of the words that say what a text is about."""
    found = (pair or word for pair, word in _WORD.findall(text.casefold()))
    return {stem(word)[:_COMPARED_LETTERS] for word in found if word not in _STOCK_WORDS}


class OverlapIndex(Generic[Key]):
    """Finds the texts that share the most words with another, without comparing all of them."""

    def __init__(self, words_of: Mapping[Key, Set[str]]) -> None:
        self._words_of = words_of
        self._keys_with: dict[str, list[Key]] = {}
        for key, its_words in words_of.items():
            for word in its_words:
                self._keys_with.setdefault(word, []).append(key)

    def alike(self, wanted: Set[str]) -> Iterator[tuple[Key, float]]:
        """The likeliest few, each with the share of words that it has in common with `wanted`."""
        candidates: Counter[Key] = Counter()
        for word in sorted(wanted):
            if len(keys := self._keys_with.get(word, ())) <= _TOO_COMMON:
                candidates.update(keys)
        for key, _ in candidates.most_common(_MOST_CANDIDATES):
            its_words = self._words_of[key]
            yield key, 2 * len(its_words & wanted) / (len(its_words) + len(wanted))


def best_pairs(
    deleted: Mapping[Key, Set[str]],
    added: Mapping[Key, Set[str]],
    least: Callable[[Key, Key], float],
) -> Iterator[tuple[Key, Key]]:
    """Pair deleted keys with added ones by their words, the likest first and each key once.

    `least` gives the share of words that a pair must have in common.
    """
    index = OverlapIndex(deleted)
    scored = []
    for new, new_words in added.items():
        for old, share in index.alike(new_words):
            if share >= least(old, new):
                scored.append((share - least(old, new), old, new))
    paired_old: set[Key] = set()
    paired_new: set[Key] = set()
    for _, old, new in sorted(scored, key=lambda score: -score[0]):
        if old not in paired_old and new not in paired_new:
            paired_old.add(old)
            paired_new.add(new)
            yield old, new
