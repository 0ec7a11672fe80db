import json
import random

import pytest

from memhooks_engine.agents.budgets import budget_for_agent
from memhooks_engine.hooks.plans.differences import FieldChange
from memhooks_engine.hooks.plans.resolver import Resolver
from memhooks_engine.hooks.reading.sources import Pending
from memhooks_engine.hooks.review.revision_diff import compare_states
from tests.support.repository import cues, hook_text
from tests.support.styled_yaml import StyledFile, random_hook

FOLDERS = [".", "a", "a/b"]

DIFF = ("diff", "HEAD", "--agent", "hermes")  # The sizes below are those of JSON.


def ranked(**priorities):
    return cues(*(f"{{query: {name}?, priority: {rank}}}" for name, rank in priorities.items()))


def changes(repo):
    return [
        (cause["hook"], change["change"], change["text"], change["folders"])
        for cause in repo.json(*DIFF)["causes"]
        for change in cause["changes"]
    ]


@pytest.fixture
def squeeze(repo, monkeypatch):
    """Commits, and sets the cap so near the size of one plan."""

    def squeeze(folder, room):
        repo.commit()
        size = budget_for_agent("hermes").size_in(repo.tree(), folder)
        monkeypatch.setenv("MEMHOOKS_MAX_CHARS", str(size + room))

    return squeeze


def test_reordering_cues_over_the_budget_is_a_difference(repo, squeeze):
    repo.hook(".", cues("One?", "Two?", "Six?"))
    squeeze(".", -100)
    repo.hook(".", cues("Six?", "Two?", "One?"))
    assert changes(repo) == [
        ("MEMHOOKS.md", "dropped", "Six?", ["."]),
        ("MEMHOOKS.md", "restored", "One?", ["."]),
    ]
    done = repo.run(*DIFF, "--exit-code", "--details")
    assert done.returncode == 1 and "dropped cue: Six? (it no longer fits" in done.stdout


def test_a_priority_decides_what_falls_off_though_the_size_stays(repo, squeeze):
    repo.hook(".", ranked(One=0.9, Two=0.5, Six=0.7))
    squeeze(".", -100)
    repo.hook(".", ranked(One=0.1, Two=0.5, Six=0.7))
    ((shift,),) = (cause["budget"] for cause in repo.json(*DIFF)["causes"])
    assert (shift["pushed_off"], shift["let_in"]) == (["One?"], ["Two?"])
    assert shift["before"] == shift["after"]


def test_each_hook_is_charged_with_its_own_part(repo, squeeze):
    repo.hook(".", ranked(Old=0.1))
    repo.hook("a", ranked(Kept=0.9, Gone=0.9))
    squeeze("a", 200)
    repo.hook(".", ranked(Old=0.1, One=0.9, Two=0.9, Six=0.9))
    repo.hook("a", ranked(Kept=0.9))
    root, below = repo.json(*DIFF)["causes"]
    grown, shrunk = root["budget"][1], below["budget"][0]
    assert grown["before"] < shrunk["after"] < shrunk["before"] == grown["after"]
    assert (grown["folder"], grown["pushed_off"], shrunk["pushed_off"]) == ("a", ["Old?"], [])
    _, below_shown = repo.run(*DIFF, "--details").stdout.split("a/MEMHOOKS.md (edited)")
    assert "size: -" in below_shown and "over the budget" not in below_shown


def test_guidance_falls_off_but_not_by_a_rename(repo, squeeze):
    repo.hook(".", cues("One?"))
    repo.hook("a", cues("Two?"), "Read the runbook. " * 40)
    squeeze("a", 10)
    repo.hook(".", cues("One?", "Six?"))
    assert ("MEMHOOKS.md", "dropped", "of a/MEMHOOKS.md", ["a"]) in changes(repo)
    repo.commit()
    repo.git("mv", "a", "z")
    assert changes(repo) == []


def test_differences_say_what_changed_as_data(repo):
    repo.hook(".", ranked(One=0.9) + "sensitivity: private\nexclude: [old]\n", "Be brief.")
    repo.hook("a", cues("Two?"))
    before = repo.tree()
    root = cues("{query: One?, when: {roles: [qa]}}") + "sensitivity: public\nexclude: [old]\n"
    texts = {".": hook_text(root, "Be long."), "a": hook_text("inherits: false\n" + cues("Two?"))}
    edit, cut = compare_states(before, Pending(before, texts), budget_for_agent("hermes")).causes
    assert [field for effect in edit.effects for field in effect.difference.fields] == [
        FieldChange("priority", ("0.9",), ()),
        FieldChange("roles", (), ("qa",)),
        FieldChange("sensitivity", ("private",), ("public",)),
        FieldChange("guidance", ("Be brief.",), ("Be long.",)),
    ]
    lost = {e.difference.noun for e in cut.effects if e.difference.reason == "inheritance_cut"}
    assert lost == {"cue", "exclusion", "guidance"}


def test_what_is_dropped_and_charged_agrees_with_the_texts_that_are_sent(repo):
    def sent(state, folder):
        plan = Resolver(state).plan(folder)
        data = json.loads(budget.text(state, folder, plan).split("\n", 2)[2])
        return plan.queries.keys(), {cue["query"] for cue in data.get("recall_queries", ())}

    tree, seen = repo.tree(), set()
    for seed in range(40):
        rng = random.Random(seed)
        before, after = (
            Pending(tree, {name: StyledFile(rng, random_hook(rng)).text for name in FOLDERS})
            for _ in range(2)
        )
        budget = budget_for_agent("hermes")._replace(cap=rng.randint(600, 3000))
        comparison = compare_states(before, after, budget)
        for folder in FOLDERS:
            (had, got), (has, gets) = sent(before, folder), sent(after, folder)
            here = [e.difference for e in comparison.effects if folder in e.folders]
            for verb, expected in (
                ("dropped", (has - gets) - (had - got)),
                ("restored", (had - got) & gets),
            ):
                assert {d.text for d in here if (d.verb, d.noun) == (verb, "cue")} == expected, seed
                seen |= {verb} if expected else set()
            shifts = [s for cause in comparison.causes for s in cause.sizes if s.folder == folder]
            growth = budget.size_in(after, folder) - budget.size_in(before, folder)
            assert sum(shift.after - shift.before for shift in shifts) == growth, seed
    assert seen == {"dropped", "restored"}
