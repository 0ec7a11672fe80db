"""The history of cues, in a repository of its own beside the input."""

import random
import subprocess

from tests.benchmarks.commands import timed
from tests.support.repository import Repository, cues, hook_text

COMMITS, CUES, HOOKS = 2_000, 500, 10


def _commits():
    """Every fourth adds a cue, and the others change a priority."""
    rng, hooks = random.Random(1), [{} for _ in range(HOOKS)]
    for number in range(COMMITS):
        newest, step = divmod(number, COMMITS // CUES)
        cue = rng.randrange(newest + 1) if step else newest
        hook = hooks[cue % HOOKS]
        hook[cue] = f"query: Why approach {cue}?\n    priority: {rng.randrange(100) / 100}"
        text = hook_text(cues(*hook.values()))
        yield f"commit refs/heads/main\ncommitter T <t@example.invalid> {number} +0000\ndata 0\n"
        yield f"M 644 inline f{cue % HOOKS}/MEMHOOKS.md\ndata {len(text)}\n{text}\n"


def hook_jobs(repo, deepest):
    yield "`cues`", timed(repo, "cues")
    old = Repository(repo.path.with_name("history"))
    stream = "".join(_commits()).encode()
    subprocess.run(["git", "fast-import", "--quiet"], cwd=old.path, input=stream, check=True)
    old.git("reset", "-q", "--hard")
    yield f"`cues`, {CUES} over {COMMITS:,} commits", timed(old, "cues")
