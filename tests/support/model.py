"""The sentence model, downloaded once into the virtual environment."""

import functools
import os
import sys
from pathlib import Path
from unittest import mock

import pytest
from filelock import FileLock

from memhooks_engine.similarity import model


def needs_the_runtime():
    """It has no build for Python 3.15 yet. On earlier ones, lacking it is a failure."""
    if sys.version_info >= (3, 15):
        pytest.importorskip("onnxruntime")


@functools.cache
def model_folder():
    needs_the_runtime()
    cache = Path(sys.prefix, "model-cache")
    cache.mkdir(exist_ok=True)
    settings = {"XDG_CACHE_HOME": str(cache), "HOME": str(cache), model.VARIABLE: ""}
    with FileLock(cache / "lock"), mock.patch.dict(os.environ, settings):
        if model.readiness() == "not downloaded":
            model.download()
        return str(model.chosen_model().folder)
