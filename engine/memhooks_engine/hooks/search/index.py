"""Fuzzy search over everything in the hooks.

Each typed word is matched against the vocabulary, which is far smaller than the texts.
"""

import functools
import operator
import re
import sys
from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from memhooks_engine.core.values import leaves
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.reading.model import CUE_LISTS, GUIDANCE, NOUNS, QUERIES, Hook, Item
from memhooks_engine.hooks.search.postings import Postings
from memhooks_engine.similarity.typos import close_matches

_WORD = re.compile(r"[^\W_]+")
_BETWEEN_PARAGRAPHS = re.compile(r"\n\s*\n|\n[ \t]*[-*] ")
_MAX_WORDS = 12


class Hit(NamedTuple):
    noun: str
    text: str
    folder: str
    key: str = ""  # the part of the hook that holds it; empty for a path
    item: Item | None = None
    inner: tuple[str, ...] = ()  # the path of a setting inside `backends`


def _hits_in(hook: Hook) -> Iterator[Hit]:
    folder = hook.folder
    for key, items in hook.lists.items():
        yield from (Hit(NOUNS[key], wording.brief(i.text), folder, key, i) for i in items)
    for cue in (cue for cue in hook.queries if cue.fields):
        for key in CUE_LISTS:
            names = map(wording.named, cue.listed(key))
            yield from (Hit(NOUNS[key], name, folder, QUERIES, cue) for name in names)
        yield from (Hit("role", role, folder, QUERIES, cue) for role in cue.roles)
        for setting in leaves(cue.backends):
            yield Hit("backend", wording.setting(*setting), folder, QUERIES, cue)
    for path, value in leaves(hook.backends):
        yield Hit("backend", wording.setting(path, value), folder, "backends", inner=path)
    for key, text in (("scope", hook.scope), ("sensitivity", hook.sensitivity)):
        if text:
            yield Hit(key, text, folder, key)
    for paragraph in filter(None, _BETWEEN_PARAGRAPHS.split(hook.guidance)):
        yield Hit(GUIDANCE, " ".join(paragraph.split()), folder, GUIDANCE)


def _hits_of(owner: str | Hook) -> Iterable[Hit]:
    return [Hit("folder", owner, owner)] if isinstance(owner, str) else _hits_in(owner)


class SearchIndex:
    """It holds ranks, not hits. Those of shorter texts are lower, and so closer."""

    def __init__(self, hooks: Iterable[Hook], paths: Iterable[str]) -> None:
        self._owners: list[str | Hook] = [*sorted(paths), *hooks]
        self._firsts = array("I")  # the number of each owner's first hit
        by_word: dict[str, array[int]] = defaultdict(lambda: array("I"))
        by_length: dict[int, array[int]] = defaultdict(lambda: array("I"))
        number = 0
        for owner in self._owners:
            self._firsts.append(number)
            for hit in _hits_of(owner):
                by_length[len(hit.text)].append(number)
                for word in set(_WORD.findall(hit.text.casefold())):
                    by_word[word].append(number)
                number += 1
        self._numbers = array("I", chain.from_iterable(map(by_length.pop, sorted(by_length))))
        ranks = self._numbers[:]
        for rank, number in enumerate(self._numbers):
            ranks[number] = rank
        postings = self._postings = Postings(
            len(ranks),
            ((word, map(ranks.__getitem__, by_word.pop(word))) for word in list(by_word)),
        )

        @functools.lru_cache(_MAX_WORDS * len(_GRADES))  # A key changes one of the typed words.
        def holding(grade: int, typed: str) -> int:
            return postings.holding_any(_GRADES[grade](postings.words, typed))

        self._holding = holding

    def search(self, typed: str, limit: int = 100) -> list[Hit]:
        words = _WORD.findall(typed.casefold())[:_MAX_WORDS]
        # Those in which every word matches well come first.
        found: dict[int, None] = {}
        for grade in range(len(_GRADES)):
            if words and len(found) < limit:
                common = functools.reduce(operator.and_, (self._holding(grade, w) for w in words))
                found |= dict.fromkeys(islice(self._postings.ranks_in(common), limit))
        hits_of = functools.cache(lambda owner: list(_hits_of(self._owners[owner])))
        numbers = [self._numbers[rank] for rank in found][:limit]
        owners = [bisect_right(self._firsts, number) - 1 for number in numbers]
        return [hits_of(o)[n - self._firsts[o]] for o, n in zip(owners, numbers, strict=True)]


def _exactly(words: list[str], typed: str) -> list[str]:
    return [typed]


def _starting(words: list[str], typed: str) -> list[str]:
    return words[bisect_left(words, typed) : bisect_left(words, typed + chr(sys.maxunicode))]


def _like(words: list[str], typed: str) -> list[str]:
    alike = [word for word in words if typed in word]
    if len(typed) > 3 and typed.isalpha():
        alike += close_matches(typed, words)
    if not alike:
        abbreviated = re.compile("".join(f"[^{c}]*+{c}" for c in map(re.escape, typed)))
        alike = list(filter(abbreviated.match, words))
    return alike


_GRADES = _exactly, _starting, _like  # ever wider choices of the sorted vocabulary
