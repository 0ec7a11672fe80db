"""Validating a store with and without the cache, and auditing it."""

import os
import tempfile
from unittest import mock

from tests.benchmarks.commands import timed
from tests.support.model import model_folder
from tests.support.repository import BIN


def memory_jobs(repo, deepest):
    validate, audit = BIN / "mnemonic-validate", BIN / "mnemonic-audit"
    yield "`mnemonic-validate --no-cache`", timed(repo, "store --no-cache", program=validate)
    with (
        tempfile.TemporaryDirectory() as cache,
        mock.patch.dict(os.environ, MEMHOOKS_MODEL=model_folder(), XDG_CACHE_HOME=cache),
    ):
        repo.run("store", program=validate.name)
        (repo.path / "store/team0/m0.memory.md").touch()
        yield "`mnemonic-validate`, one changed", timed(repo, "store", program=validate, runs=1)
        options = {"program": audit, "statuses": (0, 1)}
        yield "`mnemonic-audit`, the first time", timed(repo, "store", runs=1, **options)
        yield "`mnemonic-audit` again", timed(repo, "store", **options)
