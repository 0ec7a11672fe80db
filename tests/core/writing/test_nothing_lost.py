"""Rival, killed and starved processes."""

import fcntl
import json
import os
import resource
import signal
import subprocess
import sys

import pytest

from memhooks_engine.hooks.reading.model import GENERATED_QUESTION
from tests.support.repository import BIN, cues

# Runs a command, and kills it just before its Nth operation on the repository or the journal.
KILLED_AT = """
import os, signal, sys
from memhooks_engine.cli.main import dispatch
from memhooks_engine.core.writing import writer

writer.BATCH = 2
left = int(sys.argv[1])

def count(*_):
    global left
    left -= 1
    if not left:
        os.kill(os.getpid(), signal.SIGKILL)

def watch(event, details):
    staging = event == "open" and str(details[0]).endswith(".tmp")
    if staging or event in ("os.rename", "os.remove"):
        count()

sync = os.fsync
os.fsync = lambda descriptor: (count(), sync(descriptor))
sys.addaudithook(watch)
sys.exit(dispatch(sys.argv[2:]))
"""
DEAD_ANCHOR = cues(
    "Kept?",
    f"{{query: '{GENERATED_QUESTION}', tags: ['memhooks:auto'],"
    " resources: [{name: x, kind: file}]}",
)


def test_forty_writers_at_once_keep_all_forty_cues(repo):
    repo.hook(".")
    programs = [BIN / "memhooks", os.environ.get("MEMHOOKS_REFERENCE") or BIN / "memhooks"]
    writers = [
        subprocess.Popen(
            [programs[n % 2], "note", "--query", f"Cue {n}?"],
            cwd=repo.path,
            stdout=subprocess.DEVNULL,
        )
        for n in range(40)
    ]
    assert [writer.wait() for writer in writers] == [0] * 40
    kept = {cue["query"] for cue in repo.json("explain")["effective_queries"]}
    assert kept == {f"Cue {n}?" for n in range(40)}


def test_rival_events_keep_every_anchor(repo):
    repo.hook(".")
    names = [f"{folder}/{n}.py" for n in range(8) for folder in "ab"]
    writers = [
        subprocess.Popen([BIN / "memhooks", "event"], cwd=repo.path, stdin=subprocess.PIPE)
        for _ in range(8)
    ]
    for name in names:
        repo.write(name)
    for n, writer in enumerate(writers):
        event = {
            "hook_event_name": "post_tool_call",
            "tool_input": {"paths": names[2 * n : 2 * n + 2]},
        }
        with writer.stdin:
            writer.stdin.write(json.dumps(event).encode())
    assert [writer.wait() for writer in writers] == [0] * 8
    assert all(name in repo.text(name[0]) for name in names)


def test_a_plain_flock_blocks_us(repo):
    repo.hook(".")
    with repo.write(".MEMHOOKS.md.lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        waiting = subprocess.Popen([BIN / "memhooks", "note", "--query", "Later?"], cwd=repo.path)
        refused = repo.run(
            "note", "--query", "No?", env=os.environ | {"MEMHOOKS_LOCK_TIMEOUT": "1"}
        )
        assert (refused.returncode, waiting.poll()) == (1, None)
        assert ".MEMHOOKS.md.lock" in refused.stderr and "?" not in repo.text()
    assert waiting.wait() == 0 and "Later?" in repo.text()


@pytest.mark.parametrize(
    "command", [["note", "--query", "New?"], ["prune", "--all"]], ids=lambda c: c[0]
)
def test_a_kill_at_any_point_leaves_whole_hooks_and_can_be_undone(repo, command):
    for folder in (".", "a", "b"):
        repo.hook(folder, DEAD_ANCHOR)
    before = repo.snapshot()
    repo.run(*command)
    after = repo.snapshot()
    repo.run("undo")
    states = set()
    for step in range(1, 100):
        done = subprocess.run(
            [sys.executable, "-c", KILLED_AT, str(step), *command],
            cwd=repo.path,
            capture_output=True,
        )
        if done.returncode == 0:
            break
        assert done.returncode == -signal.SIGKILL, done.stderr
        now = repo.snapshot()
        assert all(now[name] in (before[name], after[name]) for name in before)
        states.add(sum(now[name] != before[name] for name in before))
        repo.run("undo")
        assert repo.snapshot() == before
    assert states == set(range(sum(before[name] != after[name] for name in before) + 1))


def test_an_undo_that_is_killed_is_finished_by_the_next(repo):
    repo.hook(".")
    repo.hook("a", cues("Moved?", "Other?"))
    before = repo.snapshot()
    for step in range(1, 100):
        assert repo.run("move", "--cwd=a", "--query=Moved?", "--to=.").returncode == 0
        killed = subprocess.run([sys.executable, "-c", KILLED_AT, str(step), "undo"], cwd=repo.path)
        if killed.returncode == 0:
            break
        assert "Moved?" in repo.text() + repo.text("a")
        assert (repo.run("undo").returncode, repo.snapshot()) == (0, before)
    assert step > 8


def test_the_next_write_clears_what_a_killed_one_left(repo):
    repo.hook(".")
    repo.hook("a")
    for step in range(1, 100):
        subprocess.run(
            [sys.executable, "-c", KILLED_AT, str(step), "note", "--query=q", "--cwd=a"],
            cwd=repo.path,
        )
        if "a/.MEMHOOKS.md.tmp" in repo.snapshot():
            break
    repo.run("note", "--query", "elsewhere")
    assert set(repo.snapshot()) == {"MEMHOOKS.md", "a/MEMHOOKS.md"}
    assert "interrupted" in repo.run("history").stdout


def test_a_full_disk_changes_nothing(repo):
    repo.hook(".", DEAD_ANCHOR)
    repo.hook("z", DEAD_ANCHOR, "x" * 9000)
    before = repo.snapshot()
    done = repo.run(
        "prune", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
    )
    assert (done.returncode, repo.snapshot()) == (1, before)
    assert "cannot write z/MEMHOOKS.md" in done.stderr


@pytest.mark.parametrize("name", ["MEMHOOKS.md", ".MEMHOOKS.md.lock"])
def test_links_to_hooks_or_locks_are_refused(repo, name):
    repo.hook(".")
    repo.hook("a")
    target = repo.hook("elsewhere")
    (repo.path / "a" / name).unlink(missing_ok=True)
    (repo.path / "a" / name).symlink_to(target)
    before = repo.snapshot()
    done = repo.run("note", "--query", "q", "--cwd", "a")
    assert (done.returncode, repo.snapshot()) == (1, before)
    assert "symbolic link" in done.stderr


def test_an_agent_goes_on_without_a_journal(repo):
    repo.hook(".")
    blocked = {"MEMHOOKS_STATE_DIR": str(repo.write("a-file") / "state")}
    done = repo.run("note", "--query", "Sandboxed?", env=os.environ | blocked)
    assert done.returncode == 0 and "cannot be undone" in done.stderr
    assert "Sandboxed?" in repo.text()
