"""Fuzzy search over everything in the hooks.

Each typed word is matched against the vocabulary, which is far smaller than the texts.
"""

import heapq
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from memhooks_engine.hooks.model import CUE_LISTS, GUIDANCE, NOUNS, QUERIES, Hook, Item
from memhooks_engine.plans import wording
from memhooks_engine.values import leaves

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


class SearchIndex:
    def __init__(self, hooks: Iterable[Hook], paths: Iterable[str]) -> None:
        hits = [Hit("folder", name, name) for name in sorted(paths)]
        hits += (hit for hook in hooks for hit in _hits_in(hook))
        self._hits = sorted(hits, key=lambda hit: len(hit.text))  # The shorter, the closer.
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
