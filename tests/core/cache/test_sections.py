import os
import random
import subprocess

import pytest

from memhooks_engine.core.cache import sections
from tests.support.repository import BIN


@pytest.fixture
def folder(private_home):
    return private_home / ".cache/memhooks-tui/scans"


@pytest.fixture
def project(repo):
    for number in range(30):
        repo.hook(f"d{number}", "tagz: []\n")
    return repo


def outcome(repo, *options, **more):
    done = repo.run("validate", "--all", *options, **more)
    return done.returncode, done.stdout, done.stderr


def test_it_is_private_and_no_cache_leaves_none(project, folder):
    outcome(project, "--no-cache")
    assert not folder.parent.exists()
    outcome(project)
    assert {file.stat().st_mode & 0o777 for file in folder.iterdir()} == {0o600}
    assert {each.stat().st_mode & 0o777 for each in (folder, folder.parent)} == {0o700}


def test_damage_only_costs_time(repo, folder):
    rng = random.Random(1)
    value = list(range(5000))
    for _ in range(100):
        sections.save(repo.root, "numbers", value)
        assert sections.load(repo.root, "numbers") == value
        [file] = folder.iterdir()
        data = bytearray(file.read_bytes())
        for _ in range(3):
            data[rng.randrange(rng.choice([200, len(data)]))] = rng.randrange(256)
        file.write_bytes(data[: rng.choice([None, None, rng.randrange(len(data))])])
        assert sections.load(repo.root, "numbers") in (None, value)
        assert len(list(sections.saved_sections())) <= 1


def test_a_cache_that_cannot_be_made_changes_no_answer(project, tmp_path):
    expected = outcome(project)
    (tmp_path / "file").touch()
    assert outcome(project, env=os.environ | {"XDG_CACHE_HOME": str(tmp_path / "file")}) == expected


def test_a_file_that_cannot_be_replaced_is_dropped(repo, monkeypatch):
    """Windows refuses while a rival reads it."""

    def refuse(source, target):
        raise PermissionError

    sections.save(repo.root, "word", "old")
    monkeypatch.setattr(os, "replace", refuse)
    sections.save(repo.root, "word", "new")
    assert sections.load(repo.root, "word") is None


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


def test_files_that_are_not_the_cache_s_are_left_alone(project, folder):
    folder.mkdir(parents=True)
    (folder / "notes.txt").write_text("mine")
    outcome(project)
    assert (folder / "notes.txt").read_text() == "mine"


def test_the_oldest_goes_when_it_is_full(repo, folder, monkeypatch):
    monkeypatch.setattr(sections, "MAX_BYTES", 250_000)
    for name in "abcd":
        sections.save(repo.root, name, name * 100_000)
        for file in folder.iterdir():
            earlier = file.stat().st_mtime - 10
            os.utime(file, (earlier, earlier))
    assert [name for name in "abcd" if sections.load(repo.root, name)] == ["c", "d"]


def test_another_version_and_anything_but_data_are_not_loaded(repo, monkeypatch):
    sections.save(repo.root, "function", os.getcwd)
    assert sections.load(repo.root, "function") is None
    sections.save(repo.root, "number", 1)
    assert sections.load(repo.root, "number") == 1
    monkeypatch.setattr(sections, "_installation", lambda: "next")
    assert sections.load(repo.root, "number") is None
