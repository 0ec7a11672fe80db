"""Keeping cues: what it settles, when it lapses, and that branches never conflict over it."""

import random
from queue import SimpleQueue

import pytest

from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.audit.kept_cues import cue_key, read_kept
from memhooks_engine.hooks.edits.builder import HookBuilder
from memhooks_engine.hooks.edits.commands.writing import apply
from memhooks_engine.hooks.pruning.ids import Cue
from memhooks_engine.hooks.pruning.kept import record_keeps
from memhooks_engine.live.auditor import Findings
from memhooks_engine.live.repository import LiveRepository
from tests.support.repository import cues
from tests.support.reviewing import findings_of, queue_of, texts_of

RETRY = "Why does the gateway retry twice?"
LEDGER = "Who owns the ledger schema?"
TOKENS = "How are refresh tokens rotated?"


def keep(repo, *texts, folder=".", actor="person"):
    """Keep cues as a command does, on a tree whose hooks have not been listed."""
    findings = findings_of(repo)

    def prepare(tree):
        builder = HookBuilder(tree)
        record_keeps(builder, [Cue(folder, text) for text in texts], findings)
        return builder.build("Keep")

    return apply(repo.path, prepare, actor=actor)[0]


def recorded(repo):
    return {record.cue for record in read_kept(repo.root).records}


def with_files(text, *names):
    resources = ", ".join(f"{{name: {name}, kind: file}}" for name in names)
    return f"{{query: '{text}', resources: [{resources}]}}"


def test_a_keep_lasts_until_the_text_changes(repo):
    repo.hook(".", cues(RETRY, LEDGER))
    keep(repo, RETRY)
    repo.hook(".", cues(LEDGER, f"{{query: '{RETRY}', priority: 0.4}}"))
    assert texts_of(queue_of(repo)) == [LEDGER]
    assert queue_of(repo).kept == 1
    repo.hook(".", cues("Why does the gateway retry thrice?"))
    assert texts_of(queue_of(repo)) == ["Why does the gateway retry thrice?"]


def test_keeping_again_changes_nothing_and_undo_leaves_no_trace(repo):
    repo.hook(".", cues(RETRY))
    repo.commit()
    keep(repo, RETRY)
    assert keep(repo, RETRY).files == ()
    assert repo.run("undo").returncode == 0
    assert not (repo.path / folders.KEPT).exists()
    assert repo.git("status", "--porcelain") == ""


def test_a_keep_settles_the_findings_that_were_seen_and_no_new_one(repo):
    repo.hook(".", cues(with_files(RETRY, "old.py", "new.py")))
    present = repo.write("new.py")
    keep(repo, RETRY)
    assert queue_of(repo).is_empty
    assert repo.run("audit").returncode == 0

    present.unlink()
    assert [finding["subject"] for finding in repo.json("audit")] == ["new.py"]
    [entry] = queue_of(repo).entries
    assert [finding.subject for finding in entry.findings] == ["new.py"]
    keep(repo, RETRY)
    assert queue_of(repo).is_empty
    assert findings_of(repo) == []


def test_a_finding_comes_back_with_a_new_text(repo):
    repo.hook(".", cues(with_files(RETRY, "old.py")))
    keep(repo, RETRY)
    repo.hook(".", cues(with_files(LEDGER, "old.py")))
    assert [finding.code for finding in findings_of(repo)] == ["MX205"]


def test_a_group_is_settled_once_each_member_is_kept_or_gone(repo):
    texts = {"a/x": RETRY, "b/x": RETRY.lower(), "c/x": RETRY.replace("?", "??")}
    repo.hook(".")
    for folder, text in texts.items():
        repo.hook(folder, cues(text))
    assert [len(finding.citations) for finding in findings_of(repo)] == [3]
    keep(repo, texts["a/x"], folder="a/x")
    keep(repo, texts["b/x"], folder="b/x")
    assert len(findings_of(repo)) == 1
    assert texts_of(queue_of(repo)) == [texts["c/x"]]

    (repo.path / "c/x/MEMHOOKS.md").unlink()
    assert findings_of(repo) == []
    assert queue_of(repo).is_empty

    repo.hook("d/x", cues(RETRY.replace("?", " ?")))
    assert len(queue_of(repo).entries) == 3


def test_a_safe_fix_stays_due(repo):
    repo.hook(".", cues(RETRY))
    repo.hook("api", cues(RETRY, LEDGER))
    repo.commit()
    keep(repo, RETRY, folder="api")
    assert [finding.code for finding in queue_of(repo).safe_fixes] == ["MX105"]


def test_stale_records_go_and_the_rest_stay(repo):
    repo.hook(".", cues(RETRY, LEDGER))
    repo.hook("api", cues(TOKENS))
    keep(repo, RETRY, LEDGER)
    keep(repo, TOKENS, folder="api")
    repo.hook(".", cues(RETRY))
    keep(repo)
    assert recorded(repo) == {cue_key(".", RETRY), cue_key("api", TOKENS)}


@pytest.mark.parametrize("hidden_by", ["an error", "a sparse checkout"])
def test_no_record_goes_while_cues_cannot_be_seen(repo, hidden_by):
    repo.hook(".", cues(RETRY))
    repo.hook("api", cues(TOKENS))
    keep(repo, TOKENS, folder="api")
    repo.commit()
    if hidden_by == "an error":
        repo.hook("api", "recall_queries: [\n")
    else:
        repo.git("sparse-checkout", "set", folders.KEPT)
    keep(repo, RETRY)
    assert recorded(repo) == {cue_key(".", RETRY), cue_key("api", TOKENS)}


def test_a_sparse_checkout_without_the_records_says_so(repo):
    repo.hook(".", cues(RETRY))
    keep(repo, RETRY)
    repo.commit()
    repo.git("sparse-checkout", "set", "api")
    assert any(f"git sparse-checkout add {folders.KEPT}" in x for x in queue_of(repo).not_checked)


def test_files_as_other_systems_leave_them(repo):
    repo.hook(".", cues(RETRY))
    [file] = keep(repo, RETRY).files
    repo.write(file.name, "\ufeff" + file.after.replace("\n", "\r\n"))
    repo.write(f"{folders.KEPT}/.DS_Store", b"\0\xff")
    assert queue_of(repo).is_empty
    repo.write(file.name, "<<<<<<< HEAD\n")
    with pytest.raises(EngineError, match=f"{file.name}:1: .* delete it"):
        queue_of(repo)


def test_the_records_hold_no_text_and_need_no_state_folder(repo, monkeypatch):
    repo.hook("secret-project", cues(with_files(RETRY, "plans.py")))
    monkeypatch.setenv("MEMHOOKS_STATE_DIR", str(repo.write("a-file") / "state"))
    [file] = keep(repo, RETRY, folder="secret-project", actor="agent").files
    written = (repo.path / file.name).read_text()
    assert not any(word in written for word in ("secret", "gateway", "plans"))
    assert max(map(len, written.splitlines())) < 64


@pytest.mark.parametrize("command", ["merge", "rebase"])
@pytest.mark.parametrize("seed", range(4))
def test_branches_never_conflict(repo, command, seed):
    """With the first seed, both branches create the folder. With others, both clean one file."""
    chance = random.Random(seed)
    texts = [f"Why does step {number} wait?" for number in range(30)]
    repo.hook(".", cues(*texts, LEDGER))
    expected = set(chance.sample(texts, 20)) if seed else set()
    if expected:
        keep(repo, *expected, LEDGER)
    repo.hook(".", cues(*texts))
    repo.commit()
    repo.git("branch", "other")
    for branch in ("main", "other"):
        repo.git("switch", "-q", branch)
        for _ in range(2):
            chosen = chance.sample(texts, 3)
            expected.update(chosen)
            keep(repo, *chosen)
            repo.commit()
    repo.git(command, "main")
    assert repo.git("status", "--porcelain") == ""
    assert recorded(repo) == {cue_key(".", text) for text in expected}
    assert set(texts_of(queue_of(repo))) == set(texts) - expected


def test_a_running_app_notices_what_another_program_keeps(repo):
    repo.hook(".", cues(with_files(RETRY, "old.py"), with_files(LEDGER, "older.py")))
    counts = SimpleQueue()
    live = LiveRepository(repo.tree())
    live.publish = lambda news: isinstance(news, Findings) and counts.put(len(news.found))

    def wait_for(count):
        while counts.get(timeout=60) != count:
            continue

    live.start()
    try:
        wait_for(2)
        keep(repo, RETRY)  # This creates the folder.
        wait_for(1)
        keep(repo, LEDGER)
        wait_for(0)
    finally:
        live.stop()
