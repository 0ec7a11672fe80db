"""What `memhooks note` warns of. It writes in every case."""

import pytest

from memhooks_engine import api
from tests.support.repository import Repository, cues

RETRY = "Why does the gateway's client retry twice?"


def warnings(repo, text=RETRY, cwd=".", **fields):
    result = api.note(text, cwd=repo.path / cwd, **fields)
    assert result.changed
    return list(result.warnings)


def test_the_text_needs_no_option(repo):
    repo.hook(".")
    done = repo.run("note", "--tag", "net", RETRY, "--priority", "0.5")
    assert (done.returncode, done.stderr) == (0, "")
    assert repo.json("cues")[0]["query"] == RETRY


@pytest.mark.parametrize("arguments", [[], ["One?", "--query", "Two?"], ["Why", "not?"]])
def test_exactly_one_text_is_needed(repo, arguments):
    repo.hook(".")
    before = repo.snapshot()
    assert repo.run("note", *arguments).returncode == 2
    assert repo.snapshot() == before


@pytest.mark.parametrize(
    ("text", "warns"),
    [
        ("The gateway retries twice.", True),
        ("The gateway calls /pay?retry=2 on timeouts", True),
        ("Why does the gateway retry? (See the runbook.)", False),
        ("なぜゲートウェイは二回再試行するのですか？", False),
    ],
)
def test_no_question(repo, text, warns):
    repo.hook(".")
    assert any("is not a question" in line for line in warnings(repo, text)) == warns


@pytest.mark.parametrize(
    "written", [RETRY, "'Why does the gateway''s client\n    retry twice?'", f"query: {RETRY}"]
)
def test_a_cue_that_a_commit_removed_from_a_hook_above(repo, written):
    repo.hook(".", cues("Why two gateways?", written))
    repo.hook("api")
    repo.commit()
    repo.hook(".", cues("Why two gateways?"))
    repo.commit()
    removal = repo.git("rev-parse", "--short=7", "HEAD").strip()
    repo.hook(".", cues("Why two gateways?", "Why does the gateway time out?"))
    repo.commit()
    [warning] = warnings(repo, cwd="api")
    assert f"was removed from MEMHOOKS.md in commit {removal}" in warning


def test_a_cue_whose_hook_was_deleted_since_the_last_commit(repo):
    repo.hook(".")
    path = repo.hook("api", cues(RETRY))
    repo.commit()
    path.unlink()
    [warning] = warnings(repo, cwd="api")
    assert "was removed from api/MEMHOOKS.md" in warning


@pytest.mark.parametrize("git", [True, False])
def test_a_cue_that_was_removed_and_never_committed(tmp_path, git):
    repo = Repository(tmp_path / "repo", git)
    repo.hook(".")
    assert warnings(repo) == []
    api.remove(RETRY, cwd=repo.path)
    [warning] = warnings(repo)
    assert f"by change {repo.json('history')[1]['id']}" in warning


def test_other_chains_and_longer_texts_are_no_removal(repo):
    repo.hook(".", cues(f"{RETRY} And why not thrice?"))
    repo.hook("web", cues(RETRY))
    repo.hook("api")
    repo.commit()
    repo.hook(".")
    repo.hook("web")
    repo.commit()
    assert warnings(repo, cwd="api") == []


def test_a_cue_that_moved_up_is_a_repeat_and_no_removal(repo):
    repo.hook(".")
    repo.hook("api", cues(RETRY))
    repo.commit()
    repo.hook(".", cues(RETRY))
    repo.hook("api")
    repo.commit()
    [warning] = warnings(repo, cwd="api")
    assert "the plan already has" in warning


@pytest.mark.parametrize(
    ("resources", "cwd", "option"),
    [
        (["api/v1/app.py"], ".", "--cwd api/v1`"),
        (["api/v1/app.py", {"name": "api/new.py", "kind": "file"}], ".", "--cwd api`"),
        (["./api/v1/"], ".", "--cwd api/v1`"),
        (["v1/app.py"], "api", "--cwd api/v1`"),
        (["my docs/a.md"], ".", "--cwd 'my docs'`"),
        (["api/v1/app.py", "web/app.js"], ".", None),
        (["api/v1/app.py", "runbook"], ".", None),
        (["api/v1/app.py"], "api/v1", None),
        (["api/v1/app.py"], "my docs", None),
        (["web/app.js"], ".", None),
        (["../elsewhere/api/app.py", "https://example.invalid/api"], ".", None),
    ],
)
def test_resources_in_the_folder_of_a_deeper_hook(repo, monkeypatch, resources, cwd, option):
    for folder in (".", "api", "api/v1", "my docs"):
        repo.hook(folder)
    repo.write("api/v1/app.py")
    repo.write("web/app.js")
    monkeypatch.chdir(repo.path)
    found = warnings(repo, cwd=cwd, resources=resources)
    assert [option in line for line in found] == ([True] if option else [])
