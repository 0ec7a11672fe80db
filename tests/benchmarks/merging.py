"""The merge driver and `resolve`, on the deepest hook with a cue added on each side."""

import contextlib
import subprocess

from memhooks_engine.core.frontmatter.editing.editor import edit
from memhooks_engine.core.frontmatter.editing.operations import Append
from memhooks_engine.core.frontmatter.reading.document import parse_document
from tests.benchmarks.commands import timed
from tests.benchmarks.figures import median, process
from tests.support.repository import BIN


def hook_jobs(repo, deepest):
    base = parse_document(repo.text(deepest))

    def attempt(number):
        repo.write("base", base.text)
        for side in ("ours", "theirs"):
            repo.write(side, edit(base, [Append(("recall_queries",), f"Why {side}?")]).text)
        return process([BIN / "memhooks", "merge-driver", "base", "ours", "theirs"], repo.path)

    yield "`merge-driver`", median(attempt)
    repo.git("clean", "-qf")
    for side in ("theirs", "ours"):
        repo.git("checkout", "-qb", side, "main")
        added = edit(base, [Append(("recall_queries",), f"Why {side}?")])
        repo.write(f"{deepest}/MEMHOOKS.md", added.text)
        repo.commit()
    with contextlib.suppress(subprocess.CalledProcessError):
        repo.git("merge", "theirs")
    assert "<<<<<<<" in repo.text(deepest)
    yield "`resolve`", timed(repo, "resolve", runs=1)
    repo.git("checkout", "-qf", "main")
