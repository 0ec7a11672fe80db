import os
import random
import sqlite3
import subprocess

import pytest

from memhooks_engine.core.cache import database
from tests.support.repository import BIN


@pytest.fixture
def file(private_home):
    return private_home / ".cache/memhooks-tui/scans.sqlite3"


@pytest.fixture
def project(repo):
    for number in range(30):
        repo.hook(f"d{number}", "tagz: []\n")
    return repo


def outcome(repo, *options, **more):
    done = repo.run("validate", "--all", *options, **more)
    return done.returncode, done.stdout, done.stderr


def test_it_is_private_and_no_cache_leaves_none(project, file):
    outcome(project, "--no-cache")
    assert not file.parent.exists()
    outcome(project)
    assert (file.stat().st_mode & 0o777, file.parent.stat().st_mode & 0o777) == (0o600, 0o700)


def test_damage_only_costs_time(repo, file):
    rng, value = random.Random(1), list(range(5000))
    for _ in range(100):
        database.save(repo.root, "numbers", value)
        if not file.exists():
            continue
        data = bytearray(file.read_bytes())
        for _ in range(3):
            data[rng.randrange(rng.choice([200, len(data)]))] = rng.randrange(256)
        file.write_bytes(data[: rng.choice([None, None, rng.randrange(len(data))])])
        assert database.load(repo.root, "numbers") in (None, value)
    file.write_bytes(b"junk" * 100)
    assert database.load(repo.root, "numbers") is None
    database.save(repo.root, "numbers", value)
    assert database.load(repo.root, "numbers") == value


def test_a_cache_that_cannot_be_made_or_is_busy_changes_no_answer(project, file):
    expected = outcome(project)
    assert outcome(project, env=os.environ | {"XDG_CACHE_HOME": str(file)}) == expected
    rival = sqlite3.connect(file)
    rival.execute("BEGIN EXCLUSIVE")
    assert outcome(project) == expected
    rival.close()


def test_rivals_all_get_the_right_answer(project):
    expected = outcome(project, "--no-cache")[1]
    command = [BIN / "memhooks", "validate", "--all"]
    rivals = [
        subprocess.Popen(command, cwd=project.path, stdout=subprocess.PIPE, text=True)
        for _ in range(8)
    ]
    assert [rival.communicate()[0] for rival in rivals] == [expected] * 8


def test_it_is_never_inside_the_repository(project, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", f"{project.root}/.cache")
    before = project.snapshot()
    outcome(project)
    assert project.snapshot() == before


def test_the_oldest_goes_when_it_is_full(repo, file, monkeypatch):
    monkeypatch.setattr(database, "MAX_BYTES", 250_000)
    for name in "abcd":
        database.save(repo.root, name, name * 100_000)
    assert [name for name in "abcd" if database.load(repo.root, name)] == ["c", "d"]
    assert file.stat().st_size < 250_000


def test_the_unchanged_parts_of_a_table_in_use_outlast_other_repositories(repo, file, monkeypatch):
    monkeypatch.setattr(database, "MAX_BYTES", 250_000)
    monkeypatch.setattr(database, "_PART", 1)
    table = database.Table(repo.root, "table")
    table.save({"old": "a" * 100_000})
    database.save(f"{repo.root}-other", "section", "b" * 100_000)
    table.save(entries := table.entries() | {"new": "c" * 100_000})
    assert database.Table(repo.root, "table").entries() == entries


def test_another_version_and_anything_but_data_are_not_loaded(repo, monkeypatch):
    database.save(repo.root, "function", os.getcwd)
    assert database.load(repo.root, "function") is None
    database.save(repo.root, "number", 1)
    assert database.load(repo.root, "number") == 1
    monkeypatch.setattr(database, "_program", lambda: b"next")
    assert database.load(repo.root, "number") is None
