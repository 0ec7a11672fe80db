"""Commands as whole processes, each beside its peer where there is one."""

import json
import os
import shlex

from tests.benchmarks.figures import RUNS, Figure, median, process
from tests.support.repository import BIN

REFERENCE = os.environ.get("MEMHOOKS_REFERENCE")
SAMPLED_PLANS = 1_000


def attempt_at(repo, words, stdin="", program=BIN / "memhooks", statuses=(0,)):
    """`{n}` stands for the number of the run."""

    def attempt(number):
        arguments = shlex.split(words.replace("{n}", str(number)))
        return process(
            [program, *arguments], repo.path, stdin.replace("{n}", str(number)), statuses
        )

    return attempt


def timed(repo, *arguments, runs=RUNS, **options):
    return median(attempt_at(repo, *arguments, **options), runs)


def _every_plan_by_reference(repo):
    """Past SAMPLED_PLANS hooks, an even sample is timed and scaled up."""
    hooks = repo.git("ls-files", "*MEMHOOKS.md").splitlines()
    sample = hooks[:: max(len(hooks) // SAMPLED_PLANS, 1)]
    folders = "".join(f"{os.path.dirname(name) or '.'}\n" for name in sample)
    command = ["xargs", "-n1", REFERENCE, "explain", "--format", "json"]
    return Figure(process(command, repo.path, folders).seconds * len(hooks) / len(sample))


def hook_jobs(repo, deepest):
    yield "`explain --all`", timed(repo, "explain --all --format json")
    if REFERENCE:
        yield "reference `explain`, each folder", _every_plan_by_reference(repo)
    yield "`explain`", timed(repo, explain := f"explain {deepest} --format json")
    if REFERENCE:
        yield "reference `explain`", timed(repo, explain, program=REFERENCE)
    call = {"hook_event_name": "pre_llm_call", "cwd": f"{repo.root}/{deepest}"}
    yield "`context`", timed(repo, "context", json.dumps(call))
    yield "`audit --no-cache`", timed(repo, "audit --no-cache", statuses=(0, 1))
    yield "`audit --fix`", timed(repo, "audit --fix", statuses=(0, 1), runs=1)
    yield "`undo` of that", timed(repo, "undo", statuses=(0, 1), runs=1)
    yield "`redo` of that", timed(repo, "redo", statuses=(0, 1), runs=1)
    repo.run("undo")
    cue = f"--cwd {deepest} --query 'Cue {{n}}'"
    timed(repo, f"note {cue}")  # for the jobs below
    yield "`validate --changed`", timed(repo, "validate --changed")
    yield "`diff`, one hook", timed(repo, "diff HEAD")
    yield "`edit`", timed(repo, f"edit {cue} --priority 0.5")
    yield "`move` to the root", timed(repo, f"move {cue} --to . --copy", runs=1)
    yield "`diff`, the root", timed(repo, "diff HEAD")
    yield "`remove`", timed(repo, f"remove {cue}")
    yield "`init`", timed(repo, "init")
    yield "`setup`", timed(repo, "setup")
    yield "`history`", timed(repo, "history")
    yield "`rule`", timed(repo, "rule MX105")


def legacy_jobs(repo, deepest):
    yield "`migrate`", timed(repo, "migrate")
    yield "`migrate --apply`", timed(repo, "migrate --apply", runs=1)


def memory_jobs(repo, deepest):
    yield "`mnemonic-migrate-mif`", timed(repo, "store", program=BIN / "mnemonic-migrate-mif")
    applying = timed(repo, "store --apply", program=BIN / "mnemonic-migrate-mif", runs=1)
    yield "`mnemonic-migrate-mif --apply`", applying
