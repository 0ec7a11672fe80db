"""`memhooks recall` with the local store."""

import pytest

from tests.support import ferry_store
from tests.support.backends import MockServer, connect, hindsight_reply
from tests.support.repository import Repository, cues
from tests.support.stores import memory, urn


@pytest.fixture
def store(tmp_path, monkeypatch):
    ferry_store.plant(store := Repository(tmp_path / "store", git=False))
    monkeypatch.setenv("MNEMONIC_ROOT", store.root)
    return store


def test_a_folders_plan_is_run_for_a_role(repo, store, model):
    repo.hook(".", cues("How do we handle time zones?", "{query: Who, when: {roles: [ops]}}"))
    repo.hook("pay", cues("How is money rounded?") + "exclude: [half-even]\nsensitivity: secret\n")
    report = repo.json("recall", "pay", "--role", "dev")
    times, money = report["cues"]
    assert report["backend"] == "local" and times["ranked_by"] == "meaning"
    assert times["id"] in repo.run("cues", "--format", "json").stdout
    best = times["memories"][0]
    assert best["id"] == f"{store.root}/default/repo/_semantic/decisions/utc.memory.md"
    assert "daylight saving" in best["text"] and best["score"] > times["memories"][1]["score"]
    assert money["withheld"] == 1 and len(money["memories"]) == 5
    assert not any("half-even" in each["text"] for each in money["memories"])


def test_without_the_model_it_says_that_it_ranks_by_words(repo, store):
    repo.hook(".", "backends: {mem0: {top_k: 3}}\n")
    done = repo.run("recall", "--query", "zebras")
    assert "ranked by words" in done.stdout and "no memory shares a word" in done.stdout
    assert "`backends.mem0` is ignored" in done.stderr


def test_a_successor_in_other_words_comes_before_what_it_replaces(repo, store):
    folder = "default/repo/_semantic/decisions"
    store.write(f"{folder}/old.memory.md", memory(101, "Zebras"))
    link = ("supersedes", "Z", urn(101))
    store.write(f"{folder}/new.memory.md", memory(102, "Horses", links=[link]))
    (cue,) = repo.json("recall", "--query", "zebras")["cues"]
    marks = [(each["title"], each.get("outdated")) for each in cue["memories"]]
    assert marks[:2] == [("Horses", None), ("Zebras", "superseded by `Horses`")]


def test_a_missing_or_empty_store_is_an_error(repo, tmp_path):
    repo.hook(".", cues("Why?"))
    (tmp_path / "empty").mkdir()
    for folder, words in ("gone", "there is no store"), ("empty", "holds no memory"):
        done = repo.run("recall", "--memories", str(tmp_path / folder))
        assert (done.returncode, done.stdout) == (1, "") and words in done.stderr


def test_naming_a_store_overrides_the_connection_and_memories_stay_text(repo, store):
    repo.hook(".", cues("Why UTC?"))
    with MockServer(lambda body: hindsight_reply("\x1b[2Jwiped\nWhy not?")) as server:
        connect(repo, server)
        assert repo.json("recall", "--memories", store.root)["backend"] == "local"
        assert not server.requests
        printed = repo.run("recall").stdout
    assert "\x1b" not in printed and "\nWhy not?" not in printed and "| Why not?" in printed


def test_an_unreadable_memory_is_not_skipped_in_silence(repo, store):
    broken = store.write("default/repo/_semantic/x.memory.md", "---\ntitle: a: b\n---\nUTC.\n")
    repo.hook(".", cues("Why UTC?"))
    done = repo.run("recall")
    assert f"skipped 1 unreadable memory ({broken})" in done.stderr and done.returncode == 0
    assert repo.json("recall")["cues"][0]["skipped"] == [str(broken)]
