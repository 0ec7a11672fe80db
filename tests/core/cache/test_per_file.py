"""The cache's keys, and that its bytes hold no text of a file that has changed or gone."""

import contextlib
import shutil
import time
from pathlib import Path

import pytest

from memhooks_engine.core.cache.per_file import Cache, forget_changed
from memhooks_engine.live.repository import LiveRepository
from tests.support.repository import Repository, cues

SECRET = "hunter2xyzzy"
CUE = f"Why is the password {SECRET}?"


def settle():
    time.sleep(0.03)  # A younger file has no stamp, and is not cached.


def first_letters(path, count):
    return Path(path).read_text()[:count]


@pytest.fixture
def holders(private_home):
    """A function that lists the cache's files in which the secret can be found."""
    folder = private_home / ".cache"

    def holds(file):
        with contextlib.suppress(FileNotFoundError):  # The app may be replacing it.
            return file.is_file() and SECRET.encode() in file.read_bytes()

    return lambda: list(filter(holds, folder.rglob("*")))


@pytest.fixture
def project(repo, holders):
    repo.hook(".", cues(*(f"Who owns queue {number}?" for number in range(30))))
    repo.hook("api", cues(CUE, "Why is paging by cursor?"))
    repo.hook("web", cues("Why is the bundle split?"))
    settle()
    for command in ["validate", "--all"], ["audit"], ["prune", "--all", "--dry-run"]:
        repo.run(*command)
    repo.tree().read_all()
    assert holders()
    return repo


@pytest.mark.parametrize("options", [[], ["--no-cache"]])
def test_a_write_takes_the_old_text_out(project, holders, options):
    assert project.run("remove", "--query", CUE, *options, cwd="api").returncode == 0
    assert not holders()


def test_undo_takes_the_old_text_out(repo, holders):
    repo.hook(".")
    repo.run("note", "--query", CUE)
    settle()
    repo.tree().read_all()
    assert holders()
    assert repo.run("undo").returncode == 0
    assert not holders()


@pytest.mark.parametrize(
    "scan",
    ["validate --all", "validate web", "audit", "prune --all --dry-run", "cues", "explain --all"],
)
@pytest.mark.parametrize("how", ["edited", "deleted"])
def test_a_scan_takes_out_what_another_program_removed(project, holders, how, scan):
    if how == "edited":
        project.hook("api", cues("Why is paging by cursor?"))
    else:
        shutil.rmtree(project.path / "api")
    project.run(*scan.split())
    assert not holders()


def test_the_running_app_takes_out_what_another_program_removed(project, holders):
    live = LiveRepository(project.tree())
    live.start()
    try:
        live.findings()
        assert holders()
        project.hook("api", cues("Why is paging by cursor?"))
        live.refresh(["api/MEMHOOKS.md"])
        deadline = time.monotonic() + 20
        while holders():
            assert time.monotonic() < deadline
            settle()
    finally:
        live.stop()


def test_a_diagnostic_that_quoted_it_goes_too(repo, holders):
    repo.hook(".", f"{SECRET}: 1\n")
    settle()
    repo.run("validate", "--all")
    assert holders()
    repo.hook(".")
    repo.run("validate", "--all")
    assert not holders()


def test_it_goes_from_the_cache_of_an_enclosing_repository(repo, holders):
    inner = Repository(repo.path / "vendored")
    inner.hook(".", cues(CUE))
    settle()
    repo.tree().read_all()
    assert holders()
    inner.run("remove", "--query", CUE)
    assert not holders()


def test_a_deleted_repository_goes_at_the_scan_of_any_other(project, holders, tmp_path):
    shutil.rmtree(project.path)
    Repository(tmp_path / "other").run("validate", "--all")
    assert not holders()


def test_ignore_files_are_never_kept(repo, holders):
    repo.write(".gitignore", SECRET)
    repo.hook(".")
    settle()
    repo.run("validate", "--all")
    assert not holders()


@pytest.mark.parametrize(
    "name", ["scans.sqlite3", "scans.sqlite3-journal", "scans/0badf00d.cache.x"]
)
def test_what_an_older_release_or_a_killed_process_left_is_deleted(
    repo, private_home, holders, name
):
    repo.write(private_home / ".cache/memhooks-tui" / name, CUE)
    repo.run("validate", "--all")
    assert not holders()


def test_a_file_that_changes_during_the_scan_is_not_saved(repo, holders):
    path = str(repo.write("file", SECRET))
    settle()
    cache = Cache(repo.root, first_letters, "all")
    assert cache.get(path) is None
    cache.put(path, SECRET)
    repo.write("file", "harmless")
    cache.save()
    assert not holders()


def test_the_arguments_are_part_of_the_key(repo):
    path = str(repo.write("file", "abcdef"))
    settle()
    assert Cache(repo.root, first_letters, 2).map([path]) == ["ab"]
    assert Cache(repo.root, first_letters, 2).get(path) == "ab"
    assert Cache(repo.root, first_letters, 3).get(path) is None
    assert Cache(repo.root, first_letters, 2, is_valid=lambda result: False).get(path) is None


def test_a_closure_is_refused(repo):
    with pytest.raises(AssertionError, match="closure"):
        Cache(repo.root, lambda path: path)


@pytest.mark.parametrize("program", ["mnemonic-validate", "mnemonic-audit"])
def test_a_deleted_memory_goes_at_the_next_scan(repo, holders, program):
    for number in range(100):
        repo.write(f"store/{number}.memory.md", "---\nid: plain\n---\n")
    memory = repo.write("store/secret.memory.md", f"---\nid: {SECRET}\n---\n")
    settle()
    repo.run("store", program="mnemonic-validate")
    assert holders()
    memory.unlink()
    repo.run("store", program=program)
    assert not holders()


def test_a_scan_does_not_bring_back_what_a_write_took_out_meanwhile(repo, holders):
    secret, other = (str(repo.write(name, text)) for name, text in [("a", SECRET), ("b", "plain")])
    settle()
    Cache(repo.root, first_letters, 99).map([secret])
    settle()
    scan = Cache(repo.root, first_letters, 99)
    assert scan.get(secret) == SECRET
    repo.write("a", "harmless")
    forget_changed(secret)
    settle()
    scan.map([other])
    assert not holders()
