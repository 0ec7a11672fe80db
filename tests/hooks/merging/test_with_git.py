import json
import os
import random
import subprocess

import pytest

from memhooks_engine import api
from memhooks_engine.core.audit.dismissals import dismissed
from tests.support.repository import BIN, Repository, cues, hook_text

OLD = "query: Why retry?\n    priority: 0.5"
A, B = "query: A?\n    priority: 0.9", "query: B?\n    priority: 0.9"
BOTH = hook_text(cues(OLD, A, B))


@pytest.fixture
def driven(repo, monkeypatch):
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")
    assert repo.run("setup", "git", "--apply").returncode == 0
    return repo


def diverge(repo, base, ours, theirs, folder="."):
    """`main` gets ours and `topic` theirs. None is no hook."""
    for checkout, yaml in (((), base), (("-b", "topic"), theirs), (("main",), ours)):
        if checkout:
            repo.git("checkout", "-q", *checkout)
        hook = repo.hook(folder, yaml or "")
        if yaml is None:
            hook.unlink()
        repo.commit()


def conflict(repo, *command):
    with pytest.raises(subprocess.CalledProcessError):
        repo.git(*(command or ("merge", "topic")))


@pytest.mark.parametrize("command", ["merge", "cherry-pick", "rebase"])
def test_the_driver_keeps_both_cues(driven, command):
    diverge(driven, cues(OLD), cues(OLD, A), cues(OLD, B))
    driven.git(command, "topic")
    assert driven.text() == (hook_text(cues(OLD, B, A)) if command == "rebase" else BOTH)


def test_stash_in_a_linked_worktree_with_autocrlf(driven, tmp_path):
    diverge(driven, cues(OLD), cues(OLD, A), cues(OLD))
    driven.git("config", "core.autocrlf", "true")
    driven.git("worktree", "add", tmp_path / "linked", "topic")
    linked = Repository(tmp_path / "linked", git=False)
    linked.write("MEMHOOKS.md", hook_text(cues(OLD, B)).replace("\n", "\r\n"))
    for command in (["stash"], ["merge", "main"], ["stash", "pop"]):
        linked.git(*command)
    assert linked.text() == BOTH.replace("\n", "\r\n")


def test_both_create_the_hook_and_the_dismissals(driven):
    driven.commit()
    for start, cue in (("-b topic", B), ("main", A)):
        driven.git("checkout", *start.split())
        driven.hook("-it's new", cues(cue))
        driven.write(".memhooks-dismissed", f"# Head\n{cue[7]}\n")
        driven.commit()
    driven.git("merge", "topic")
    assert driven.text("-it's new") == hook_text(cues(A, B))
    assert (driven.path / ".memhooks-dismissed").read_text() == "# Head\nA\nB\n"


def test_criss_cross(driven):
    diverge(driven, cues(OLD), cues(OLD, A), cues(OLD, B))
    driven.git("branch", "first")
    for branch, other, cue in (("main", "topic", "C?"), ("topic", "first", "D?")):
        driven.git("checkout", branch)
        driven.git("merge", other)
        api.note(cue, cwd=driven.root)
        driven.commit()
    driven.git("merge", "main")
    assert sorted(cue.text for cue in driven.tree().hook(".").queries) == [
        *("A?", "B?", "C?", "D?", "Why retry?")
    ]


def test_a_conflict_has_gits_style_and_size(driven):
    with (driven.path / ".gitattributes").open("a") as file:
        file.write("*.md conflict-marker-size=10\n")
    diverge(driven, cues(OLD), cues(OLD + "1", A), cues(OLD + "2", B))
    conflict(driven, "-c", "merge.conflictStyle=zdiff3", "merge", "topic")
    marked = (
        "<<<<<<<<<< ours\n    priority: 0.51\n|||||||||| base\n    priority: 0.5\n"
        "==========\n    priority: 0.52\n>>>>>>>>>> theirs\n"
    )
    expected = BOTH.replace("    priority: 0.5\n", marked)
    assert driven.text() == expected
    assert driven.run("resolve").returncode == 1 and driven.text() == expected


def test_a_command_that_fails_leaves_gits_own_merge(driven, tmp_path, monkeypatch):
    diverge(driven, cues(OLD), cues(OLD, "A?"), cues(OLD, "B?"))
    (tmp_path / "memhooks").write_text("#!/bin/sh\nexit 127\n")
    (tmp_path / "memhooks").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    conflict(driven)
    assert "<<<<<<< ours\n  - A?\n=======\n  - B?\n>>>>>>> theirs\n" in driven.text()


def test_setup_overrules_a_union_merge_once_and_reports_a_bare_clone(driven):
    driven.write(".gitattributes", "MEMHOOKS.md merge=memhooks\r\n*.md merge=union")
    driven.run("setup", "git", "--apply")
    assert driven.git("check-attr", "merge", "a/MEMHOOKS.md").endswith(": memhooks\n")
    assert "already" in driven.run("setup", "git", "--apply").stderr
    driven.git("config", "--remove-section", "merge.memhooks")
    assert "does not define the driver" in driven.run("setup").stdout


def test_twenty_branches_merge_in_any_order(driven):
    rng = random.Random(1)
    texts = [f"Why was option {n} chosen?" for n in range(20)]
    driven.hook(".", cues(*texts))
    for n in range(20):
        driven.write(f"file{n}.py")
    driven.commit()
    expected, touched = dict.fromkeys(texts), set()
    for n, text in enumerate(texts):
        driven.git("checkout", "-q", "-b", f"b{n}", "main")
        for verb in rng.sample(["note", rng.choice(["edit", "reword", "remove"]), "event"], 2):
            if verb == "note":
                api.note(f"Why was plan {n} chosen?", priority=0.9, cwd=driven.root)
                expected[f"Why was plan {n} chosen?"] = 0.9
            elif verb == "edit":
                driven.run("edit", "--query", text, "--priority", "0.2", check=True)
                expected[text] = 0.2
            elif verb == "reword":
                driven.run("edit", "--query", text, "--text", f"So? {text}", check=True)
                expected[f"So? {text}"] = expected.pop(text)
            elif verb == "remove":
                api.remove(text, cwd=driven.root)
                del expected[text]
            elif len(touched) < 12:
                call = {
                    "hook_event_name": "post_tool_call",
                    "cwd": driven.root,
                    "tool_input": {"path": f"file{n}.py"},
                }
                driven.run("event", stdin=json.dumps(call), check=True)
                touched.add(f"file{n}.py")
        driven.commit()
    driven.git("checkout", "-q", "main")
    for n in rng.sample(range(20), 20):
        driven.git("merge", f"b{n}")
    queries = driven.tree().hook(".").queries
    assert {cue.text: cue.priority for cue in queries if not cue.tags} == expected
    assert {item["name"] for cue in queries for item in cue.resources} == touched != set()


@pytest.mark.parametrize("autocrlf", ["false", "true"])
def test_resolve_is_one_undoable_change_that_stages_nothing(repo, autocrlf):
    repo.git("config", "core.autocrlf", autocrlf)
    diverge(repo, cues(OLD), cues(OLD, A), cues(OLD, B), "api")
    conflict(repo)
    marked = repo.text("api")
    assert repo.run("resolve", "--dry-run").returncode == 0 and repo.text("api") == marked
    assert repo.run("resolve", "api/MEMHOOKS.md").returncode == 0
    assert repo.text("api") == BOTH.replace("\n", "\r\n" if autocrlf == "true" else "\n")
    assert "UU api/MEMHOOKS.md" in repo.git("status", "--short")
    repo.run("undo")
    assert repo.text("api") == marked


def test_resolve_keeps_edits_and_names_what_is_left(repo):
    diverge(repo, cues(OLD), cues(OLD + "1", A), cues(OLD + "2", B))
    conflict(repo)
    repo.write("MEMHOOKS.md", repo.text().replace("B?", "B, by hand?") + "Typed.\n")
    done = repo.run("resolve")
    assert done.returncode == 1 and "Why retry?`, priority: changed in two ways" in done.stdout
    assert repo.text().endswith(
        f"theirs\n  - {A}\n  - {B}\n---\nTyped.\n".replace("B?", "B, by hand?")
    )


def test_resolve_leaves_a_settled_or_half_settled_file(repo):
    diverge(repo, cues(OLD), cues(OLD, A), cues(OLD, B))
    conflict(repo)
    for text, status in ((repo.text().replace("=======\n", ""), 1), (hook_text(cues(A)), 0)):
        repo.write("MEMHOOKS.md", text)
        assert repo.run("resolve").returncode == status and repo.text() == text


def test_resolve_names_a_deleted_hook(driven):
    diverge(driven, cues(OLD), None, cues(OLD, B))
    conflict(driven)
    done = driven.run("resolve")
    assert done.returncode == 1 and "`git rm`" in done.stdout


def test_resolve_names_markers_that_were_committed(repo):
    diverge(repo, cues(OLD), cues(OLD, A), cues(OLD, B), "api")
    conflict(repo)
    repo.commit()
    done = repo.run("resolve")
    assert done.returncode == 1 and "api/MEMHOOKS.md: text" in done.stdout


def test_a_file_in_utf_16_is_an_ordinary_binary_conflict(driven):
    diverge(driven, cues(OLD), cues(OLD, A), cues(OLD, B))
    saved = driven.write("MEMHOOKS.md", driven.text().encode("utf-16")).read_bytes()
    driven.commit()
    conflict(driven)
    assert "UU" in driven.git("status", "--short")
    assert (driven.path / "MEMHOOKS.md").read_bytes() == saved


def test_criss_cross_merges_that_disagree_stay_a_conflict(driven):
    diverge(driven, cues(OLD), cues(OLD + "1"), cues(OLD + "2"))
    driven.git("branch", "first")
    for branch, other in (("main", "topic"), ("topic", "first")):
        driven.git("checkout", branch)
        driven.git("merge", "-s", "ours", other)
    conflict(driven, "merge", "main")
    marked = "<<<<<<< ours\n    priority: 0.52\n=======\n    priority: 0.51\n>>>>>>> theirs\n"
    assert marked in driven.text() and driven.run("resolve").returncode == 1


def test_resolve_merges_the_dismissals_and_audit_points_to_it(repo):
    for checkout, names in (((), "ab"), (("-b", "topic"), "bc"), (("main",), "abd")):
        if checkout:
            repo.git("checkout", "-q", *checkout)
        repo.hook(".", cues(A))
        repo.write(".memhooks-dismissed", "".join(f'["MX201", ".", "{n}"]\n' for n in names))
        repo.commit()
    conflict(repo)
    assert "memhooks resolve" in repo.run("audit").stderr
    assert repo.run("resolve").returncode == 0
    assert {subject for _, _, subject in dismissed(repo.root)} == set("bcd")


SHARED = "scope: What each of these small hooks has in common\n"


def rename_against_a_note(repo, whole_folder):
    """`main` loses the hook of billing and gains one in search. `topic` notes a cue in billing."""
    repo.write("billing/pay.py", "pay()\n")
    repo.hook("billing", SHARED + cues("Old?"))
    repo.commit()
    repo.git("checkout", "-q", "-b", "topic")
    repo.hook("billing", SHARED + cues("Old?", "Cards?"))
    repo.commit()
    repo.git("checkout", "-q", "main")
    if whole_folder:
        repo.git("mv", "billing", "search")
    else:
        repo.git("rm", "billing/MEMHOOKS.md")
    repo.hook("search", SHARED + cues("Index?"))
    repo.commit()


@pytest.mark.parametrize("command", ["merge", "cherry-pick", "rebase"])
def test_a_cue_never_follows_a_false_rename_into_another_folder(driven, command):
    rename_against_a_note(driven, whole_folder=False)
    conflict(driven, command, "topic")
    done = driven.run("resolve")
    assert done.returncode == 1 and "is meant for billing/MEMHOOKS.md" in done.stdout
    assert "<<<<<<<" in driven.text("search")


@pytest.mark.parametrize("command", ["merge", "cherry-pick", "rebase"])
def test_a_cue_follows_a_folder_that_moved(driven, command):
    rename_against_a_note(driven, whole_folder=True)
    driven.git(command, "topic")
    assert {cue.text for cue in driven.tree().hook("search").queries} == {"Index?", "Cards?"}


@pytest.mark.parametrize("command", ["merge", "cherry-pick", "rebase"])
@pytest.mark.parametrize("verb", ["move", "remove"])
def test_a_move_against_an_edit_is_named_as_a_move(repo, command, verb):
    repo.hook(".", cues("Root?"))
    diverge(repo, cues(OLD, A), cues(OLD + "1", A), cues(OLD, A), "db")
    repo.git("checkout", "-q", "topic")
    where = ("--to", repo.root) if verb == "move" else ()
    repo.run(verb, "--cwd", "db", "--query", "Why retry?", *where, check=True)
    repo.commit()
    repo.git("checkout", "-q", "main")
    conflict(repo, command, "topic")
    said = repo.run("resolve").stdout
    assert ("moved to MEMHOOKS.md" if verb == "move" else "deleted on the other") in said
    assert "delete Git's marker lines" in said and "memhooks resolve" not in said


def test_after_undo_the_driver_is_not_set_up(repo):
    repo.run("setup", "git", "--apply")
    repo.run("undo")
    status = repo.run("setup")
    assert status.returncode == 0 and "needs attention" not in status.stdout
