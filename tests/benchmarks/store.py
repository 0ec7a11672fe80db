"""Validating a store with and without the cache, beside PyYAML, and auditing it."""

import os
import sys
import tempfile
from unittest import mock

from tests.benchmarks.commands import attempt_at, timed
from tests.benchmarks.figures import in_turns
from tests.benchmarks.scans import again
from tests.support.model import model_folder
from tests.support.repository import BIN

SAFE_LOAD = """
import pathlib, yaml
for path in pathlib.Path("store").rglob("*.memory.md"):
    yaml.safe_load(path.read_text().split("---")[1])
"""


def memory_jobs(repo, deepest):
    validate, audit = BIN / "mnemonic-validate", BIN / "mnemonic-audit"
    memory, cached = repo.path / "store/team0/m0.memory.md", attempt_at(repo, "store", "", validate)
    yield from in_turns(
        {
            "`mnemonic-validate`, again": again(memory, cached),
            "`mnemonic-validate --no-cache`": attempt_at(repo, "store --no-cache", "", validate),
            "PyYAML `safe_load`": attempt_at(repo, f"-c '{SAFE_LOAD}'", "", sys.executable),
        }
    )
    with (
        tempfile.TemporaryDirectory() as cache,
        mock.patch.dict(os.environ, MEMHOOKS_MODEL=model_folder(), XDG_CACHE_HOME=cache),
    ):
        options = {"program": audit, "statuses": (0, 1)}
        yield "`mnemonic-audit`, the first time", timed(repo, "store", runs=1, **options)
        yield "`mnemonic-audit` again", timed(repo, "store", **options)
