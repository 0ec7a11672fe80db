"""Ours beside the reference command, on random trees. Set MEMHOOKS_REFERENCE to run it."""

import contextlib
import io
import json
import os
import random
import shutil
import subprocess
from collections import Counter
from unittest import mock

import pytest

from memhooks_engine.cli.main import dispatch
from memhooks_engine.cli.runtime import run_command
from memhooks_engine.hooks.edits.commands.stale_cues import stale_cues
from tests.support.repository import Repository
from tests.support.styled_yaml import ROLES, TEXTS, StyledFile, entries, random_hook

REFERENCE = os.environ.get("MEMHOOKS_REFERENCE")
SEEDS = range(int(os.environ.get("DIFFERENTIAL_SEEDS", "60")))
FOLDERS = [".", "a", "a/b", "c d"]
FILES = [f"{folder}/{name}" for folder in [*FOLDERS, "new"] for name in ("x.py", "é y", "z")]
ODD_VALUES = [None, "", " ", 7, -1, 0.5, True, [], {}, ["x"], [1], [None], {"k": 1}, {"": {}}, "x"]
ODD_KEYS = ["bank", "quer", "name", "roles", "priority", "kind", "type", "when", "tags", "backends"]

pytestmark = pytest.mark.skipif(not REFERENCE, reason="MEMHOOKS_REFERENCE is not set")


def ours(repo, arguments, stdin=""):
    output = io.StringIO()
    with (
        contextlib.chdir(repo.path),
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(io.StringIO()),
        mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()))),
        mock.patch("gc.disable"),
    ):
        status = run_command(lambda: dispatch(arguments))
    return status, output.getvalue().replace(repo.root, "ROOT")


def theirs(repo, arguments, stdin=""):
    done = subprocess.run(
        [REFERENCE, *arguments], cwd=repo.path, input=stdin, capture_output=True, text=True
    )
    return done.returncode, done.stdout.replace(repo.root, "ROOT")


def corrupt(rng, value):
    while (parts := [item for _, item in entries(value) if entries(item)]) and rng.random() < 0.7:
        value = rng.choice(parts)
    steps = [step for step, _ in entries(value)] + (ODD_KEYS if isinstance(value, dict) else [])
    value[rng.choice(steps)] = json.loads(json.dumps(rng.choice(ODD_VALUES)))


def random_tree(rng, repo, faults):
    for name in FILES:
        repo.write(name)
    for folder in FOLDERS:
        data = random_hook(rng)
        while rng.random() < faults:
            corrupt(rng, data)
        repo.write(f"{folder}/MEMHOOKS.md", StyledFile(rng, data).text.removeprefix("\ufeff"))


def plans(program, repo, roles=()):
    answers = [program(repo, ["explain", f, "--format", "json", *roles]) for f in [*FOLDERS, "new"]]
    # Dumping again compares the order of keys and the types of numbers too.
    return [(status, text and json.dumps(json.loads(text), indent=1)) for status, text in answers]


def assert_same_reading(rng, repo):
    command = ["validate", "--all", "--format", "json"]
    (status, text), (their_status, their_text) = ours(repo, command), theirs(repo, command)
    mine = [item for item in json.loads(text) if item["code"].startswith("MH")]
    found = json.loads(their_text)
    assert status == their_status
    assert Counter((d["path"], d["code"]) for d in mine) == Counter(
        (d["path"], d["code"]) for d in found
    )
    # The reference says 1:1 for an entry that is a mapping, having lost its place.
    placed = [d for d in found if d["code"] != "MH000" and d.get("line", 1) > 1]
    assert {place(d) for d in placed} <= {place(d) for d in mine}
    roles = [f"--role={role}" for role in rng.sample(ROLES, rng.randint(0, 2))]
    assert plans(ours, repo, roles) == plans(theirs, repo, roles)


def place(item):
    return item["path"], item["code"], item.get("line"), item.get("column")


def random_command(rng):
    verb = rng.choice(["note", "note", "remove", "event", "event", "prune"])
    if verb == "event":
        touched = {rng.choice(["path", "FILES"]): rng.sample([*FILES, *FOLDERS, "gone/f"], 3)}
        return ["event"], json.dumps({"hook_event_name": "post_tool_call", "tool_input": touched})
    if verb == "prune":
        return ["prune", rng.choice([*FOLDERS, "--all", "--dry-run"])], ""
    arguments = [verb, f"--query={rng.choice(TEXTS)}", "--cwd", rng.choice([*FOLDERS, "new"])]
    options = [
        f"--priority={rng.choice([0, 0.3, 1, 2])}",
        f"--role={rng.choice(ROLES)}",
        f"--tag={rng.choice([*TEXTS[:-3], ' ', 'a  b'])}",
        f"--entity={rng.choice(TEXTS)}",
        "--resource=" + json.dumps({"name": rng.choice(TEXTS), "salience": rng.choice([1, 0.25])}),
        "--backends=" + json.dumps({"p": {rng.choice("abz"): rng.choice(ODD_VALUES)}}),
    ]
    return arguments + (rng.sample(options, rng.randint(0, 3)) if verb == "note" else []), ""


def notes_a_repeated_cue(repo, arguments):
    """There we differ on purpose: the reference enriches the copy that does not count."""
    if arguments[0] != "note":
        return False
    texts = [cue.text for cue in repo.tree().chain(arguments[3])[-1].queries]
    return texts.count(arguments[1].removeprefix("--query=")) > 1


def meets_an_edited_generated_cue(repo, arguments):
    """There too: once its files are gone the reference deletes it, and we leave it for review."""
    tree = repo.tree()
    stale = (cue for hook in tree.hooks() for cue in stale_cues(tree, hook))
    return arguments[0] in ("prune", "event") and any(cue.removal_loses_edits for cue in stale)


def effective(repo):
    return [json.loads(text)["effective_queries"] for _, text in plans(theirs, repo)]


@pytest.mark.parametrize("seed", SEEDS)
def test_both_read_a_tree_alike(repo, seed):
    rng = random.Random(seed)
    random_tree(rng, repo, faults=0.4)
    assert_same_reading(rng, repo)


@pytest.mark.parametrize("seed", SEEDS)
def test_both_write_the_same_meaning(repo, tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    monkeypatch.setenv("MEMHOOKS_AUTO_PATHS", rng.choice(["2", "12"]))
    random_tree(rng, repo, faults=0)
    for _ in range(8):
        if rng.random() < 0.5:
            (repo.path / rng.choice(FILES)).unlink(missing_ok=True)
        shutil.rmtree(tmp_path / "twin", ignore_errors=True)
        twin = Repository(shutil.copytree(repo.path, tmp_path / "twin"), git=False)
        arguments, stdin = random_command(rng)
        if meets_an_edited_generated_cue(repo, arguments):
            continue
        differs = notes_a_repeated_cue(repo, arguments)
        assert ours(repo, arguments, stdin) == theirs(twin, arguments, stdin), arguments
        assert_same_reading(rng, repo)
        assert differs or effective(repo) == effective(twin), (arguments, stdin)
