import pytest

from memhooks_engine.core.errors import EditError
from memhooks_engine.core.writing.writer import commit
from memhooks_engine.hooks.edits.bulk import relabel, rename_label, set_priority
from memhooks_engine.hooks.edits.moves import move_cues
from memhooks_engine.hooks.edits.refs import Ref
from memhooks_engine.hooks.reading.model import QUERIES
from tests.support.repository import cues, hook_text


def every_cue(tree):
    return [Ref.to(hook, QUERIES, cue) for hook in tree.hooks() for cue in hook.queries]


def apply(repo, edit, *arguments):
    tree = repo.tree()
    commit(edit(tree, every_cue(tree), *arguments), "person")


def test_a_priority_is_set_in_every_style_and_nothing_else_changes(repo):
    repo.hook(
        ".",
        cues("'Bare?'  # why", "{query: Flow?, priority: 0.1}", "query: Same?\n    priority: .5"),
    )
    repo.write("api/MEMHOOKS.md", hook_text(cues("query: B?\n    tags: [x]")).replace("\n", "\r\n"))
    apply(repo, set_priority, 0.5)
    bare, same = "query: 'Bare?'  # why\n    priority: 0.5", "query: Same?\n    priority: .5"
    assert repo.text() == hook_text(cues(bare, "{query: Flow?, priority: 0.5}", same))
    expected = hook_text(cues("query: B?\n    priority: 0.5\n    tags: [x]"))
    assert repo.text("api") == expected.replace("\n", "\r\n")


@pytest.mark.parametrize(
    ("how", "name", "roles"),
    [
        ("add", "ops", [["ops"], ["qa", "ops"], ["ops", "qa"]]),
        ("add", "no", [["no"], ["qa", "no"], ["ops", "qa", "no"]]),
        ("only", "ops", [["ops"]] * 3),
        ("only", "", [[]] * 3),
        ("remove", "qa", [[], [], ["ops"]]),
    ],
)
def test_roles_are_added_replaced_and_removed(repo, how, name, roles):
    repo.hook(
        ".", cues("A?", "{query: B?, when: {roles: [qa]}}", "{query: C?, when: {roles: [ops, qa]}}")
    )
    apply(repo, relabel, "role", how, name)
    assert [cue.roles for cue in repo.tree().hook(".").queries] == roles
    assert "when: {}" not in repo.text()


def test_a_malformed_list_is_not_overwritten(repo):
    repo.hook("api", cues("{query: A?, tags: one}"))
    with pytest.raises(EditError, match=r"repair api/MEMHOOKS\.md first: .*`tags` is not a list"):
        apply(repo, relabel, "tag", "add", "two")


def test_a_rename_reaches_every_list_and_leaves_no_twins(repo):
    repo.hook(".", "entities:\n  - {name: Ledgr, type: ORG}  # ours\n" + cues("Is Ledgr a word?"))
    repo.hook("api", cues("{query: A?, entities: [Ledgr, Ledger], tags: [Ledgr]}"))
    repo.hook("web", "entities: [Ledgr]\n" + cues("{query: A?, priority: 7}"))
    before = repo.text(), repo.text("api"), repo.text("web")
    change = rename_label(repo.tree(), "entity", "Ledgr", "Ledger")
    commit(change, "person")
    assert repo.text() == before[0].replace("name: Ledgr", "name: Ledger")
    assert repo.text("api") == before[1].replace("[Ledgr, Ledger]", "[Ledger]")
    assert repo.text("web") == before[2]
    assert [note.split()[0] for note in change.notes] == ["web/MEMHOOKS.md"]


def test_copies_that_move_together_become_one(repo):
    repo.hook(".", cues("Here already?"))
    repo.hook("api", cues("{query: Twin?, priority: 0.9}", "Alone?"))
    repo.hook("web", cues("Twin?", "{query: Twin?, tags: [x]}"))
    apply(repo, move_cues, ".")
    tree = repo.tree()
    twin = {"query": "Twin?", "priority": 0.9, "tags": ["x"]}
    assert [cue.value for cue in tree.hook(".").queries] == ["Here already?", twin, "Alone?"]
    assert len(every_cue(tree)) == 3
