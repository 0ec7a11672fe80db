"""MX213, on real histories."""

import json
import subprocess

import pytest

from memhooks_engine.core.writing import writer
from memhooks_engine.hooks.audit.fixing import fix_chosen
from tests.support.repository import Repository, cues, hook_text

OLD_CODE = """\
from collections import OrderedDict
import os

MAX_RETRY_COUNT = 3
token = os.environ["LEGACY_TOKEN"]


class LedgerSync:
    def sync(self):
        return OrderedDict(max_size=3)


def moved_helper(): ...
"""
SOURCES = {
    "web/cart.ts": "export async function loadCart(id) {\n}\n",
    "jobs/run.go": "func (w *Worker) drainQueue() error {\n}\n",
    "jobs/Mail.java": "    private static void sendDigest(User user) {\n    }\n",
    "db/1.sql": "CREATE TABLE order_archive (id int);\n",
    "jobs/nightly_import.py": "print('importing')\n",
    "vendor/lib/left.js": "function leftPad() {}\n",
    ".env": "A=1\n",
}


@pytest.fixture
def shop(repo):
    repo.hook(".", cues("What is only_in_hooks?"))
    for name, text in SOURCES.items():
        repo.write(name, text)
    repo.write("api/ledger.py", OLD_CODE)
    repo.write("api/pay.py", "def charge_card(card):\n    return card\n")
    repo.write("old/views.py", "print('the views of the shop')\n")
    repo.commit()
    repo.git("rm", "-q", "api/ledger.py", *SOURCES)
    repo.git("mv", "old", "site")
    repo.hook(".")
    repo.write("api/pay.py", "def take_payment(card):\n    return card\n")
    repo.write("api/util.py", "def moved_helper(): ...\n")
    repo.write("CHANGELOG.md", "LedgerSync is removed.\n")
    repo.write(".gitignore", ".env\n")
    repo.commit()
    return repo


GONE = [
    *("LedgerSync", "MAX_RETRY_COUNT", "LEGACY_TOKEN", "loadCart", "drainQueue", "sendDigest"),
    *("order_archive", "nightly_import", "api/ledger.py", "ledger.py", "jobs/", "./web/cart.ts"),
    *("the jobs folder", "`sync()`", "api/ledger.py:12", "LedgerSync.sync"),
]
NOT_GONE = [
    *("OrderedDict", "max_size", "moved_helper", "only_in_hooks", "never_there", "api/never.py"),
    *("sync", "jobs", "leftPad", ".env", "views.py", "pay.py", "api/", "and/or", "../../pay.py"),
    "https://example.invalid/api/ledger.py",
]


def test_only_what_the_repository_had_and_lost_is_gone(shop, findings):
    texts = [f"Why is {name} slow?" for name in GONE + NOT_GONE]
    shop.hook(".", cues(*texts, "Why did we remove LedgerSync?"))
    assert [finding.subject for finding in findings("MX213")] == texts[: len(GONE)]


def test_the_commit_is_named_and_the_new_name_offered(shop, findings):
    cue = "{query: Why does charge_card skip old/views.py, entities: [charge_card]}"
    shop.hook(".", cues(cue))
    (finding,) = findings("MX213")
    head = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=shop.path, text=True)
    assert (
        f"`charge_card` is now `take_payment`, renamed in {head[:7]}" in finding.diagnostic.message
    )
    writer.commit(fix_chosen(shop.tree(), [finding]), "person")
    assert shop.text() == hook_text(
        cues(cue.replace("charge_card", "take_payment").replace("old/", "site/"))
    )


def test_a_dead_resource_is_reported_once_and_its_cue_mended_whole(shop, findings):
    cue = "{query: Why is views.py in old/views.py, resources: [{name: old/views.py, kind: file}]}"
    shop.hook(".", cues(cue))
    (finding,) = [found for found in findings() if found.code in ("MX205", "MX213")]
    assert finding.code == "MX205" and "renamed in" in finding.diagnostic.message
    writer.commit(fix_chosen(shop.tree(), [finding]), "person")
    assert shop.text() == hook_text(cues(cue.replace("old/", "site/")))


def test_a_hook_left_alone_follows_its_files_or_goes(shop, findings):
    shop.hook("old", cues("Why are pages cached?"))
    shop.hook("jobs", cues("Who is on call?"))
    shop.hook("planned", cues("What is to come?"))
    found = findings("MX213")
    assert [finding.owner for finding in found] == ["jobs", "old"]
    writer.commit(fix_chosen(shop.tree(), found), "person")
    assert shop.tree().hook_folders() == [".", "planned", "site"]
    assert shop.text("site") == hook_text(cues("Why are pages cached?"))


def test_a_whole_path_is_gone_after_a_move_into_another_folder(shop, findings):
    shop.hook(".", cues("Why is api/pay.py slow?", "Why is pay.py slow?"))
    (shop.path / "src").mkdir()
    shop.git("mv", "api", "src/api")
    shop.commit()
    (finding,) = findings("MX213")
    assert finding.fix.title == "Use the new name src/api/pay.py"


def test_the_working_tree_has_the_last_word(shop, findings):
    shop.hook(".", cues("Why is LedgerSync slow?", "Why is util.py slow?"))
    shop.write("api/new.py", "class LedgerSync: ...\n")
    (shop.path / "api/util.py").unlink()
    (finding,) = findings("MX213")
    assert "`util.py` is gone, by a change that is not committed" in finding.diagnostic.message


@pytest.mark.parametrize(
    ("option", "expected"),
    [("--depth=1", []), ("--filter=blob:none", ["ledger.py"]), ("--filter=tree:0", []),
     ("--sparse", ["ledger.py", "LedgerSync"])],
)  # fmt: skip
def test_an_incomplete_clone_errs_by_silence_and_fetches_nothing(shop, tmp_path, option, expected):
    shop.hook(".", cues("ledger.py", "LedgerSync", "moved_helper", "api/util.py", "views.py"))
    shop.commit()
    shop.git("config", "uploadpack.allowFilter", "true")
    shop.git("clone", "-q", option, shop.path.as_uri(), str(tmp_path / "clone"))
    clone = Repository(tmp_path / "clone", git=False)
    objects = sorted((clone.path / ".git/objects").rglob("*"))
    assert [found["subject"] for found in clone.json("audit", "--select", "MX213")] == expected
    assert sorted((clone.path / ".git/objects").rglob("*")) == objects


def test_a_git_that_refuses_gives_no_hint(shop, findings, monkeypatch):
    shop.hook(".", cues("ledger.py", "LedgerSync"))
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert findings("MX213") == []


def test_git_is_not_run_once_a_cue(shop, findings, monkeypatch):
    def processes(names):
        shop.hook(".", cues(*(f"Why is {name} slow?" for name in names)))
        started.clear()
        findings("MX213")
        return len(started)

    started, popen = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(a) or popen(*a, **k))
    processes(GONE)
    assert 0 < processes(GONE + NOT_GONE) <= 9 < len(GONE)


def test_hints_count_only_when_strict_and_are_never_applied(shop):
    shop.hook(".", cues("Why does charge_card retry?"))
    before, only = shop.snapshot(), ("--select", "MX1,MX213")
    done = shop.run("audit", "--fix", *only)
    assert (done.returncode, shop.snapshot()) == (0, before)
    assert "hint[MX213]" in done.stdout and "0 findings and 1 hint" in done.stdout
    assert shop.run("audit", "--strict", *only).returncode == 1
    (found,) = shop.json("audit", *only)
    cue = {
        "path": str(shop.path / "MEMHOOKS.md"),
        "line": 4,
        "query": "Why does charge_card retry?",
    }
    assert (found["grade"], found["cues"]) == ("hint", [cue])
    (result,) = json.loads(shop.run("audit", "--format=sarif", *only).stdout)["runs"][0]["results"]
    assert (result["level"], result["properties"]) == ("note", {"tags": ["hint"]})
    assert "title=MX213 (hint)::" in shop.run("audit", "--format=github", *only).stdout


def test_history_that_was_read_in_part_gives_the_latest_loss(repo):
    """Each audit reads only back to its name, so the cache has gaps that the next one meets."""

    def commit(subject, *names):
        repo.write("code.py", "".join(f"def {name}(): ...\n" for name in names))
        repo.git("add", "code.py")
        repo.git("commit", "-qm", subject)

    def message_about(name):
        repo.hook(".", cues(f"Why is {name} slow?"))
        done = repo.run("audit", "--select", "MX213", "--format", "json")
        assert done.stderr == ""
        (finding,) = json.loads(done.stdout)
        return finding["message"]

    commit("Start", "old_job", "mid_job", "new_job")
    commit("First loss", "mid_job", "new_job")
    commit("Second loss", "new_job")
    assert "Second loss" in message_about("mid_job")
    commit("Comeback", "mid_job", "new_job")
    commit("Third loss", "new_job")
    commit("Fourth loss")
    assert "Fourth loss" in message_about("new_job")
    assert "Third loss" in message_about("mid_job")
    assert "First loss" in message_about("old_job")
