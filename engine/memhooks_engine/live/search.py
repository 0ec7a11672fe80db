"""Fuzzy search over everything in the hooks.

Each typed word is matched against the vocabulary, which is far smaller than the texts.
"""

import heapq
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from memhooks_engine.hooks.model import NOUNS, QUERIES, Hook, Item
from memhooks_engine.plans import wording

_WORD = re.compile(r"[^\W_]+")
_MAX_WORDS = 12


class Hit(NamedTuple):
    noun: str
    text: str
    folder: str
    key: str = ""  # the list that holds `item`; empty for a path
    item: Item | None = None


class SearchIndex:
    def __init__(self, hooks: Iterable[Hook], paths: Iterable[str]) -> None:
        hits = [Hit("folder", name, name) for name in sorted(paths)]
        for hook in hooks:
            for key, items in hook.lists.items():
                hits += [
                    Hit(NOUNS[key], wording.brief(item.text), hook.folder, key, item)
                    for item in items
                ]
            for cue in hook.queries:
                for key in ("entities", "resources", "tags"):
                    names = map(wording.named, cue.listed(key))
                    hits += [Hit(NOUNS[key], name, hook.folder, QUERIES, cue) for name in names]
        self._hits = sorted(
            hits, key=lambda hit: len(hit.text)
        )  # A shorter text is a closer match.
        self._postings: dict[str, list[int]] = defaultdict(list)
        for number, hit in enumerate(self._hits):
            for word in set(_WORD.findall(hit.text.casefold())):
                self._postings[word].append(number)
        self._vocabulary = list(self._postings)

    def search(self, typed: str, limit: int = 200) -> list[Hit]:
        grades = [self._matches(word) for word in _WORD.findall(typed.casefold())[:_MAX_WORDS]]
        if not grades:
            return []
        # Those in which every word matches well come first.
        found: dict[int, None] = {}
        for grade in range(3):
            common = set.intersection(*(sets[grade] for sets in grades))
            found |= dict.fromkeys(heapq.nsmallest(limit, common))
        return [self._hits[number] for number in found][:limit]

    def _matches(self, typed: str) -> list[set[int]]:
        """Three ever wider sets of hits: with that word, a word that starts so, or one like it."""
        containing = [word for word in self._vocabulary if typed in word]
        alike = containing
        if len(typed) > 3 and typed.isalpha():
            slips = 1 if len(typed) < 8 else 2
            near = process.extract(
                typed, self._vocabulary, scorer=OSA.distance, score_cutoff=slips, limit=20
            )
            alike = containing + [word for word, *_ in near]
        if not alike:
            abbreviated = re.compile("".join(f"[^{c}]*+{c}" for c in map(re.escape, typed)))
            alike = list(filter(abbreviated.match, self._vocabulary))
        starting = [word for word in containing if word.startswith(typed)]
        exact = [typed] if typed in self._postings else []
        return [
            set().union(*map(self._postings.__getitem__, words))
            for words in (exact, starting, alike)
        ]
