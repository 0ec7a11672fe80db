import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from memhooks_engine.core import parallel
from memhooks_engine.live import watch_process
from memhooks_engine.live.watching import FolderWatcher

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="workers are forked on Linux only")

FORKING = """
import os, time
from memhooks_engine.core import parallel
os.sched_getaffinity = lambda pid: range(4)
def work(number):
    os.write(1, b"started\\n")
    time.sleep(60)
list(parallel.parallel_map(work, range(2000)))
"""
# The watch process gets the test's pipe as a spare descriptor, and so holds it while it lives.
WATCHING = """
import functools, os, subprocess, time
from memhooks_engine.live.watching import FolderWatcher
subprocess.Popen = functools.partial(subprocess.Popen, pass_fds=[os.dup(1)])
watcher = FolderWatcher(os.getcwd(), ".md")
watcher.add(["."], 0)
next(watcher.notices())
print("started", flush=True)
time.sleep(60)
"""


@pytest.mark.parametrize("code", [FORKING, WATCHING], ids=["forked", "watching"])
@pytest.mark.parametrize("ending", ["SIGTERM", "SIGKILL"])
def test_no_worker_outlives_its_parent(tmp_path, code, ending):
    parent = subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path, stdout=subprocess.PIPE)
    assert parent.stdout.readline() == b"started\n"
    parent.send_signal(getattr(signal, ending))
    parent.communicate(timeout=30)  # The pipe closes when the last of them has ended.
    assert parent.returncode == -getattr(signal, ending)


def test_where_watchfiles_would_poll_the_sweep_does_and_says_so(repo, monkeypatch):
    monkeypatch.setenv("WATCHFILES_FORCE_POLLING", "1")
    watcher = FolderWatcher(repo.root, ".md")
    notices = watcher.notices()
    try:
        assert next(notices).polling == "WATCHFILES_FORCE_POLLING"
        watcher.add(["."], time.time())
        repo.write("new.md")
        assert any("new.md" in notice.changed for notice in notices)
        tasks = Path(f"/proc/{watcher._process.pid}/task")
        threads = [path.read_text() for path in tasks.glob("*/comm")]
        assert not any("poll" in name for name in threads)
    finally:
        notices.close()
        watcher.close()


def test_wsl_is_named_as_the_reason_to_poll(repo, monkeypatch):
    monkeypatch.setattr("platform.release", lambda: "6.6.87.2-microsoft-standard-WSL2")
    monkeypatch.delenv("WATCHFILES_FORCE_POLLING", raising=False)
    assert watch_process.Watcher(repo.root).doubt == "WSL"
    monkeypatch.setenv("WATCHFILES_FORCE_POLLING", "false")
    assert watch_process.Watcher(repo.root).doubt == ""


def mapped(work, inputs="range(1000)"):
    code = f"""import os
from memhooks_engine.core import parallel
parallel._usable_cores = lambda: 2
def work(number):
    return {work}
results = list(parallel.parallel_map(work, {inputs}))
print(results == list(map(work, {inputs})), len(results))"""
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=30)


def test_inputs_and_results_larger_than_a_pipe_come_back_in_order():
    assert mapped("number * 2", "(str(n) * 9000 for n in range(777))").stdout == "True 777\n"


def test_a_failure_in_a_worker_is_raised_with_its_place():
    said = mapped("1 / (number - 600)").stderr
    assert "ZeroDivisionError" in said and "in work\n" in said


def test_an_expected_failure_keeps_its_kind_and_message():
    roots = "__import__('memhooks_engine.core.files.roots').core.files.roots"
    said = mapped(f"{roots}.locate('nowhere')")
    assert "MissingPath: nowhere: no such file or directory\n" in said.stderr


def test_a_killed_worker_is_an_error_and_not_a_short_result():
    done = mapped("os.kill(os.getpid(), 9) if number == 600 else number")
    assert not done.stdout and "a worker process was killed" in done.stderr


def test_the_sweep_tells_that_an_ordinary_file_went(repo):
    notes, watch = repo.write("a/notes.txt"), watch_process.Watcher(repo.root, ".md")
    watch.listed_at["a"] = time.time() + 1
    assert not list(watch.sweep())
    time.sleep(0.02)  # a tick of the file system's clock
    notes.unlink()
    assert [name for name in watch.sweep() if not name.endswith(".md")]


def test_where_no_process_can_be_started_the_work_is_done_all_the_same(monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(parallel, "_usable_cores", lambda: 2)
    monkeypatch.setattr("os.fork", refuse)
    assert list(parallel.parallel_map(str, range(900))) == list(map(str, range(900)))


def test_the_sweep_names_a_misnamed_hook_that_came_before_the_watch_or_was_edited(repo):
    watch = watch_process.Watcher(repo.root, "MEMHOOKS.md")
    watch.listed_at["."] = time.time()
    repo.write("MEMHOOK.md", "")
    assert "MEMHOOK.md" in set(watch.sweep())
    repo.write("MEMHOOK.md", "---\n")
    assert "MEMHOOK.md" in set(watch.sweep())
