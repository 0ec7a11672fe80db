"""Matching deleted texts to added ones by word overlap: is this the reworded cue?

The answer is a guess. Reviews and conflicts use it to show two texts side by side, and nothing
is ever settled by it.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Set
from typing import TypeVar

from memhooks_engine.similarity.stems import STOP_WORDS, stem

Key = TypeVar("Key", bound=Hashable)

# In scripts that are written without spaces, each two neighbouring characters stand as a word.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"(?=([{_UNSPACED}]{{2}}))|([^\W_{_UNSPACED}]+)")
# What nearly any cue may say, whatever it is about.
_STOCK_WORDS = STOP_WORDS | frozenset(
    """over choose chose chosen pick picked decide decided decision decisions know known made past
    previous prior earlier recall use used""".split()
)
_COMPARED_LETTERS = 6  # of each stem, so that a mended ending leaves the word the same
_TOO_COMMON = 200  # A word that so many share tells nothing, and would make the work quadratic.
_MOST_CANDIDATES = 10  # for each added text


def words(text: str) -> set[str]:
    """The stems of the words that say what a text is about."""
    found = (pair or word for pair, word in _WORD.findall(text.casefold()))
    return {stem(word)[:_COMPARED_LETTERS] for word in found if word not in _STOCK_WORDS}


def best_pairs(
    deleted: Mapping[Key, Set[str]],
    added: Mapping[Key, Set[str]],
    least: Callable[[Key, Key], float],
) -> Iterator[tuple[Key, Key]]:
    """Pair deleted keys with added ones by their words, the likest first and each key once.

    `least` gives the share of words that a pair must have in common.
    """
    deleted_with: dict[str, list[Key]] = {}
    for key, its_words in deleted.items():
        for word in its_words:
            deleted_with.setdefault(word, []).append(key)
    scored = []
    for new, new_words in added.items():
        lists = (deleted_with.get(word, ()) for word in sorted(new_words))
        candidates = Counter(old for keys in lists if len(keys) <= _TOO_COMMON for old in keys)
        for old, _ in candidates.most_common(_MOST_CANDIDATES):
            share = 2 * len(deleted[old] & new_words) / (len(deleted[old]) + len(new_words))
            if share >= least(old, new):
                scored.append((share - least(old, new), old, new))
    paired_old: set[Key] = set()
    paired_new: set[Key] = set()
    for _, old, new in sorted(scored, key=lambda score: -score[0]):
        if old not in paired_old and new not in paired_new:
            paired_old.add(old)
            paired_new.add(new)
            yield old, new
