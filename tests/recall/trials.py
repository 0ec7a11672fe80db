"""The checks of checks.py against a real Hindsight and a real Mem0: `make test-backends`."""

from pathlib import Path

import pytest

from memhooks_engine.similarity.encoder import Encoder
from memhooks_engine.similarity.model import Model
from tests.recall.checks import TestHindsight, TestMem0, key, mem0_file  # noqa: F401
from tests.recall.servers import Recorder, call, embed_with, real_hindsight
from tests.support.model import model_folder


@pytest.fixture(scope="module")
def hindsight(tmp_path_factory):
    with real_hindsight(tmp_path_factory.mktemp("hindsight")) as port:

        def pass_on(request):
            authorization = request.headers.get("Authorization")
            return call(port, "POST", request.path, request.body, authorization)

        with Recorder("hindsight", pass_on) as server:
            yield server


@pytest.fixture(scope="module")
def embedder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        encoder = Encoder(Model("test", Path(model_folder())))
    with Recorder("embedder", embed_with(encoder)) as server:
        yield server
