"""Load the sentence model once for the whole process, importing its libraries only then."""

from __future__ import annotations

import functools
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from memhooks_engine.similarity.model import Model, ready_model

if TYPE_CHECKING:
    from memhooks_engine.similarity.encoder import Encoder

_loading = threading.Lock()


def load_encoder() -> Encoder:
    """The chosen model, loaded once. It never downloads. Raises NoModel."""
    with _loading:
        return _encoder_of(ready_model())


@functools.lru_cache(maxsize=1)
def _encoder_of(model: Model) -> Encoder:
    from memhooks_engine.similarity.encoder import Encoder

    # Python waits for a pool at exit. A daemon thread that it ends inside the runtime aborts it.
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(Encoder, model).result()
