"""Comparing cues by meaning, with the model downloaded already."""

import os
import tempfile
import time
from unittest import mock

from memhooks_engine.hooks.audit.cue_neighbours import CueNeighbours
from tests.benchmarks.commands import attempt_at, timed
from tests.benchmarks.figures import Figure, in_turns, median
from tests.benchmarks.scans import again, by_reference
from tests.support.model import model_folder


def hook_jobs(repo, deepest):
    with (
        tempfile.TemporaryDirectory() as cache,
        mock.patch.dict(os.environ, MEMHOOKS_MODEL=model_folder(), XDG_CACHE_HOME=cache),
    ):
        yield "`audit`, the first time", timed(repo, "audit", statuses=(0, 1), runs=1)
        hook = repo.path / deepest / "MEMHOOKS.md"
        audit = again(hook, attempt_at(repo, "audit", statuses=(0, 1)))
        yield from in_turns({"`audit`, again": audit, **by_reference(repo, "validate --all")})
        repo.run("note", "--query", "Why is the dock closed on Sundays?", cwd=deepest)
        yield "`audit`, one new cue", timed(repo, "audit", statuses=(0, 1), runs=1)
        neighbours = CueNeighbours(repo.tree())

        def attempt(number):
            started = time.perf_counter()
            neighbours.of(f"Why is depot {number} closed?")
            return Figure(time.perf_counter() - started)

        yield "nearest neighbours", median(attempt)
