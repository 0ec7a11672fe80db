"""What a link means when the store is more than the files that were named or checked out."""

import json

import pytest

from memhooks_engine.memories.reading.store import Store, rest_of_store
from tests.memories.migration.test_migrate import migrate
from tests.memories.reading.test_links import identifier
from tests.memories.test_validate import findings, validate
from tests.support.memories import memory_text
from tests.support.repository import Repository

LINKING = "o/shop/_episodic/day.memory.md"


@pytest.mark.parametrize("named", [".", "a.memory.md", "--changed"])
def test_a_slug_of_hex_digits_is_no_broken_id(repo, named):
    repo.write("db.memory.md", memory_text(id=identifier(1)))
    repo.commit()
    repo.write("a.memory.md", memory_text(body="See [[db]] and [[abc]].\n"))
    repo.git("add", ".")
    (result,) = json.loads(validate(repo, named, "--format", "json").stdout)["results"]
    assert [w["message"] for w in result["warnings"]] == ["Invalid memory link format: [[abc]]"]
    root = str(repo.path)
    store, _ = Store(root, None, {}).reloaded(["a.memory.md", "db.memory.md"])
    assert [problem.values for _, problem in store.problems] == [("abc",)]


def sparse_store(repo, tmp_path, *clone_options):
    repo.write("o/blog/_semantic/store.memory.md", memory_text(id=identifier(1)))
    repo.write("o/shop/_semantic/store.memory.md", memory_text(id=identifier(2)))
    lines = f"## Relationships\n\n- uses [[store]]\n- part-of [T](urn:mif:{identifier(2)})\n"
    repo.write(LINKING, memory_text(body=lines))
    repo.commit()
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "--sparse", *clone_options, repo.path.as_uri(), str(tmp_path / "clone"))
    clone = Repository(tmp_path / "clone", git=False)
    clone.git("sparse-checkout", "set", "o/blog", "o/shop/_episodic")
    return clone


@pytest.mark.parametrize("named", [".", "o/shop", LINKING])
def test_memories_outside_a_sparse_checkout_are_targets(repo, tmp_path, named):
    clone = sparse_store(repo, tmp_path)
    assert migrate(clone, named, "--apply").returncode == 0
    assert f"- uses [T](urn:mif:{identifier(2)})" in (clone.path / LINKING).read_text()
    assert findings(clone, named) == []
    root = str(clone.path)
    store, _ = Store(root, None, {}, rest_of_store(root)).reloaded([LINKING])
    assert store.problems == []


def test_a_link_to_an_unfetched_memory_stays(repo, tmp_path):
    clone = sparse_store(repo, tmp_path, "--filter=blob:none")
    assert "[[store]] kept: its target is outside" in migrate(clone, ".", "--apply").stdout
    assert "not found" not in validate(clone, ".").stdout


def test_an_older_backup_is_not_passed_off_as_this_runs(repo):
    for confidence in "0.5", "0.6":
        repo.write("a.memory.md", memory_text(f"confidence: {confidence}\n"))
        told = migrate(repo, ".", "--apply").stdout
    assert "Originals saved" not in told and "an older backup is kept: ./a.memory.md" in told
