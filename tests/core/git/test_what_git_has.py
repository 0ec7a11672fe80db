"""Git decides what exists: ignore rules, sparse checkouts, partial clones, and refusals."""

import json
import os
import re
import subprocess

import pytest

from memhooks_engine.live.repository import LiveRepository
from tests.support.repository import Repository, cues

LINES = "".join(f"{number}\n" for number in range(50))
QUESTION = "Why two gateways?"


def touch(repo, name):
    payload = {"hook_event_name": "PostToolUse", "cwd": repo.root, "tool_input": {"path": name}}
    return repo.run("event", stdin=json.dumps(payload))


def findings(repo):
    return {(f["code"], f["fix"] and f["fix"]["safe"]) for f in repo.json("audit")}


def add_priority(repo):
    repo.write("api/MEMHOOKS.md", repo.text("api").replace("    tags", "    priority: 1\n    tags"))


@pytest.fixture
def anchored(repo):
    repo.hook(".", cues(QUESTION))
    repo.write("api/schema.sql", LINES)
    touch(repo, "api/schema.sql")
    repo.commit()
    return repo


@pytest.fixture(params=["refuses", "is missing"])
def break_git(request, monkeypatch):
    if request.param == "refuses":
        return lambda: monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    return lambda: monkeypatch.setenv("PATH", os.devnull)


def partial_clone(repo, *options):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--filter=blob:none", *options, repo.path.as_uri(), "../clone")
    return Repository(repo.path.parent / "clone", git=False)


@pytest.mark.parametrize("pattern", ["b/", "MEMHOOKS.md", "*"])
def test_a_tracked_hook_is_never_ignored(repo, pattern):
    repo.hook("b/broken", "inherits: 3\n")
    repo.hook("b/fine", cues(QUESTION))
    repo.commit()
    repo.hook("b/private", "inherits: 3\n")
    repo.write(".gitignore", pattern)
    done = repo.run("validate", "--all")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (
        1,
        "1 error(s), 0 warning(s) in 2 hooks",
    )
    assert findings(repo) == set()


def test_a_hook_that_is_added_after_the_scan_is_no_longer_ignored(repo):
    repo.hook("b")
    repo.write(".gitignore", "MEMHOOKS.md\n")
    tree = repo.tree()
    assert tree.snapshot().ignored == {"b"}
    repo.git("add", "--force", "b")
    assert tree.snapshot().ignored == set()


def test_the_live_tree_takes_in_a_tracked_folder_that_comes_back(anchored):
    anchored.write(".gitignore", "api/\nout/\n")
    anchored.git("sparse-checkout", "set", "web")
    live = LiveRepository(anchored.tree())
    anchored.git("sparse-checkout", "disable")
    anchored.hook("out")
    live.refresh(["api", "out"])
    assert (live.tree.hook_folders(), live.tree.ignored) == ([".", "api"], set())


def test_a_tracked_file_is_anchored_though_a_pattern_covers_it(anchored):
    anchored.write("api/seed.sql")
    anchored.commit()
    anchored.write(".gitignore", "*.sql\n")
    anchored.write("api/dump.sql")
    for name in ("api/seed.sql", "api/dump.sql"):
        touch(anchored, name)
    assert re.findall(r"\w+\.sql", anchored.text("api")) == ["schema.sql", "seed.sql"]


@pytest.mark.parametrize(
    ("file", "tracked", "moves"),
    [(".ignore", False, True), (".gitignore", True, True), (".gitignore", False, False)],
)
def test_a_move_is_refused_only_if_other_clones_would_lose_the_cue(repo, file, tracked, moves):
    repo.hook(".", cues(QUESTION))
    repo.hook("b", cues("Who?"))
    if tracked:
        repo.commit()
    repo.write(file, "b/\n")
    done = repo.run("move", "--query", QUESTION, "--to", "b")
    assert (QUESTION in repo.text("b"), "Git ignores" in done.stderr) == (moves, not moves)


def test_a_hook_listed_only_in_dot_ignore_is_not_called_git_ignored(repo):
    repo.hook("b", cues(QUESTION))
    repo.write(".ignore", "MEMHOOKS.md\n")
    assert findings(repo) == set()


def test_a_file_outside_a_sparse_checkout_is_not_dead(anchored):
    anchored.hook(".", "resources:\n  - {name: api/schema.sql, kind: file}\n")
    anchored.commit()
    anchored.git("sparse-checkout", "set", "--no-cone", "/*", "!*.sql")
    assert findings(anchored) == set()
    assert anchored.run("prune", "--all").returncode == 0
    anchored.write("api/app.py")
    touch(anchored, "api/app.py")
    assert re.findall(r"api/[\w.]+", anchored.text("api")) == ["api/schema.sql", "api/app.py"]


def test_a_file_of_a_submodule_that_is_not_checked_out_is_not_dead(repo):
    repo.hook(".", "resources:\n  - {name: lib/a.c, kind: file}\n  - {name: li/a.c, kind: file}\n")
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},lib")
    (repo.path / "lib").mkdir()
    assert [finding["subject"] for finding in repo.json("audit")] == ["li/a.c"]


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_a_hook_outside_a_sparse_checkout_is_not_deleted_or_replaced(anchored, index):
    anchored.git("sparse-checkout", "set", "--cone", index, "web")
    assert anchored.run("diff", "HEAD", "--exit-code").returncode == 0
    anchored.hook(".", cues("Who?"))
    assert [c["folders"] for c in anchored.json("diff", "HEAD")["causes"]] == [[".", "api"]]
    anchored.write("api/new.py")
    assert "outside the sparse checkout" in touch(anchored, "api/new.py").stderr
    assert "outside the sparse" in anchored.run("note", "--query", "How?", cwd="api").stderr
    assert not (anchored.path / "api/MEMHOOKS.md").exists()


def test_no_fix_relies_on_a_chain_that_is_not_all_checked_out(repo):
    repo.hook(".", cues(QUESTION))
    repo.hook("a", "inherits: false\n")
    repo.hook("a/b", cues(QUESTION))
    repo.commit()
    repo.git("sparse-checkout", "set", "--no-cone", "/*", "!/a/MEMHOOKS.md")
    assert findings(repo) == set()


def test_a_cue_that_also_names_a_folder_out_of_sight_stays_at_the_root(repo):
    repo.hook(".", cues("Why do api/app.py and web/app.py differ?"))
    for folder in ("api", "web"):
        repo.write(f"{folder}/app.py")
    repo.commit()
    repo.git("sparse-checkout", "set", "api")
    assert findings(repo) == set()


def test_nothing_that_needed_git_is_fixed_without_it(anchored, break_git):
    anchored.write("api/app.py")
    touch(anchored, "api/app.py")
    add_priority(anchored)
    anchored.git("mv", "api/schema.sql", "api/tables.sql")
    assert findings(anchored) == {("MX103", True)}
    before = anchored.snapshot()
    break_git()
    assert findings(anchored) == {("MX101", False)}
    assert "Git cannot be asked" in anchored.run("audit", "--fix").stderr
    assert "Git cannot be asked" in anchored.run("prune", "--all").stderr
    assert "Git cannot be asked" in touch(anchored, "api/app.py").stderr
    assert anchored.snapshot() == before


def test_a_sparse_checkout_is_not_pruned_without_git(anchored, break_git):
    anchored.git("sparse-checkout", "set", "--no-cone", "/*", "!*.sql")
    break_git()
    assert json.loads(anchored.run("prune", "--all").stdout)["hooks_changed"] == 0
    anchored.write("api/app.py")
    touch(anchored, "api/app.py")
    assert re.findall(r"api/[\w.]+", anchored.text("api")) == ["api/schema.sql", "api/app.py"]


def test_a_plain_cue_is_pruned_without_git_as_its_answer_would_change_nothing(anchored, break_git):
    (anchored.path / "api/schema.sql").unlink()
    break_git()
    done = anchored.run("prune", "--all")
    assert (json.loads(done.stdout)["queries_removed"], done.returncode) == (1, 0)
    assert "Git cannot be asked" in done.stderr


def test_a_scan_says_when_it_could_not_ask_what_is_tracked(anchored, break_git):
    anchored.write(".gitignore", "api/\n")
    break_git()
    assert "Git cannot be asked" in anchored.run("validate", "--all").stderr


@pytest.mark.parametrize("where", ["cue", "anchor"])
def test_only_a_person_removes_a_generated_cue_with_added_fields(anchored, where):
    if where == "cue":
        add_priority(anchored)
    else:
        salient = re.sub(r"( +)kind: .*", r"\g<0>\n\1salience: 1", anchored.text("api"))
        anchored.write("api/MEMHOOKS.md", salient)
    (anchored.path / "api/schema.sql").unlink()
    before = anchored.snapshot()
    assert findings(anchored) == {("MX102", False), ("MX213", False)}  # Its folder is empty too.
    anchored.run("audit", "--fix")
    assert "someone edited it" in anchored.run("prune", "--all").stderr
    touch(anchored, "api/schema.sql")
    assert anchored.snapshot() == before


def test_a_partial_clone_is_told_how_to_fetch_what_a_diff_needs(repo):
    for question in ("Old", "New"):
        for folder in "abc":
            repo.hook(folder, cues(f"{question} {folder}?"))
        repo.commit()
    clone = partial_clone(repo)
    packs = clone.git("count-objects", "-v")
    done = clone.run("diff", "HEAD~1")
    assert (done.returncode, clone.git("count-objects", "-v")) == (2, packs)
    command = re.search("lacks 3 hooks.*`(.*)`", done.stderr)[1]
    subprocess.run(command, shell=True, cwd=clone.path / "a", check=True, capture_output=True)
    assert len(clone.json("diff", "HEAD~1")["causes"]) == 3


def test_a_sparse_partial_clone_compares_what_it_has(anchored):
    clone = partial_clone(anchored, "--sparse")
    done = clone.run("diff", "HEAD", "--exit-code")
    assert (done.returncode, done.stderr) == (0, "")
    clone.hook(".", cues("Who?"))
    done = clone.run("diff", "HEAD", "--exit-code")
    assert done.returncode == 1
    assert "lacks their hooks: api" in done.stderr


@pytest.mark.parametrize(
    ("edit", "expected"), [("", ("MX103", True)), ("more\n", ("MX102", False))]
)
def test_a_partial_clone_follows_the_renames_that_need_no_fetch(anchored, edit, expected):
    anchored.git("mv", "api/schema.sql", "api/tables.sql")
    anchored.write("api/tables.sql", LINES + edit)
    anchored.commit()
    anchored.git("mv", "MEMHOOKS.md", "other.md")
    anchored.write("other.md", LINES * 2)
    anchored.commit()
    clone = partial_clone(anchored)
    packs = clone.git("count-objects", "-v")
    assert findings(clone) == {expected}
    clone.hook(".")
    add_priority(clone)
    touch(clone, "api/tables.sql")
    assert ("schema.sql" in clone.text("api")) == bool(edit)
    assert clone.git("count-objects", "-v") == packs
