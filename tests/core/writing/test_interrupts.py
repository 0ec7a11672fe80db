"""A signal, an error or a rival at every step of the writer, and of undo."""

import contextlib
import errno
import itertools
import os
import signal

import pytest

from memhooks_engine.core.errors import Conflict, EngineError, Interrupted, PartlyWritten
from memhooks_engine.core.files.changes import Change, FileChange
from memhooks_engine.core.writing import atomic, writer
from memhooks_engine.core.writing.journal import Journal
from memhooks_engine.core.writing.undo import commit_undo, prepare_undo

FILES = (
    FileChange("a/MEMHOOKS.md", None, "- Moved?\n"),
    FileChange("b/MEMHOOKS.md", "old\n", "new\n"),
    FileChange("c/MEMHOOKS.md", "- Moved?\n", None),
)
BEFORE = {file.name: file.before.encode() for file in FILES if file.before}
AFTER = {file.name: file.after.encode() for file in FILES if file.after}


def raising(error):
    def fault():
        raise error

    return fault


# Each fault, and whether it strikes again at every later step.
FAULTS = {
    "SIGINT again and again": (lambda: signal.raise_signal(signal.SIGINT), True),
    "SIGTERM": (lambda: signal.raise_signal(signal.SIGTERM), False),
    "SIGHUP": (lambda: signal.raise_signal(signal.SIGHUP), False),
    "an exception from a handler": (raising(KeyboardInterrupt()), False),
    "a bug": (raising(RuntimeError("bug")), False),
    "one disk error": (raising(OSError(errno.EIO, "I/O error")), False),
    "a disk that stays broken": (raising(OSError(errno.EIO, "I/O error")), True),
}


@pytest.fixture(autouse=True)
def two_batches_and_default_signals(monkeypatch):
    monkeypatch.setattr(writer, "BATCH", 2)
    monkeypatch.setattr(os, "fsync", lambda _: None)
    defaults = {
        signal.SIGINT: signal.default_int_handler,
        signal.SIGTERM: signal.SIG_DFL,
        signal.SIGHUP: signal.SIG_DFL,
    }
    earlier = {number: signal.signal(number, handler) for number, handler in defaults.items()}
    yield
    for number, handler in earlier.items():
        assert signal.signal(number, handler) == defaults[number]


@pytest.fixture
def change(repo):
    (repo.path / "a").mkdir()
    for name, data in BEFORE.items():
        repo.write(name, data)
    return Change(repo.root, "Test", FILES)


@contextlib.contextmanager
def striking(step, fault, repeats):
    """Call `fault` at the given step: there is one before and one after each call that writes."""
    steps, struck = itertools.count(), []

    def tick():
        if (now := next(steps)) == step or (repeats and now > step):
            struck.append(now)
            fault()

    def watched(call):
        def stepping(*arguments):
            if call.__name__ == "unlink" and str(arguments[0]).endswith(".tmp"):
                return call(*arguments)  # Tidying up is no step: a broken disk could not do it.
            tick()
            call(*arguments)
            return tick()

        return stepping

    with pytest.MonkeyPatch.context() as patch:
        for name in ("replace", "fsync", "fchmod", "unlink"):
            patch.setattr(os, name, watched(getattr(os, name)))
        yield struck


@pytest.mark.parametrize("undoing", [False, True], ids=["write", "undo"])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_at_any_step_is_told_truly_and_can_be_undone(repo, change, fault, undoing):
    start, end = (AFTER, BEFORE) if undoing else (BEFORE, AFTER)
    for step in itertools.count():
        if undoing:
            writer.commit(change, "person")
        said = "written in full"
        with striking(step, *FAULTS[fault]) as struck:
            try:
                commit_undo(prepare_undo(repo.root)) if undoing else writer.commit(change, "person")
            except (EngineError, KeyboardInterrupt, RuntimeError) as error:
                said = str(error)
                assert isinstance(error, Interrupted) == fault.startswith("SIG")
        now = repo.snapshot()
        assert set(now) <= {file.name for file in FILES} and b"- Moved?\n" in now.values()
        if "written in full" in said or said.startswith("undone"):
            assert now == end
        elif "could not be put back" in said:
            assert now != start and fault == "a disk that stays broken"
        else:
            assert now == start or (now == end and said in ("", "bug"))
        if now != BEFORE:
            commit_undo(prepare_undo(repo.root))
        assert repo.snapshot() == BEFORE
        for entry in Journal(repo.root).entries():
            entry.forget()
        if not struck:
            break
    assert step > 15


def after_publishing(monkeypatch, name, act):
    publish = atomic.publish

    def watched(path):
        publish(path)
        if path.endswith(name):
            act()

    monkeypatch.setattr(atomic, "publish", watched)


@pytest.mark.parametrize("victim", FILES, ids=["creation", "replacement", "deletion"])
def test_a_rival_without_a_lock_is_not_overwritten(repo, change, monkeypatch, victim):
    first = FileChange("MEMHOOKS.md", None, "first")
    after_publishing(monkeypatch, "repo/MEMHOOKS.md", lambda: repo.write(victim.name, "rival"))
    with pytest.raises(Conflict, match=victim.name):
        writer.commit(change._replace(files=(first, victim)), "person")
    assert repo.snapshot() == BEFORE | {victim.name: b"rival"}


def test_a_roll_back_spares_a_rivals_text_and_what_moved_out_of_it(repo, change, monkeypatch):
    giver = FileChange("c/MEMHOOKS.md", "- Moved?\n", "")

    def rival():
        repo.write(giver.name, "rival")
        repo.write(FILES[1].name, "rival")

    after_publishing(monkeypatch, giver.name, rival)
    with pytest.raises(PartlyWritten, match="2 written files could not be put back") as raised:
        writer.commit(change._replace(files=(FILES[0], giver, FILES[1])), "person")
    assert "nothing was written" not in str(raised.value)
    assert [repo.text(folder) for folder in "abc"] == ["- Moved?\n", "rival", "rival"]


def test_a_signal_that_is_ignored_stays_ignored(repo, change, monkeypatch):
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    after_publishing(monkeypatch, FILES[0].name, lambda: signal.raise_signal(signal.SIGHUP))
    writer.commit(change, "person")
    assert signal.signal(signal.SIGHUP, signal.SIG_DFL) == signal.SIG_IGN
    assert repo.snapshot() == AFTER
