"""Find the pairs of texts that ask the same, or the opposite. Such a pair is a link.

Links are cached, so that each run compares only the texts that are new.
"""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Callable, Collection, Iterator, Set
from typing import TYPE_CHECKING, NamedTuple

from memhooks_engine.core.cache import sections
from memhooks_engine.similarity.loading import load_encoder
from memhooks_engine.similarity.model import NoModel, ready_model
from memhooks_engine.similarity.paraphrases import LEAST_COSINE, Candidate, asks_the_same
from memhooks_engine.similarity.rewording import (
    MOST_RIVALS,
    is_opposite,
    is_reworded,
    opposite_key,
    rewording_key,
)
from memhooks_engine.similarity.words import Wording, is_readable

if TYPE_CHECKING:
    from memhooks_engine.similarity.encoder import VectorIndex

_MOST_BY_MEANING = 16  # candidates that are checked for one text
_WORTH_CACHING = 20  # texts

# Reports progress: what is being done, how much is done, and of how much.
Stage = Callable[[str, int, int], object]


class _Link(NamedTuple):
    """Two texts that ask the same, or the opposite."""

    one: str
    other: str
    is_same: bool  # or else they are opposites


class _Keys(NamedTuple):
    """Digests of what a text must share with another for the two to be compared at all.

    A text is left out of a comparison for which its key is empty.
    """

    rewording: bytes
    opposite: bytes
    code: bytes  # its numbers and identifiers, for the comparison by meaning


class _Compared(NamedTuple):
    """What the cache keeps. It has digests in place of texts, which may be removed as secrets."""

    keys: dict[bytes, _Keys]  # by the digest of each text that was compared with all the others
    links: list[tuple[bytes, bytes, bool]]


class Links(NamedTuple):
    """For each text, the others that ask the same and those that ask the opposite."""

    same: dict[str, set[str]]
    opposite: dict[str, set[str]]
    unchecked: str = ""  # why only words were compared, and what would help


class Linker:
    """Compares a changing set of texts, and caches what it found for `root`. For one thread."""

    def __init__(self, root: str, by_meaning: bool = True) -> None:
        self._root = root
        self.by_meaning = by_meaning
        self._model: str | None = None
        self._broken: dict[str, str] = {}  # models that failed to load, with the reason
        self._compared: dict[str, _Keys] = {}
        self._links: list[_Link] = []
        self._index: VectorIndex | None = None

    def count_new(self, texts: Collection[str]) -> int:
        """How many of `texts` the next comparison has to work on."""
        self._load(self._model_to_use()[0], texts)
        return sum(text not in self._compared for text in texts)

    def links(self, texts: Set[str], stage: Stage = lambda *_: None) -> Links:
        """Compare `texts`. It never downloads; without the model, words alone are compared."""
        model, unchecked = self._model_to_use()
        try:
            self._update(model, texts, stage)
        except NoModel as error:
            unchecked = str(error)
            self._broken[model] = unchecked
            self._update("", texts, stage)
        links = Links({}, {}, unchecked)
        for one, other, is_same in self._links:
            partners = links.same if is_same else links.opposite
            partners.setdefault(one, set()).add(other)
            partners.setdefault(other, set()).add(one)
        return links

    def _model_to_use(self) -> tuple[str, str]:
        """The model's identity; or an empty one, and why there is none."""
        if not self.by_meaning:
            return "", ""
        try:
            model = ready_model().identity
        except NoModel as error:
            return "", str(error)
        return ("", self._broken[model]) if model in self._broken else (model, "")

    def _load(self, model: str, texts: Collection[str]) -> None:
        """Start from the cached links of `model`, unless those are loaded already."""
        if model != self._model:
            self._model = model
            kept = sections.load(self._root, f"links {model}")
            keys, links = kept if isinstance(kept, _Compared) else _Compared({}, [])
            text_of = {_digest(text): text for text in texts} if keys else {}
            self._compared = {text: keys[name] for name, text in text_of.items() if name in keys}
            self._links = [
                _Link(text_of[one], text_of[other], is_same)
                for one, other, is_same in links
                if one in text_of and other in text_of
            ]

    def _save(self, model: str) -> None:
        name_of = {text: _digest(text) for text in self._compared}
        keys = {name_of[text]: key for text, key in self._compared.items()}
        links = [(name_of[one], name_of[other], is_same) for one, other, is_same in self._links]
        sections.save(self._root, f"links {model}", _Compared(keys, links))

    def _update(self, model: str, texts: Set[str], stage: Stage) -> None:
        """Forget the texts that are gone, and compare the new ones with all the others."""
        self._load(model, texts)
        if self._compared.keys() == texts:
            return
        keys = {text: key for text, key in self._compared.items() if text in texts}
        links = [link for link in self._links if link.one in texts and link.other in texts]
        new = sorted(text for text in texts if text not in keys)
        keys.update((text, _keys_of(Wording.of(text))) for text in new)
        links += _links_by_words(keys, new)
        if model:
            links += self._links_by_model(keys, new, stage)
        self._compared = keys
        self._links = links
        if new and len(keys) >= _WORTH_CACHING:
            self._save(model)

    def _links_by_model(
        self, keys: dict[str, _Keys], new: list[str], stage: Stage
    ) -> Iterator[_Link]:
        """The paraphrases of the `new` texts. Raises NoModel."""
        groups = _grouped({text: key.code for text, key in keys.items() if is_readable(text)}, new)
        if not groups:
            return
        encoder = load_encoder()
        needed = [text for group, _ in groups for text in group]
        index = encoder.index(needed, self._index, functools.partial(stage, "reading cues"))
        self._index = index

        def candidate(text: str) -> Candidate:
            return Candidate(Wording.of(text), index.vector_of(text))

        total = sum(len(group) - start for group, start in groups)
        candidates = (
            each
            for group, start in groups
            for each in index.nearest_before(group, start, _MOST_BY_MEANING, LEAST_COSINE)
        )
        for done, (text, others) in enumerate(candidates, 1):
            for other, _ in others:
                if asks_the_same(candidate(text), candidate(other), encoder):
                    yield _Link(text, other, True)
            stage("comparing cues", done, total)


def _links_by_words(keys: dict[str, _Keys], new: list[str]) -> Iterator[_Link]:
    """The links of the `new` texts that need no model: slight rewordings, and opposites."""
    rewordings = _grouped({text: key.rewording for text, key in keys.items()}, new)
    opposites = _grouped({text: key.opposite for text, key in keys.items()}, new)
    for groups, is_linked in (rewordings, is_reworded), (opposites, is_opposite):
        for group, start in groups:
            rivals = [(other, Wording.of(other)) for other in group[:MOST_RIVALS]]
            for place, text in enumerate(group[start:], start):
                wording = Wording.of(text)
                for other, other_wording in rivals[:place]:
                    if is_linked(wording, other_wording):
                        yield _Link(text, other, is_same=is_linked is is_reworded)


def _keys_of(wording: Wording) -> _Keys:
    rewording = rewording_key(wording)
    opposite = opposite_key(wording)
    return _Keys(
        rewording=_digest(rewording) if rewording else b"",
        opposite=_digest(opposite) if opposite else b"",
        code=_digest(sorted(wording.code)) if wording.words else b"",
    )


def _digest(value: object) -> bytes:
    return hashlib.blake2b(ascii(value).encode(), digest_size=8).digest()


def _grouped(key_of: dict[str, bytes], new: list[str]) -> list[tuple[list[str], int]]:
    """Group the texts that share a key, for those keys that a new text has.

    Each group has its known texts first, and comes with the position of its first new one.
    """
    new_by_key: dict[bytes, list[str]] = {}
    for text in new:
        if key := key_of.get(text):
            new_by_key.setdefault(key, []).append(text)
    known_by_key: dict[bytes, list[str]] = {key: [] for key in new_by_key}
    for text in key_of.keys() - new:
        if key_of[text] in known_by_key:
            known_by_key[key_of[text]].append(text)
    groups = [(sorted(known) + new_by_key[key], len(known)) for key, known in known_by_key.items()]
    return [(texts, start) for texts, start in groups if len(texts) > 1]
