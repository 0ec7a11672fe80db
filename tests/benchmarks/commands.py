"""Commands as whole processes, each beside its peer where there is one."""

import json
import os
import shlex
import sys

from tests.benchmarks.figures import Figure, median, process
from tests.support.repository import BIN

REFERENCE = os.environ.get("MEMHOOKS_REFERENCE")
SAMPLED_PLANS = 1_000
SAFE_LOAD = """
import pathlib, yaml
for path in pathlib.Path("store").rglob("*.memory.md"):
    yaml.safe_load(path.read_text().split("---")[1])
"""


def timed(repo, words, stdin="", program=BIN / "memhooks", statuses=(0,), **options):
    """`{n}` stands for the number of the run."""

    def attempt(number):
        arguments = shlex.split(words.replace("{n}", str(number)))
        return process(
            [program, *arguments], repo.path, stdin.replace("{n}", str(number)), statuses
        )

    return median(attempt, **options)


def _every_plan_by_reference(repo):
    """Past SAMPLED_PLANS hooks, an even sample is timed and scaled up."""
    hooks = repo.git("ls-files", "*MEMHOOKS.md").splitlines()
    sample = hooks[:: max(len(hooks) // SAMPLED_PLANS, 1)]
    folders = "".join(f"{os.path.dirname(name) or '.'}\n" for name in sample)
    command = ["xargs", "-n1", REFERENCE, "explain", "--format", "json"]
    return Figure(process(command, repo.path, folders).seconds * len(hooks) / len(sample))


def hook_jobs(repo, deepest):
    def beside(job, words, stdin=""):
        yield f"`{job}`", timed(repo, words, stdin)
        if REFERENCE:
            theirs = (text.replace("{n}", "1{n}") for text in (words, stdin))
            yield f"reference `{job}`", timed(repo, *theirs, program=REFERENCE)

    yield "`explain --all`", timed(repo, "explain --all --format json")
    if REFERENCE:
        yield "reference `explain`, each folder", _every_plan_by_reference(repo)
    yield from beside("explain", f"explain {deepest} --format json")
    call = {"hook_event_name": "pre_llm_call", "cwd": f"{repo.root}/{deepest}"}
    yield "`context`", timed(repo, "context", json.dumps(call))
    yield "`audit --no-cache`", timed(repo, "audit --no-cache", statuses=(0, 1))
    yield "`audit --fix`", timed(repo, "audit --fix", statuses=(0, 1), runs=1)
    yield "`undo` of that", timed(repo, "undo", statuses=(0, 1), runs=1)
    yield "`redo` of that", timed(repo, "redo", statuses=(0, 1), runs=1)
    repo.run("undo")
    cue = f"--cwd {deepest} --query 'Cue {{n}}'"
    yield "`note`", timed(repo, f"note {cue}")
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
    if REFERENCE:
        yield "reference `note`", timed(repo, f"note {cue}", program=REFERENCE)
    for number in range(20):
        repo.write(f"{deepest}/new{number}.py")
    call |= {"hook_event_name": "post_tool_call", "tool_input": {"path": "new{n}.py"}}
    yield from beside("event", "event", json.dumps(call))


def legacy_jobs(repo, deepest):
    yield "`migrate`", timed(repo, "migrate")
    yield "`migrate --apply`", timed(repo, "migrate --apply", runs=1)


def memory_jobs(repo, deepest):
    yield "`mnemonic-validate`", timed(repo, "store", program=BIN / "mnemonic-validate")
    yield "`mnemonic-migrate-mif`", timed(repo, "store", program=BIN / "mnemonic-migrate-mif")
    yield "PyYAML `safe_load`", timed(repo, f"-c '{SAFE_LOAD}'", program=sys.executable)
    applying = timed(repo, "store --apply", program=BIN / "mnemonic-migrate-mif", runs=1)
    yield "`mnemonic-migrate-mif --apply`", applying
