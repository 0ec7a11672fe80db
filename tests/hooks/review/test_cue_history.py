import os
import shutil

import pytest

from memhooks_engine.hooks.review.cue_history import CueHistory
from tests.support.repository import Repository, cues


def commit(repo, author, subject="Change hooks"):
    repo.git("add", "-A")
    who = f"--author={author} <{author}@example.com>"
    repo.git("commit", "-q", who, "--date=2020-02-03T04:05:06+01:00", "-m", subject)


def listed(repo, *arguments):
    return {(c["path"], c["query"]): c for c in repo.json("cues", *arguments, "--format", "json")}


def authors(repo):
    return {
        (path.removesuffix("MEMHOOKS.md"), query): c["added"]["author"]
        if c["added"]
        else c["history"]
        for (path, query), c in listed(repo).items()
    }


def test_a_cue_is_followed_through_reformatting_moves_and_renames(repo):
    repo.hook("api", cues("Why retry?", "Who pays?"))
    commit(repo, "first", "Record the retry decision")
    added = repo.git("rev-parse", "HEAD").strip()
    repo.hook("api", 'recall_queries: ["Who pays?", {query: "Why retry?"}]\n')
    commit(repo, "formatter")
    repo.hook("api", cues("Who pays?"))
    repo.hook("web", "recall_queries:\n- query: >-\n    Why\n    retry?\n  priority: 0.9\n")
    commit(repo, "mover")
    repo.git("mv", "web", "site")
    commit(repo, "renamer")
    [cue] = listed(repo, "site").values()
    assert (cue["path"], cue["line"], cue["priority"]) == ("site/MEMHOOKS.md", 4, 0.9)
    assert cue["added"] == {
        "commit": added,
        "author": "first",
        "date": "2020-02-03T04:05:06+01:00",
        "subject": "Record the retry decision",
    }
    assert [(change["in"]["author"], change["change"]) for change in cue["changes"]] == [
        ("mover", "moved from api/MEMHOOKS.md; priority none → 0.9"),
        ("renamer", "moved from web/MEMHOOKS.md"),
    ]
    assert "years ago by first" in repo.run("cues").stdout


@pytest.mark.parametrize(
    "between",
    ["recall_queries: [\n", "recall_queries:\n  - &a Why?\n  - query: *a\n", "tags: [a]\n"],
)
def test_a_broken_or_odd_version_in_between_changes_nothing(repo, between):
    for author, yaml in (("first", cues("Why?")), ("odd", between), ("last", cues("Why?", "How?"))):
        repo.hook(".", yaml)
        commit(repo, author)
    assert authors(repo) == {("", "Why?"): "first", ("", "How?"): "last"}


def test_a_copy_has_its_own_author_until_it_turns_out_to_be_a_move(repo):
    repo.hook("a", cues("Why?"))
    commit(repo, "first")
    repo.hook("b", cues("Why?"))
    commit(repo, "second")
    assert authors(repo) == {("a/", "Why?"): "first", ("b/", "Why?"): "second"}
    repo.git("rm", "-rq", "a")
    commit(repo, "third")
    assert authors(repo) == {("b/", "Why?"): "first"}


def test_a_merge_adds_only_what_neither_side_has(repo):
    repo.hook(".", cues("Base?"))
    commit(repo, "base")
    repo.git("checkout", "-qb", "side")
    repo.hook(".", cues("Base?", "Side?"))
    commit(repo, "side")
    repo.git("checkout", "-q", "-")
    repo.hook(".", cues("Base?", "Main?"))
    commit(repo, "main")
    repo.git("merge", "-q", "--no-commit", "-s", "ours", "side")
    repo.hook(".", cues("Base?", "Main?", "Side?", "Merge?"))
    commit(repo, "merge")
    assert authors(repo) == {("", f"{n.title()}?"): n for n in ("base", "main", "side", "merge")}


def test_what_is_not_committed_says_so(repo):
    repo.hook("a", cues("Why?"))
    assert authors(repo) == {("a/", "Why?"): "uncommitted"}
    commit(repo, "first")
    shutil.rmtree(repo.path / "a")
    repo.hook("b", cues("Why?", "How?"))
    assert authors(repo) == {("b/", "Why?"): "first", ("b/", "How?"): "uncommitted"}
    assert listed(repo)["b/MEMHOOKS.md", "Why?"]["changes"] == [
        {"change": "moved from a/MEMHOOKS.md", "in": None}
    ]


@pytest.mark.parametrize(
    ("option", "old", "new"),
    [("--depth=2", "shallow", "third"), ("--filter=blob:none", "partial", "partial")],
)
def test_a_clone_that_lacks_history_blames_nobody(repo, tmp_path_factory, option, old, new):
    for count, author in enumerate(("first", "second", "third"), 1):
        repo.hook(".", cues(*("One?", "Two?", "Three?")[:count]))
        commit(repo, author)
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = tmp_path_factory.mktemp("clone")
    repo.git("clone", "-q", option, f"file://{repo.path}", str(clone))
    assert list(authors(Repository(clone, git=False)).values()) == [old, old, new]


def test_more_cues_take_no_more_git_processes(repo, tmp_path_factory):
    tools = tmp_path_factory.mktemp("tools")
    (tools / "git").write_text(f'#!/bin/sh\necho >>{tools}/runs\nexec {shutil.which("git")} "$@"\n')
    (tools / "git").chmod(0o755)
    runs = []
    for hooks in (1, 8):
        for number in range(hooks):
            repo.hook(f"f{hooks}{number}", cues(f"Why {number}?", "How?"))
            commit(repo, "first")
        repo.run("cues", env={**os.environ, "PATH": f"{tools}:{os.environ['PATH']}"})
        runs.append((tools / "runs").read_text())
        (tools / "runs").unlink()
    assert runs[0] == runs[1]


def test_odd_and_unreadable_hooks_still_give_json(repo):
    repo.hook("a", cues("{query: 'Why?', priority: .nan}"))
    repo.hook("b", "recall_queries: [\n")
    done = repo.run("cues", "--format", "json")
    assert done.returncode == 1 and "b/MEMHOOKS.md" in done.stderr
    assert '"priority": null' in done.stdout


def test_a_moved_cue_keeps_its_author_beside_a_new_one(repo):
    for folder in "abcd":
        repo.hook(folder, cues("Why retry?", f"Who owns {folder}?"))
    commit(repo, "first")
    repo.hook("a", cues("Why retry?"))
    repo.hook("b", cues("{query: 'Who owns a?', priority: 0.9}", "Who pays?"))
    commit(repo, "mover")
    tree = repo.tree()
    placed = [(hook.folder, cue) for hook in tree.hooks() for cue in hook.queries]
    records = [CueHistory(tree).of(folder, cue) for folder, cue in placed]
    assert [record.added.author for record in records[1:3]] == ["first", "mover"]


@pytest.mark.parametrize(
    "broken",
    [
        cues("Why?", "Note: a: b", "How?"),
        cues("Why?", '"Open', "How?"),
        cues("Why?", "How?") + "tags: [a\n",
        "recall_queries:\n  - Why?\n - How?\n",
        "recall_queries:\n\t- Why?\n\t- How?\n",
        "recall_queries\n  - Why?\n  - How?\n",
        "recall_queries:\n  - Why?\n<<<<<<< a\n  - Who?\n=======\n  - How?\n>>>>>>> b\n",
    ],
)
def test_a_cue_dates_from_its_commit_even_if_the_hook_did_not_parse(repo, broken):
    repo.hook(".", broken)
    commit(repo, "writer")
    repo.hook(".", cues("Why?", '"Note: a: b"', "How?"))
    written = {("", "Why?"): "writer", ("", "How?"): "writer"}
    assert authors(repo) == written | {("", "Note: a: b"): "uncommitted"}
    commit(repo, "mender")
    assert authors(repo) == written | {("", "Note: a: b"): "mender"}
