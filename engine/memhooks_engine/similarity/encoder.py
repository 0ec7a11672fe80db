"""Turn texts into vectors with the sentence model, and find the texts whose vectors lie close.

Its libraries are optional and slow to import, so get an `Encoder` from `loading.load_encoder`.
"""

from __future__ import annotations

import functools
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from memhooks_engine.core.version import __version__
from memhooks_engine.similarity.model import TOKENIZER, Model, NoModel, Progress, unreported
from memhooks_engine.similarity.vector_cache import VectorCache

Vectors: TypeAlias = NDArray[np.float32]

_MOST_TOKENS = 128
_MOST_THREADS = 4
_MOST_PHRASES_KEPT = 20_000
_MOST_TEXTS_KEPT = 300  # with a vector for each token, so at most 200 KB each
_TOKEN_MATCH_BY_CHANCE = 0.2  # In any text, a token finds another that is a little like it.
_BATCH = 256
_BLOCK = 128  # rows compared at once, so that memory grows with the texts and not their square
_RUNTIME = "onnxruntime", "tokenizers"


class Encoder:
    """Turns texts into vectors of length 1, so the product of two is their cosine.

    Any thread may use it.
    """

    def __init__(self, model: Model) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It is read on import.
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        onnxruntime.disable_telemetry_events()
        # All that a text's vector depends on, besides the text.
        made_by = (model.identity, _MOST_TOKENS, __version__, *map(version, _RUNTIME))
        self._cache = VectorCache(repr(made_by))
        self.phrase_vector = functools.lru_cache(_MOST_PHRASES_KEPT)(self.vector)
        self._kept_tokens = functools.lru_cache(_MOST_TEXTS_KEPT)(self._token_vectors)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            tokenizer = Tokenizer.from_file(model.folder / TOKENIZER)
            tokenizer.padding = None
            tokenizer.truncation = Truncation(_MOST_TOKENS)
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(
                model.weights, options, ["CPUExecutionProvider"]
            )
            self._inputs = [each.name for each in self._session.get_inputs()]
            self.width = len(self.vector("a"))
        except Exception as error:  # Neither library has a base of its own.
            cause = str(error).partition("\n")[0]
            advice = "delete that folder to download it again" if model.revision else "name another"
            raise NoModel(
                f"the model in {model.folder} does not load ({cause}); {advice}"
            ) from None

    def closeness(self, one: str, other: str) -> float:
        """The cosine of two words or short phrases."""
        return float(self.phrase_vector(one) @ self.phrase_vector(other))

    def token_match(self, question: str, text: str) -> float:
        """How well `text` covers `question`: the mean cosine of each token with its best match.

        This is ColBERT's late interaction. It sees details that one vector for a text averages out.
        It is scaled like a cosine, so that unrelated texts get about 0.
        """
        cosines = _normalized(self._kept_tokens(question)) @ _normalized(self._kept_tokens(text)).T
        match = float(cosines.max(axis=1).mean())
        return (match - _TOKEN_MATCH_BY_CHANCE) / (1 - _TOKEN_MATCH_BY_CHANCE)

    def vector(self, text: str) -> Vectors:
        """The vector of one text, without the cache: for what is being typed."""
        mean = self._token_vectors(text).mean(axis=0)
        return _normalized(mean).astype(np.float16).astype(np.float32)  # rounded as in the cache

    def vectors(self, texts: Sequence[str], progress: Progress = unreported) -> Vectors:
        """A row for each text. What is done stays cached, even if `progress` raises."""
        rows = np.empty((len(texts), self.width), np.float32)
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
            for start in range(0, len(texts), _BATCH):
                batch = texts[start : start + _BATCH]
                known = self._cache.read(batch)
                if new := [text for text in dict.fromkeys(batch) if text not in known]:
                    made = (row.astype(np.float16).tobytes() for row in pool.map(self.vector, new))
                    fresh = dict(zip(new, made, strict=True))
                    self._cache.write(fresh)
                    known |= fresh
                joined = np.frombuffer(b"".join(map(known.__getitem__, batch)), np.float16)
                rows[start : start + len(batch)] = joined.reshape(len(batch), self.width)
                progress(start + len(batch), len(texts))
        return rows

    def index(
        self,
        texts: Sequence[str],
        earlier: VectorIndex | None = None,
        progress: Progress = unreported,
    ) -> VectorIndex:
        """An index for searching `texts`. It reuses the vectors of an `earlier` one."""
        return VectorIndex(self, texts, earlier, progress)

    def _token_vectors(self, text: str) -> Vectors:
        """The model's output: a row for each token, which stands for its meaning in this text."""
        # One text a run: a quantized model scales by its whole input, so in a batch a text's
        # vector would depend on its neighbours.
        readable = text.encode(errors="replace").decode()
        ids = np.array([self._tokenizer.encode(readable).ids], np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        outputs = self._session.run(None, {name: inputs[name] for name in self._inputs})
        tokens: Vectors = outputs[0][0]
        return tokens


class VectorIndex:
    """The vectors of a fixed set of texts. `Encoder.index` makes one."""

    def __init__(
        self,
        encoder: Encoder,
        texts: Sequence[str],
        earlier: VectorIndex | None,
        progress: Progress,
    ) -> None:
        self.encoder = encoder
        known = earlier._rows if earlier and earlier.encoder is encoder else {}
        old = [text for text in texts if text in known]
        new = [text for text in texts if text not in known]
        self._texts = old + new
        self._rows: dict[str, int] = {text: row for row, text in enumerate(self._texts)}
        self._vectors: Vectors = encoder.vectors(new, progress)
        if earlier and old:
            kept = earlier._vectors[[known[text] for text in old]]
            self._vectors = np.concatenate([kept, self._vectors])

    def vector_of(self, text: str) -> Vectors:
        vector: Vectors = self._vectors[self._rows[text]]
        return vector

    def nearest(self, text: str, count: int, least: float) -> list[tuple[str, float]]:
        """The texts closest to any `text`, closest first, each with its cosine."""
        scores = self._vectors @ self.encoder.vector(text)
        return _best(self._texts, scores, count, least)

    def nearest_before(
        self, texts: Sequence[str], start: int, count: int, least: float
    ) -> Iterator[tuple[str, list[tuple[str, float]]]]:
        """For each of `texts` from `start` on, the closest of those that come before it."""
        vectors = self._vectors[[self._rows[text] for text in texts]]
        for first in range(start, len(texts), _BLOCK):
            end = first + _BLOCK
            for row, scores in enumerate(vectors[first:end] @ vectors[:end].T, first):
                yield texts[row], _best(texts, scores[:row], count, least)

    def closest_other(
        self, texts: Sequence[str], among: Sequence[str], progress: Progress = unreported
    ) -> Iterator[tuple[str, str, float]]:
        """Each of `texts` with the closest text in `among` besides itself, and their cosine."""
        if not texts or not among:
            return
        columns = {text: column for column, text in enumerate(among)}
        candidates = self._vectors[[self._rows[text] for text in among]].T
        for start in range(0, len(texts), _BLOCK):
            block = texts[start : start + _BLOCK]
            all_scores = self._vectors[[self._rows[text] for text in block]] @ candidates
            for text, scores in zip(block, all_scores, strict=True):
                if text in columns:
                    scores[columns[text]] = -np.inf
                best = int(scores.argmax())
                if among[best] != text:
                    yield text, among[best], float(scores[best])
            progress(start + len(block), len(texts))


def _normalized(rows: Vectors) -> Vectors:
    scaled: Vectors = rows / np.linalg.norm(rows, axis=-1, keepdims=True)
    return scaled


def _best(
    texts: Sequence[str], scores: Vectors, count: int, least: float
) -> list[tuple[str, float]]:
    """At most `count` texts whose score is at least `least`, each with it, the highest first."""
    rows = np.flatnonzero(scores >= least)
    if len(rows) > count:
        rows = rows[np.argpartition(-scores[rows], count)[:count]]
    return sorted(
        ((texts[row], float(scores[row])) for row in rows.tolist()), key=lambda pair: -pair[1]
    )
