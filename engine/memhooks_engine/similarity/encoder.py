"""Texts to vectors. Import it only once `model.readiness()` is "ready"."""

import functools
import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from memhooks_engine.core.version import __version__
from memhooks_engine.similarity.model import (
    TOKENIZER,
    Model,
    NoModel,
    Progress,
    chosen_model,
    unreported,
)
from memhooks_engine.similarity.vector_cache import VectorCache

Vectors: TypeAlias = NDArray[np.float32]

_MOST_TOKENS = 128
_MOST_THREADS = 4
_MOST_PARTS = 20_000
_BATCH = 256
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
        self.part = functools.lru_cache(_MOST_PARTS)(self.vector)  # of a word or phrase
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
        return float(self.part(one) @ self.part(other))

    def vector(self, text: str) -> Vectors:
        """The vector of one text, without the cache: for what is being typed."""
        # One text a run: a quantized model scales by its whole input, so in a batch a text's
        # vector would depend on its neighbours.
        readable = text.encode(errors="replace").decode()
        ids = np.array([self._tokenizer.encode(readable).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        tokens = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
        mean: Vectors = tokens.mean(axis=0)
        return (mean / np.linalg.norm(mean)).astype(np.float16).astype(np.float32)  # as cached

    def vectors(self, texts: Sequence[str], progress: Progress = unreported) -> Vectors:
        """A row for each text. What is done stays cached, even if `progress` raises."""
        rows = np.empty((len(texts), self.width), np.float32)
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
            for start in range(0, len(texts), _BATCH):
                batch = texts[start : start + _BATCH]
                known = self._cache.read(batch)
                if new := [text for text in dict.fromkeys(batch) if text not in known]:
                    made = (row.astype(np.float16).tobytes() for row in pool.map(self.vector, new))
                    self._cache.write(fresh := dict(zip(new, made, strict=True)))
                    known |= fresh
                joined = np.frombuffer(b"".join(map(known.__getitem__, batch)), np.float16)
                rows[start : start + len(batch)] = joined.reshape(len(batch), self.width)
                progress(start + len(batch), len(texts))
        return rows


_loading = threading.Lock()


@functools.lru_cache(maxsize=1)
def _loaded(model: Model) -> Encoder:
    # Python waits for a pool at exit. A daemon thread that it ends inside the runtime aborts it.
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(Encoder, model).result()


def load_encoder() -> Encoder:
    """The chosen model, loaded once. It never downloads. Raises NoModel."""
    with _loading:
        return _loaded(chosen_model())
