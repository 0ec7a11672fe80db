"""The commands that people and agents wait for, each as a whole process."""

import itertools
import json
import os
import sys
from functools import partial

from tests.benchmarks.measuring import Job, command, first_time, repeated, timed
from tests.support.model import model_folder

REFERENCE = os.environ.get("MEMHOOKS_REFERENCE")
SAMPLED_PLANS = 200
FINDINGS_OR_NONE = (0, 1)  # exit statuses
SAFE_LOAD = """
import pathlib, yaml
for path in pathlib.Path("store").rglob("*.memory.md"):
    yaml.safe_load(path.read_text().split("---")[1])
"""


def _reference(repo, words):
    """The name and the run of a job's peer, if the reference is installed."""
    return ("the reference", partial(timed, REFERENCE, words, repo.path)) if REFERENCE else ()


def _every_plan_by_reference(repo):
    """It has no `--all`, so it runs once a folder. An even sample is timed and scaled up."""
    hooks = repo.git("ls-files", "*MEMHOOKS.md").splitlines()
    sample = hooks[:: max(len(hooks) // SAMPLED_PLANS, 1)]
    folders = "".join(f"{os.path.dirname(name) or '.'}\n" for name in sample)
    seconds = timed("xargs", f"-n1 {REFERENCE} explain --format json", repo.path, stdin=folders)
    return seconds * len(hooks) / len(sample)


def scans(repo, deepest):
    hook = repo.path / deepest / "MEMHOOKS.md"
    for words in ("validate --all", "prune --all --dry-run"):
        peer = _reference(repo, words)
        yield Job(f"`{words}`, repeated", repeated(command(repo, words), hook), *peer)
        yield Job(f"`{words}`, from cold", first_time(repo, words), *peer)
    peer = ("the reference", partial(_every_plan_by_reference, repo)) if REFERENCE else ()
    yield Job("Every folder's plan", command(repo, "explain --all --format json"), *peer)
    audit = command(repo, "audit", statuses=FINDINGS_OR_NONE)
    yield Job("`audit`, repeated", repeated(audit, hook))


def small_jobs(repo, deepest):
    numbers = itertools.count()
    bare_python = (
        '`python -c "import json"`',
        partial(timed, sys.executable, "-c 'import json'", repo.path),
    )

    def context(session):
        event = {
            "hook_event_name": "PostToolUse",
            "session_id": session,
            "cwd": repo.root,
            "tool_name": "Read",
            "tool_input": {"file_path": str(next((repo.path / deepest).glob("*.py")))},
        }
        return command(repo, "context --agent claude-code", stdin=json.dumps(event))

    def note():
        return f"note --cwd {deepest} --query 'Who packs crate {next(numbers)}?'"

    # The first run delivers, and the median leaves it out.
    yield Job("`context`, nothing new", context("known"), *bare_python, runs=41)
    yield Job(
        "`context`, a first delivery", lambda install: context(f"new{next(numbers)}")(install)
    )
    explain = f"explain {deepest} --format json"
    yield Job("`explain`", command(repo, explain), *_reference(repo, explain))
    peer = ("the reference", lambda: timed(REFERENCE, note(), repo.path)) if REFERENCE else ()
    yield Job("`note`", lambda install: command(repo, note())(install), *peer)
    yield Job("`diff HEAD`", command(repo, "diff HEAD"))
    yield Job("`audit`", command(repo, "audit", statuses=FINDINGS_OR_NONE))


def memories(repo):
    validate = {"words": "store", "program": "mnemonic-validate"}
    memory = repo.path / "store/team0/m0.memory.md"
    peer = "PyYAML's `safe_load`", partial(timed, sys.executable, f"-c '{SAFE_LOAD}'", repo.path)
    yield Job("`mnemonic-validate`, repeated", repeated(command(repo, **validate), memory), *peer)
    yield Job("`mnemonic-validate`, from cold", first_time(repo, **validate), *peer)
    yield Job(
        "`mnemonic-audit`", command(repo, "store", "mnemonic-audit", statuses=FINDINGS_OR_NONE)
    )


def real_repository(repo):
    with_model = {"MEMHOOKS_MODEL": model_folder()}
    first_audit = first_time(repo, "audit", env=with_model, statuses=FINDINGS_OR_NONE)
    log = partial(timed, "git", "log -p --no-merges", repo.path)
    yield Job(
        "A first `audit`, with the model", first_audit, "`git log -p --no-merges`", log, runs=3
    )
    audit = command(repo, "audit", env=with_model, statuses=FINDINGS_OR_NONE)
    yield Job("`audit`, repeated", repeated(audit, repo.path / "MEMHOOKS.md"))
