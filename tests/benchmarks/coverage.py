"""Coverage of 500 cues, once the store has been read."""

import os
import random
import time
from unittest import mock

from memhooks_engine.core.files.roots import locate
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_engine.live.pacing import Pace
from memhooks_engine.live.store import LiveStore
from tests.benchmarks.figures import Figure
from tests.support.model import model_folder
from tests.support.repository import Repository


def memory_jobs(repo, deepest):
    with mock.patch.dict(os.environ, MEMHOOKS_MODEL=model_folder()):
        yield from _coverage(repo)


def _coverage(repo):
    live = LiveStore(str(repo.path / "store"), None, Pace())
    live.scan()
    memories, choose = live.snapshot().in_order, random.Random(1).choice
    cues = (f"  - 'Why {n}: {choose(memories).title}?'\n" for n in range(500))
    asking = Repository(repo.path.parent / "asking")
    asking.write("MEMHOOKS.md", f"---\nschema: memhooks/v2\nrecall_queries:\n{''.join(cues)}---\n")
    tree = WorkingTree(locate(asking.root))
    for job in "coverage of 500 cues, the first time", "coverage again, after a change":
        with open(memories[0].path, "a") as file:
            file.write("More.\n")
        live.refresh([live.latest.name_of(memories[0])])
        started = time.perf_counter()
        *_, coverage = live.coverages(
            tree, {hook.folder: hook for hook in tree.chain(".")}, lambda: None
        )
        assert len(coverage.answers) == 500
        yield job, Figure(time.perf_counter() - started)
    live.stop()
