"""Telling what became of something that is gone, by its words alone.

Unlike the audit's test for duplicates this may be generous: a reviewer is shown both sides.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Set
from typing import TypeVar

from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.reading.model import LIST_KEYS, Hook

Key = TypeVar("Key", bound=Hashable)

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"(?=([{_UNSPACED}]{{2}}))|([^\W_{_UNSPACED}]+)")
_ENDING = re.compile(r"(?<=\w{3})(?:ie[sd]|y|ing|e[sd]|(?<!s)s|e)$")
# What nearly any cue may say, whatever it is about.
_STOCK = frozenset(
    """a about an and any are as at be been by did do does for from had has have here how in is it
    its of on or our over should that the there this to was we were what when where which who why
    with choose chose chosen pick picked decide decided decision decisions know known made past
    previous prior earlier recall use used""".split()
)
_TOO_COMMON = 200  # A word that so many share tells nothing, and would make the work quadratic.


def words(text: str) -> set[str]:
    found = (pair or word for pair, word in _WORD.findall(text.casefold()))
    return {_ENDING.sub("", word)[:6] for word in found if word not in _STOCK}


def hook_words(hook: Hook) -> set[str]:
    """Those that outlast a rename of its folder."""
    texts = [hook.guidance]
    for item in (item for key in LIST_KEYS for item in hook.items(key)):
        if generated.has_stock_text(item):
            anchors = filter(None, map(generated.file_named, item.resources))
            texts += [name.rpartition("/")[2].partition(".")[0] for name in anchors]
        else:
            texts.append(item.text)
    return words(" ".join(texts))


def best_pairs(
    gone: Mapping[Key, Set[str]], come: Mapping[Key, Set[str]], least: Callable[[Key, Key], float]
) -> Iterator[tuple[Key, Key]]:
    """The likest first, and each key once. `least` is the share of words that a pair must have."""
    holders: dict[str, list[Key]] = {}
    for key, its_words in gone.items():
        for word in its_words:
            holders.setdefault(word, []).append(key)
    scored = []
    for new, new_words in come.items():
        lists = (holders.get(word, ()) for word in sorted(new_words))
        rivals = Counter(old for keys in lists if len(keys) <= _TOO_COMMON for old in keys)
        for old, _ in rivals.most_common(10):
            share = 2 * len(gone[old] & new_words) / (len(gone[old]) + len(new_words))
            if share >= least(old, new):
                scored.append((share - least(old, new), old, new))
    olds, news = set[Key](), set[Key]()
    for _, old, new in sorted(scored, key=lambda score: -score[0]):
        if old not in olds and new not in news:
            olds.add(old)
            news.add(new)
            yield old, new
