"""The reasons that a review gets from what cues recall, and where the local store is found."""

import json
from operator import attrgetter

from memhooks_engine.hooks.pruning.ids import Cue
from memhooks_engine.hooks.pruning.queue import Kind
from memhooks_engine.recall.interface import Answer, RecalledMemory
from memhooks_engine.recall.signs import DISTANT, NOTHING, SAME, recall_signs
from tests.support.backends import MockServer, connect
from tests.support.memories import memory_text

CUES = "recall_queries:\n  - Why are sailings in UTC?\n  - Which yaks?\n"


def found(**scores):
    memories = (RecalledMemory(name, name, score) for name, score in scores.items())
    return Answer(tuple(memories), ranked_by="Hindsight")


def reasons(**answers):
    by_cue = {Cue(".", text): answer for text, answer in answers.items()}
    signs = recall_signs(by_cue, "a bank", attrgetter("text"))
    return {cue.text: (each.title, each.kind) for cue, (each,) in signs.reasons.items()}


def test_distant_is_relative_to_the_other_cues():
    for scale in (1, 0.3):
        usual = {name: found(**{name: 0.8 * scale}) for name in "abcde"}
        assert reasons(**usual) == {}
        assert reasons(**usual, weak=found(a=0.4 * scale)) == {"weak": (DISTANT, Kind.SIGN)}


def test_what_most_cues_share_moves_none_of_them_up():
    assert reasons(a=found(), b=found(x=0.5)) == {"a": (NOTHING, Kind.SIGN)}
    assert reasons(a=found(), b=found()) == dict.fromkeys("ab", (NOTHING, Kind.RELATED))


def test_twins_share_their_leading_memories_whatever_trails():
    assert reasons(a=found(x=0.9, y=0.3), b=found(x=0.8, z=0.3), c=found(y=0.9, x=0.3)) == {
        "a": (SAME, Kind.RELATED),
        "b": (SAME, Kind.NEAR),
    }


def test_a_weak_match_or_shared_words_make_no_twins():
    assert reasons(a=found(x=0.25), b=found(x=0.25)) == {}
    by_words = found(x=0.5)._replace(ranked_by="words")
    assert reasons(a=by_words, b=by_words) == {}


def test_a_cue_that_was_not_asked_has_no_reason():
    signs = recall_signs({Cue(".", "a"): Answer(not_asked="it is secret")}, "a bank", str)
    assert not signs.reasons and not signs.checked
    assert signs.not_checked == ["what 1 cue would recall: it is secret"]


def listed_reasons(repo):
    done = repo.run("cues", "--to-review", "--format", "json")
    return {entry["query"]: entry["reasons"] for entry in json.loads(done.stdout)}, done.stderr


def test_the_listing_asks_the_local_store_but_never_a_backend(repo):
    repo.hook(".", CUES)
    repo.write(".claude/mnemonic/a.memory.md", memory_text(title="Sailings are in UTC"))
    by_cue, notes = listed_reasons(repo)
    assert "shares no word with any memory" in " ".join(by_cue["Which yaks?"])
    assert "memor" not in " ".join(by_cue["Why are sailings in UTC?"])
    assert "what 2 cues would recall from the local store" in notes
    with MockServer() as server:
        connect(repo, server)
        by_cue, notes = listed_reasons(repo)
    assert not server.requests
    assert "memor" not in " ".join(by_cue["Which yaks?"])
    assert "a listing does not ask hindsight" in notes


def test_all_commands_look_in_the_same_places(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("MNEMONIC_ROOT", str(tmp_path / "users"))
    repo.hook(".", CUES)

    def outputs():
        programs = ("mnemonic-validate", "mnemonic-audit", "mnemonic-migrate-mif")
        runs = [repo.run("recall"), *(repo.run(program=program) for program in programs)]
        return [done.stdout + done.stderr for done in runs]

    for output in outputs():
        assert f"{tmp_path}/users or at {repo.root}/.claude/mnemonic; name one with" in output
    repo.write(".claude/mnemonic/a.memory.md", memory_text(title="Sailings are in UTC"))
    found_there = outputs()
    assert "Sailings are in UTC" in found_there[0]
    assert not any("no store" in output for output in found_there)
    (tmp_path / "users").mkdir()
    (tmp_path / "users/b.memory.md").write_text(memory_text(title="UTC, says the user"))
    assert "says the user" in repo.run("recall").stdout


def test_a_link_in_the_repository_chooses_no_store_outside_it(repo, tmp_path):
    repo.hook(".", CUES)
    (tmp_path / "private").mkdir()
    (tmp_path / "private/a.memory.md").write_text(memory_text(title="Sailings are in UTC"))
    (repo.path / ".claude").mkdir()
    (repo.path / ".claude/mnemonic").symlink_to(tmp_path / "private")
    assert "there is no store" in repo.run("recall").stderr
