"""Fuzzy search over everything in the hooks.

Each typed word is matched against the vocabulary, which is far smaller than the texts.
"""

import heapq
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from memhooks_engine.core.values import leaves
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.reading.model import CUE_LISTS, GUIDANCE, NOUNS, QUERIES, Hook, Item
from memhooks_engine.similarity.typos import close_matches

_WORD = re.compile(r"[^\W_]+")
_BETWEEN_PARAGRAPHS = re.compile(r"\n\s*\n|\n[ \t]*[-*] ")
_MAX_WORDS = 12

# Picks, from all known words, those that match a typed one.
_Matcher = Callable[[Collection[str], str], list[str]]


class Hit(NamedTuple):
    """A text that can be found, and where it is."""

    noun: str  # what it is, such as "cue" or "role"
    text: str
    folder: str
    key: str = ""  # the part of the hook that holds it; empty for a path
    item: Item | None = None
    inner: tuple[str, ...] = ()  # the path of a setting inside `backends`


def _hits_in(hook: Hook) -> Iterator[Hit]:
    """List every searchable text of a hook."""
    folder = hook.folder
    for key, items in hook.lists.items():
        yield from (Hit(NOUNS[key], wording.brief(i.text), folder, key, i) for i in items)
    for cue in hook.queries:
        if not cue.fields:
            continue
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
    """An inverted index over the texts of some hooks, and the names of folders."""

    def __init__(self, hooks: Iterable[Hook], paths: Iterable[str]) -> None:
        hits = [Hit("folder", path, path) for path in sorted(paths)]
        for hook in hooks:
            hits += _hits_in(hook)
        # A shorter text is a closer match, so a hit's position in this list is its rank.
        self._hits = sorted(hits, key=lambda hit: len(hit.text))
        self._ranks_by_word: dict[str, list[int]] = defaultdict(list)
        for rank, hit in enumerate(self._hits):
            for word in set(_WORD.findall(hit.text.casefold())):
                self._ranks_by_word[word].append(rank)

    def search(self, typed: str, limit: int = 100) -> list[Hit]:
        """Find the texts that match every typed word: exactly, then by prefix, then loosely."""
        words = _WORD.findall(typed.casefold())[:_MAX_WORDS]
        found: dict[int, None] = {}
        for matcher in (_same_word, _words_starting_with, _similar_words):
            if not words or len(found) >= limit:
                break
            common = set.intersection(*(self._ranks_matching(word, matcher) for word in words))
            found |= dict.fromkeys(heapq.nsmallest(limit, common))
        return [self._hits[rank] for rank in found][:limit]

    def _ranks_matching(self, typed: str, matcher: _Matcher) -> set[int]:
        ranks: set[int] = set()
        for word in matcher(self._ranks_by_word.keys(), typed):
            ranks.update(self._ranks_by_word[word])
        return ranks


def _same_word(words: Collection[str], typed: str) -> list[str]:
    return [typed] if typed in words else []


def _words_starting_with(words: Collection[str], typed: str) -> list[str]:
    return [word for word in words if word.startswith(typed)]


def _similar_words(words: Collection[str], typed: str) -> list[str]:
    """Find the words that contain `typed` or differ by a typo, or else that it abbreviates."""
    similar = [word for word in words if typed in word]
    if len(typed) > 3 and typed.isalpha():
        similar += close_matches(typed, words)
    if not similar:
        skips = (f"[^{letter}]*+{letter}" for letter in map(re.escape, typed))
        letters_in_order = re.compile("".join(skips))
        similar = [word for word in words if letters_in_order.match(word)]
    return similar
