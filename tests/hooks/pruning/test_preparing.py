"""Actions become one change, whatever their order."""

import itertools
import random

import pytest

from memhooks_engine.core.errors import EditError
from memhooks_engine.core.writing.journal import Journal
from memhooks_engine.core.writing.undo import Blocked, commit_undo, prepare_undo_of
from memhooks_engine.core.writing.writer import commit
from memhooks_engine.hooks.audit.kept_cues import read_kept
from memhooks_engine.hooks.audit.run import audit
from memhooks_engine.hooks.edits.reverting import UNDO_RULES
from memhooks_engine.hooks.pruning.actions import (
    Add,
    ApplyFix,
    Delete,
    Keep,
    Merge,
    Move,
    Reword,
    SetFields,
)
from memhooks_engine.hooks.pruning.clashes import clashes
from memhooks_engine.hooks.pruning.ids import cue_id, cues_in
from memhooks_engine.hooks.pruning.preparing import prepare_change
from memhooks_engine.hooks.reading.sources import Pending
from tests.support.repository import cues, hook_text


def cues_of(repo):
    """Every cue, by `folder:text`; a second copy by `folder:text:1`."""
    found = (cue for hook in repo.tree().hooks() for cue in cues_in(hook))
    return {f"{c.folder}:{c.text}:{c.occurrence}".removesuffix(":0"): c for c in found}


def contents(source):
    return {hook.folder: [item.value for item in hook.queries] for hook in source.hooks()}


def carry_out(repo, *actions, **options):
    change = prepare_change(repo.tree(), actions, **options)
    commit(change, "person")
    return change


def toggle(repo, number=0):
    """Undo, or redo, the journal's entry of that number. The newest is 0."""
    entry = Journal(repo.root).entries()[number]
    commit_undo(prepare_undo_of(repo.root, entry, UNDO_RULES))


def test_an_id_depends_on_folder_and_text_alone(repo):
    repo.hook("a", cues("A?", "B?", "A?"))
    before = cues_of(repo)
    repo.hook("a", cues("New?", "query: B?\n    priority: 0.5", "A?"))
    after = cues_of(repo)
    assert after["a:B?"].id == before["a:B?"].id != cue_id("b", "B?")
    assert before["a:A?:1"].id == after["a:A?"].id + "-2"
    assert cue_id("web", "Seat map redesign is half done") == "cbwqtpwgi"


def test_merges_follow_their_target_through_a_rewording_a_move_and_a_set(repo):
    repo.hook(".", cues("Root?"))
    repo.hook("a", "recall_queries:\n  # On A.\n  - query: A?\n    priority: 0.9\n    tags: [a]\n")
    repo.hook("b", cues("B?  # On B.", "query: C?\n    tags: [c]"))
    repo.write("new/code.py")
    cue = cues_of(repo)
    a, b, c = cue["a:A?"], cue["b:B?"], cue["b:C?"]
    actions = [
        Merge(c, a),
        Merge(a, b),
        Reword(b, "Better?"),
        Move(b, "new"),
        SetFields(b, {"priority": 0.3}),
    ]
    tree = repo.tree()
    orders = list(itertools.permutations(actions))[::7]
    assert len({prepare_change(tree, order) for order in orders}) == 1
    change = carry_out(repo, *actions)
    assert contents(repo.tree()) == {
        ".": ["Root?"],
        "new": [{"query": "Better?", "priority": 0.3, "tags": ["a", "c"]}],
    }
    assert "# On A." in repo.text("new") and "# On B." in repo.text("new")
    hooks = [file.name for file in change.files if file.name.endswith(".md")]
    assert hooks[0] == "new/MEMHOOKS.md"  # A crash may leave a cue twice, but never lose it.
    assert not any("priority" in note for note in change.notes)


def test_a_merge_names_the_differences_and_the_folders_that_lose_the_question(repo):
    repo.hook(".", cues("Root?"))
    repo.hook("a", cues("query: A?\n    priority: 0.9", "Like root?"))
    repo.hook("b", cues("query: B?\n    priority: 0.4"))
    cue = cues_of(repo)
    change = carry_out(
        repo, Merge(cue["a:A?"], cue["b:B?"]), Merge(cue["a:Like root?"], cue[".:Root?"])
    )
    assert change.notes == (
        "No longer asked in a: `A?`, which is merged into a cue of b/MEMHOOKS.md",
        "`B?` keeps priority 0.4, not 0.9",
    )


@pytest.mark.parametrize("kind", ["move", "reword", "add"])
def test_a_cue_that_meets_its_twin_is_merged_into_it(repo, kind):
    arriving = "priority: 0.9\n    tags: [x]"
    repo.hook("a", cues("query: T?\n    priority: 0.4", f"query: U?\n    {arriving}"))
    repo.hook("b", cues(f"query: T?\n    {arriving}"))
    cue = cues_of(repo)
    actions = {
        "move": Move(cue["b:T?"], "a"),
        "reword": Reword(cue["a:U?"], "T?"),
        "add": Add("T?", "a", {"priority": 0.9, "tags": ["x"]}),
    }
    change = carry_out(repo, actions[kind])
    twins = [value for value in contents(repo.tree())["a"] if value["query"] == "T?"]
    assert twins == [{"query": "T?", "priority": 0.4, "tags": ["x"]}]
    assert "`T?` is in a/MEMHOOKS.md already, so the two are merged" in change.notes


def test_a_cue_can_take_the_place_of_one_that_leaves(repo):
    repo.hook("a", cues("query: A?\n    priority: 0.1", "query: B?\n    priority: 0.2", "T?"))
    repo.hook("b", cues("query: T?\n    priority: 0.3"))
    cue = cues_of(repo)
    swap = Reword(cue["a:A?"], "B?"), Reword(cue["a:B?"], "A?")
    carry_out(repo, *swap, Delete(cue["a:T?"]), Move(cue["b:T?"], "a"))
    rows = [(value["query"], value["priority"]) for value in contents(repo.tree())["a"]]
    assert rows == [("B?", 0.1), ("A?", 0.2), ("T?", 0.3)]


def test_several_adds_make_one_new_hook(repo):
    repo.write("a/code.py")
    carry_out(repo, Add("A?", "a"), Add("B?", "a", {"roles": ["qa"]}), Add("A?", "a"))
    assert contents(repo.tree()) == {"a": ["A?", {"query": "B?", "when": {"roles": ["qa"]}}]}


def test_a_set_can_repair_a_hook_and_leaves_its_other_bytes(repo):
    text = hook_text(cues("query: A?  # Why.\n    priority: 7", "'B?'")).replace("\n", "\r\n")
    repo.write("MEMHOOKS.md", text)
    carry_out(repo, SetFields(cues_of(repo)[".:A?"], {"priority": 0.7}))
    assert repo.text() == text.replace("7", "0.7")


@pytest.mark.parametrize("copy", [".:A?", ".:A?:1", "a:A?"])
def test_safe_fixes_spare_the_copy_that_a_deletion_may_count_on(repo, copy):
    repo.hook(".", cues("A?", "A?"))
    repo.hook("a", cues("A?"))
    carry_out(repo, Delete(cues_of(repo)[copy]), safe_fixes=True)
    assert contents(repo.tree()) == {".": ["A?"]}


def test_safe_fixes_keep_the_inherited_copy_when_the_original_goes(repo):
    repo.hook(".", cues("A?", "B?"))
    repo.hook("a", cues("A?", "B?"))
    cue = cues_of(repo)
    carry_out(repo, Delete(cue[".:A?"]), Reword(cue[".:B?"], "Better?"), safe_fixes=True)
    assert contents(repo.tree()) == {".": ["Better?"], "a": ["A?"]}


def test_a_chosen_fix_is_left_out_once_the_cue_that_it_counts_on_is_deleted(repo):
    original = "Which queries have caused lock contention?"
    repo.hook(".", cues(original))
    repo.hook("a", cues("Which queries have caused the lock contention?"))
    (finding,) = [each for result in audit(repo.tree(), ["a"]) for each in result.findings]
    alone = prepare_change(repo.tree(), [ApplyFix(finding)])
    assert contents(Pending.after(repo.tree(), alone)) == {".": [original]}
    carry_out(repo, ApplyFix(finding), Delete(cues_of(repo)[f".:{original}"]))
    assert len(contents(repo.tree())["a"]) == 1


def test_an_action_on_a_changed_cue_is_dropped(repo):
    repo.hook(".", cues("A?", "B?", "C?", "D?", "D?"))
    cue = cues_of(repo)
    repo.hook(".", cues("A, reworded?", "query: B?\n    priority: 0.5", "C?", "D?"))
    change = carry_out(repo, *(Delete(cue[f".:{text}?"]) for text in "ABCD"))
    assert list(cues_of(repo)) == [".:A, reworded?", ".:B?", ".:D?"]
    assert change.notes == (
        "Dropped a `delete`: `A?` is no longer in MEMHOOKS.md",
        "Dropped a `delete`: `B?` in MEMHOOKS.md has changed since",
        "Dropped a `delete`: `D?` in MEMHOOKS.md has changed since",
    )


def test_clashing_actions_are_refused(repo):
    repo.hook(".", cues("A?"))
    a = cues_of(repo)[".:A?"]
    with pytest.raises(EditError, match="both `delete` and `keep`"):
        carry_out(repo, Delete(a), Keep(a))


@pytest.mark.parametrize(("by_person", "kept"), [(True, ["A?", "New B?", "E?"]), (False, ["A?"])])
def test_what_counts_as_reviewed(repo, by_person, kept):
    repo.hook(".", cues("A?", "B?", "C?"))
    cue = cues_of(repo)
    actions = Keep(cue[".:A?"]), Reword(cue[".:B?"], "New B?"), Add("E?", ".")
    carry_out(repo, *actions, by_person=by_person)
    records = read_kept(repo.root)
    assert [text for text in ("A?", "B?", "New B?", "C?", "E?") if records.has(".", text)] == kept


def test_a_review_is_undone_and_redone_whole(repo):
    repo.hook(".", cues("A?", "B?"))
    repo.hook("a", cues("C?", "D?"))
    cue = cues_of(repo)
    before = repo.snapshot()
    carry_out(repo, Keep(cue[".:A?"]), Delete(cue["a:C?"]), Merge(cue["a:D?"], cue[".:B?"]))
    after = repo.snapshot()
    toggle(repo)
    assert repo.snapshot() == before
    toggle(repo)
    assert repo.snapshot() == after


def test_a_deletion_is_redone_after_other_edits(repo):
    repo.hook(".", cues("A?", "B?", "C?"))
    cue = cues_of(repo)
    carry_out(repo, Delete(cue[".:A?"]), Reword(cue[".:B?"], "New B?"))
    toggle(repo)
    repo.hook(".", cues("A?", "B?", "C?", "Later?"))
    toggle(repo)
    assert contents(repo.tree()) == {".": ["New B?", "C?", "Later?"]}


@pytest.mark.parametrize("kind", ["merge", "delete"])
def test_a_redo_does_not_remove_what_has_become_the_last_copy(repo, kind):
    repo.hook(".", cues("Other?", "Between?", "A?"))
    repo.hook("a", cues("A?", "Like A?", "B?"))
    cue = cues_of(repo)
    action = Merge(cue["a:Like A?"], cue[".:A?"]) if kind == "merge" else Delete(cue["a:A?"])
    carry_out(repo, action, Delete(cue[".:Other?"]))
    toggle(repo)
    repo.hook(".", cues("Other?", "Between?"))
    with pytest.raises(Blocked, match="last copy"):
        toggle(repo)


@pytest.mark.parametrize("kind", ["merge", "delete"])
def test_an_earlier_note_can_be_undone_unless_a_review_counted_on_it(repo, kind):
    repo.hook(".", cues("Old?", "Other?"))
    repo.run("note", "--query", "Noted?")
    cue = cues_of(repo)
    if kind == "merge":
        carry_out(repo, Merge(cue[".:Old?"], cue[".:Noted?"]))
        with pytest.raises(Blocked, match="may have counted on"):
            toggle(repo, 1)
    else:
        carry_out(repo, Delete(cue[".:Old?"]))
        toggle(repo, 1)
        assert contents(repo.tree()) == {".": ["Other?"]}


FOLDERS = [".", "a", "a/b", "c"]
TEXTS = ["One?", "Two?", "Three?", "Four?"]
LAYOUTS = [
    "  - query: {0}  # {1}\n    tags: [{1}]\n",
    "  # {1}\n  - query: {0}\n    tags: [{1}]\n",
    "- {{query: '{0}', tags: [{1}]}}  # {1}\n",
]


def random_action(chance, all_cues):
    cue = chance.choice(all_cues)
    return chance.choice(
        [
            Keep(cue),
            Delete(cue),
            Merge(cue, chance.choice(all_cues)),
            Merge(cue, chance.choice(all_cues)),
            Reword(cue, chance.choice([*TEXTS, "Five?"])),
            Move(cue, chance.choice(FOLDERS)),
            SetFields(cue, {"priority": chance.choice([0.1, 0.2, None])}),
            Add(chance.choice(TEXTS), chance.choice(FOLDERS)),
        ]
    )


def expected_place(cue, actions):
    """Where the actions take a cue, followed by hand. None if it is deleted."""
    own = {action.do: action for action in actions if getattr(action, "cue", None) == cue}
    if "merge" in own:
        return expected_place(own["merge"].into, actions)
    if "delete" in own:
        return None
    folder = own["move"].to if "move" in own else cue.folder
    return folder, own["reword"].text if "reword" in own else cue.text


@pytest.mark.parametrize("seed", range(12))
def test_any_actions_that_do_not_clash_lose_nothing_in_any_order(repo, seed):
    """Each cue has a tag and a comment of its own, by which it is traced."""
    chance = random.Random(seed)
    marks = (f"mark{number}x" for number in itertools.count())
    repo.write("c/code.py")
    for folder in FOLDERS[:3]:
        entries = zip(chance.choices(TEXTS, k=3), marks, strict=False)
        lines = (LAYOUTS[seed % 3].format(text, mark) for text, mark in entries)
        repo.hook(folder, "recall_queries:\n" + "".join(lines))
    tree = repo.tree()
    mark_of = {cue: cue.ref.find(tree).tags[0] for cue in cues_of(repo).values()}
    for _ in range(10):
        actions = []
        for _ in range(chance.randint(1, 14)):
            action = random_action(chance, list(mark_of))
            if not clashes([*actions, action]):
                actions.append(action)
        after = Pending.after(tree, prepare_change(tree, actions))
        traced = {
            tag: (hook.folder, item.text)
            for hook in after.hooks()
            for item in hook.queries
            for tag in item.tags
        }
        places = {mark: expected_place(cue, actions) for cue, mark in mark_of.items()}
        assert traced == {mark: place for mark, place in places.items() if place}
        assert all(f"# {mark}" in after.text(folder) for mark, (folder, _) in traced.items())
        present = {(hook.folder, item.text) for hook in after.hooks() for item in hook.queries}
        added = {(action.to, action.text) for action in actions if action.do == "add"}
        assert present == added | set(traced.values())

        shuffled = chance.sample(actions, len(actions))
        assert not clashes(shuffled)
        again = contents(Pending.after(tree, prepare_change(tree, shuffled)))
        for folder, values in contents(after).items():  # New cues stand in the order given.
            assert sorted(map(str, again[folder])) == sorted(map(str, values))
