import json

import pytest

from tests.support.repository import cues, hook_text

CUE = "  # why\n  - query: 'Old?'  # beside\n    priority: 0.5\n    when: {roles: [qa]}\n"


def test_rewording_keeps_fields_and_comments(repo):
    repo.hook(".", "recall_queries:\n" + CUE)
    before = repo.text()
    answer = json.loads(repo.run("edit", "--query", "Old?", "--text", "New?", "--dry-run").stdout)
    assert "+  - query: 'New?'  # beside" in answer["diff"] and repo.text() == before
    repo.run("edit", "--query", "Old?", "--text", "New?", "--role", "ops", "--clear", "priority")
    assert repo.text() == before.replace("Old", "New").replace("qa", "ops").replace(
        "    priority: 0.5\n", ""
    )


def test_rewording_onto_another_cue_is_refused(repo):
    repo.hook(".", cues("a", "b"))
    done = repo.run("edit", "--query", "a", "--text", "b")
    assert done.returncode == 1 and "already" in done.stderr


def test_a_moved_cue_arrives_as_it_was_written(repo):
    repo.hook(".", cues("Stays?") + CUE)
    repo.hook("a", "recall_queries:\n- Here?\n")
    assert repo.run("move", "--query", "Old?", "--to", "a").returncode == 0
    assert repo.text() == hook_text(cues("Stays?"))
    assert repo.text("a") == hook_text("recall_queries:\n- Here?\n" + CUE[2:].replace("\n  ", "\n"))


def test_a_copy_merges_with_a_cue_of_the_same_text(repo):
    repo.hook(".", "recall_queries:\n" + CUE)
    repo.hook("a", cues("{query: Old?, tags: [t]}"))
    repo.run("move", "--query", "Old?", "--to", "a", "--copy")
    assert CUE in repo.text()
    merged = "  # why\n  # beside\n  - {query: Old?, priority: 0.5, tags: [t]}\n"
    assert repo.text("a") == hook_text("recall_queries:\n" + merged)


def test_rule_explains_both_kinds_of_code(repo):
    assert "priority: 0.7" in repo.run("rule", "mh004").stdout
    assert "MX105: Repeats what is inherited (safe)" in repo.run("rule", "MX105").stdout
    assert repo.run("rule", "MH023").returncode == 2


def test_undoing_a_move_never_leaves_the_cue_nowhere(repo):
    repo.hook(".", cues("Precious?"))
    repo.hook("a")
    repo.run("move", "--query", "Precious?", "--to", "a")
    repo.hook(".", "scope: [broken since\n")
    done = repo.run("undo")
    assert "Precious?" in repo.text("a") and "cannot be undone now" in done.stderr
    repo.hook(".", "scope: edited since\n")
    repo.run("undo")
    assert "Precious?" in repo.text() and "Precious?" not in repo.text("a")


def test_a_cue_is_not_moved_out_of_sight(repo):
    repo.hook(".", cues("q"))
    repo.write("build/.gitignore", "*")
    for folder in ("build", ".git"):
        assert repo.run("move", "--query", "q", "--to", folder).returncode == 1
    assert repo.text() == hook_text(cues("q"))


def test_edit_repairs_an_error_and_keeps_the_comments_of_cleared_fields(repo):
    repo.hook(".", cues("query: q\n    priority: 3\n    tags: [t]  # why"))
    assert repo.run("edit", "--query=q", "--priority=0.3", "--clear=tags").returncode == 0
    assert repo.text() == hook_text(cues("query: q\n    priority: 0.3\n    # why"))


def test_a_note_that_takes_a_cue_from_other_roles_says_so(repo):
    repo.hook(".", cues("Why do we pin Werkzeug?"))
    repo.hook("docs", "")
    note = "note", "--query", "Why do we pin Werkzeug?", "--role"
    for folder in ("docs", "."):
        said = repo.run(*note, "ops", "--cwd", folder).stderr
        assert "was for every role, and is now only for ops" in said
    assert not repo.run(*note, "qa").stderr


def test_removing_nothing_says_where_the_cue_is(repo):
    repo.hook(".", cues("Who deploys?"))
    repo.hook("docs", "")
    said = repo.run("remove", "--query", "Who deploys?", "--cwd", "docs").stderr
    assert said == "note: docs/MEMHOOKS.md has no cue `Who deploys?`; it is at MEMHOOKS.md:4\n"


def test_every_command_takes_the_text_as_note_does(repo):
    repo.hook(".", cues("Stays?", "Goes?"))
    repo.hook("a", cues("Here?"))
    repo.run("edit", "Goes?", "--text", "Moves?")
    repo.run("move", "Moves?", "--to", "a")
    repo.run("remove", "Here?", "--cwd", "a")
    assert (repo.text(), repo.text("a")) == (hook_text(cues("Stays?")), hook_text(cues("Moves?")))
    for arguments in (["remove"], ["edit", "Stays?", "--query", "Other?"], ["move", "--to", "a"]):
        done = repo.run(*arguments)
        assert done.returncode == 2 and f'memhooks {arguments[0]} "Why' in done.stderr


@pytest.mark.parametrize("command", [["remove"], ["move", "--to", "a"]])
def test_a_comment_that_stays_behind_is_named(repo, command):
    repo.hook(".", "recall_queries:\n  # Ana: legal asked for this one\n  - Goes?\n  - Stays?\n")
    repo.hook("a", cues("Here?"))
    done = repo.run(*command, "Goes?")
    assert done.returncode == 0 and "legal asked for this one` stays in MEMHOOKS.md" in done.stderr
    assert "# Ana" in repo.text() and "Goes?" not in repo.text()
