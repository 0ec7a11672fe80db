"""Finding names that are gone, in a long history."""

import subprocess

from tests.benchmarks.commands import timed
from tests.support.repository import cues


def long_history(repo, commits=5_000):
    """Each commit replaces the forty functions of one of fifty files."""
    stream = []
    for number in range(commits):
        code = "".join(f"def step_{number}_{n}(order):\n    return {n}\n" for n in range(40))
        stream += [
            "commit refs/heads/work",
            f"committer Ada <ada@example.invalid> {1_700_000_000 + number} +0000",
            "data 4\nWork",
            f"M 644 inline src/part{number % 50}.py\ndata {len(code)}\n{code}",
        ]
    text = "\n".join(stream).encode()
    subprocess.run(["git", "fast-import", "--quiet"], cwd=repo.path, input=text, check=True)
    repo.git("checkout", "-q", "work")
    repo.hook(".", cues(*(f"Why is step_{number}_0 slow?" for number in range(0, commits, 50))))
    return "."


INPUTS = {"5,000 commits": long_history}


def jobs(repo, deepest):
    yield "`audit --select MX213`, first", timed(repo, "audit --select MX213", runs=1)
    yield "`audit --select MX213`, again", timed(repo, "audit --select MX213")
