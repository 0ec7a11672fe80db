"""Which of many texts ask the same, or the opposite. Only new texts are ever compared."""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Callable, Collection, Iterator, Set
from typing import TYPE_CHECKING, NamedTuple

from memhooks_engine.core.cache import database
from memhooks_engine.similarity.model import WHY_NOT, NoModel, chosen_model, readiness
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
    from memhooks_engine.similarity.index import VectorIndex

_MOST_BY_MEANING = 16  # candidates that are checked for one text
_WORTH_KEEPING = 20  # texts
_NO_KEY = bytes(8)
_REWORDING, _OPPOSITE, _CODE = slice(0, 8), slice(8, 16), slice(16, 24)  # of `_keys_of`

Stage = Callable[[str, int, int], object]  # what is being done, how much is done, of how much


class _Link(NamedTuple):
    one: str
    other: str
    is_same: bool  # or else they are opposites


class _Compared(NamedTuple):
    """What the cache keeps. It has digests in place of texts, which may be removed as secrets."""

    keys: dict[bytes, bytes]  # of each text; each was compared with all the others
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
        self._compared: dict[str, bytes] = {}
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
        state = readiness() if self.by_meaning else "off"
        if state != "ready":
            return "", WHY_NOT.get(state, "")
        try:
            model = chosen_model().identity
        except NoModel as error:
            return "", str(error)
        return ("", self._broken[model]) if model in self._broken else (model, "")

    def _load(self, model: str, texts: Collection[str]) -> None:
        if model != self._model:
            self._model = model
            kept = database.load(self._root, f"links {model}")
            keys, links = kept if isinstance(kept, _Compared) else _Compared({}, [])
            text_of = {_digest(ascii(text)): text for text in texts} if keys else {}
            self._compared = {text: keys[name] for name, text in text_of.items() if name in keys}
            self._links = [
                _Link(text_of[one], text_of[other], is_same)
                for one, other, is_same in links
                if one in text_of and other in text_of
            ]

    def _save(self, model: str) -> None:
        name_of = {text: _digest(ascii(text)) for text in self._compared}
        keys = {name_of[text]: key for text, key in self._compared.items()}
        links = [(name_of[one], name_of[other], is_same) for one, other, is_same in self._links]
        database.save(self._root, f"links {model}", _Compared(keys, links))

    def _unlink_all_but(self, texts: Collection[str]) -> None:
        self._links = [link for link in self._links if link.one in texts and link.other in texts]

    def _update(self, model: str, texts: Set[str], stage: Stage) -> None:
        self._load(model, texts)
        keys = self._compared  # It is changed in place: a copy can take tens of megabytes.
        if keys.keys() == texts:
            return
        self._model = None  # Whatever stops this halfway, the next call starts from the cache.
        for text in [text for text in keys if text not in texts]:
            del keys[text]
        self._unlink_all_but(texts)
        if new := sorted(text for text in texts if text not in keys):
            keys.update((text, _keys_of(Wording.of(text))) for text in new)
            self._links += self._by_words(keys, new)
            if model:
                self._links += self._by_model(keys, new, stage)
            if len(keys) >= _WORTH_KEEPING:
                self._save(model)
        self._model = model

    def _by_words(self, keys: dict[str, bytes], new: list[str]) -> Iterator[_Link]:
        for part, holds in (_REWORDING, is_reworded), (_OPPOSITE, is_opposite):
            for group, start in _grouped(keys, new, part):
                rivals = [(other, Wording.of(other)) for other in group[:MOST_RIVALS]]
                for place, text in enumerate(group[start:], start):
                    wording = Wording.of(text)
                    for other, other_wording in rivals[:place]:
                        if holds(wording, other_wording):
                            yield _Link(text, other, holds is is_reworded)

    def _by_model(self, keys: dict[str, bytes], new: list[str], stage: Stage) -> Iterator[_Link]:
        readable = {text: key for text, key in keys.items() if is_readable(text)}
        groups = _grouped(readable, [text for text in new if text in readable], _CODE)
        if not groups:
            return
        from memhooks_engine.similarity.encoder import load_encoder
        from memhooks_engine.similarity.index import VectorIndex

        encoder = load_encoder()
        needed = [text for group, _ in groups for text in group]
        index = self._index = VectorIndex(
            encoder, needed, self._index, functools.partial(stage, "reading cues")
        )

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


def _keys_of(wording: Wording) -> bytes:
    """Digests of what it must share with a text to be compared. Wordings take far more memory."""
    keys = rewording_key(wording), opposite_key(wording), wording.words and sorted(wording.code)
    return b"".join(_NO_KEY if key in ("", ()) else _digest(ascii(key)) for key in keys)


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=len(_NO_KEY)).digest()


def _grouped(keys: dict[str, bytes], new: list[str], part: slice) -> list[tuple[list[str], int]]:
    """Group the texts that share a key, for those keys that a new text has.

    Each group has its known texts first, and comes with the position of its first new one.
    """
    fresh: dict[bytes, list[str]] = {}
    for text in new:
        fresh.setdefault(keys[text][part], []).append(text)
    fresh.pop(_NO_KEY, None)
    old: dict[bytes, list[str]] = {}
    for text in sorted({text for text, key in keys.items() if key[part] in fresh}.difference(new)):
        old.setdefault(keys[text][part], []).append(text)
    groups = ((old.get(key, []), texts) for key, texts in fresh.items())
    return [(known + texts, len(known)) for known, texts in groups if known or len(texts) > 1]
