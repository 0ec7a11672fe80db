"""Notes and anchors in old blocks that a plain reading would lose."""

import json

import pytest

from tests.hooks.migration.test_hand_edits import migrated
from tests.hooks.migration.test_migrate import block, v1
from tests.support.repository import hook_text


def with_note(**fields):
    return v1(body=block("notes", "```json", json.dumps([{"query": "Q?", **fields}]), "```"))


@pytest.mark.parametrize(
    ("fields", "lost"),
    [
        ({"bank": "a", "backends": {"hindsight": {"bank": "b"}}}, "backends.hindsight.bank"),
        ({"bank": "a", "backends": {"hindsight": "b"}}, "backends.hindsight"),
        ({"bank": "a", "backends": ["b"]}, "backends"),
        (
            {"memory_types": ["world"], "backends": {"hindsight": {"memory_types": ["x"]}}},
            "backends.hindsight.memory_types",
        ),
    ],
)
def test_a_note_with_two_values_for_one_setting_is_left_for_repair(repo, fields, lost):
    outcome = migrated(repo, with_note(**fields))
    assert outcome.text is None and f"`{lost}`" in outcome.problem and "Q?" in outcome.problem


def test_a_notes_settings_merge_where_they_agree(repo):
    backends = {"hindsight": {"bank": "a", "budget": "low"}, "mem0": {"bank": "b"}}
    migrated(repo, with_note(bank="a", backends=backends))
    assert repo.run("migrate", "--apply").returncode == 0
    assert repo.json("explain")["effective_queries"][0]["backends"] == backends


def test_an_anchor_follows_a_rename(repo):
    repo.write("MEMHOOKS.md", v1(body=block("auto", "- `old.py`", "- `gone.py`")))
    repo.write("old.py", "one\n")
    repo.write("gone.py", "two\n")
    repo.commit()
    repo.git("mv", "old.py", "new.py")
    repo.git("mv", "gone.py", "deleted.py")
    repo.commit()
    repo.git("rm", "deleted.py")
    told = repo.run("migrate", "--apply").stdout
    assert "`old.py` is kept: Git shows it renamed to `new.py`" in told
    assert "`gone.py` is dropped" in told
    (cue,) = repo.json("explain")["effective_queries"]
    assert cue["resources"] == [{"name": "new.py", "kind": "file"}]


@pytest.mark.parametrize(
    "typed",
    ["a/*.sql", "a/x.py:12", "a/x.py#L3", "a/x.py::test", "a/{x,y}.py", "a/<env>.yml", "~/.x.toml"],
)
def test_a_pattern_or_a_place_in_a_file_stays_as_prose(repo, typed):
    repo.write("a/x.py")
    outcome = migrated(repo, v1(body=block("auto", f"- `{typed}`")))
    assert outcome.text == hook_text(body=f"\n- `{typed}`\n")
