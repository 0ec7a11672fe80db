"""The checks of checks.py through the real clients, against what `make test-backends` recorded."""

import pytest

from tests.recall.checks import TestHindsight, TestMem0, key, mem0_file  # noqa: F401
from tests.recall.servers import Replayer


@pytest.fixture(scope="module")
def hindsight():
    with Replayer("hindsight") as server:
        yield server


@pytest.fixture(scope="module")
def embedder():
    with Replayer("embedder") as server:
        yield server
