"""A cue that others are merged into keeps its own values, and each difference is named."""

import itertools

import pytest

from memhooks_engine.core.writing.writer import commit
from memhooks_engine.hooks.audit.fixing import fix_chosen
from memhooks_engine.hooks.audit.run import audit
from memhooks_engine.hooks.edits.combining import merge_cues
from memhooks_engine.hooks.edits.moves import merge_into_first
from memhooks_engine.hooks.edits.refs import Ref
from memhooks_engine.hooks.reading.model import QUERIES, roles_of
from tests.support.repository import cues


def only_cue(repo, folder="."):
    [cue] = repo.tree().hook(folder).queries
    return cue.value


@pytest.mark.parametrize("options", [[], ["--copy"]])
def test_moving_onto_a_twin_keeps_its_values_and_names_the_others(repo, options):
    repo.hook(".", cues("{query: Why UTC, priority: 0.4, backends: {hindsight: {bank: company}}}"))
    moved = "{query: Why UTC, priority: 0.9, backends: {hindsight: {bank: scratch, budget: low}}}"
    repo.hook("a", cues(moved))
    done = repo.run("move", "--cwd", "a", "--query", "Why UTC", "--to", ".", *options)
    assert only_cue(repo) == {
        "query": "Why UTC",
        "priority": 0.4,
        "backends": {"hindsight": {"bank": "company", "budget": "low"}},
    }
    assert done.stderr.splitlines() == [
        "warning: `Why UTC` is there already, so the two are merged",
        "warning: `Why UTC` keeps priority 0.4, not 0.9",
        "warning: `Why UTC` keeps backends.hindsight.bank company, not scratch",
        "warning: `Why UTC` gains backends.hindsight.budget low",
    ]


def test_a_rewording_does_not_raise_the_survivors_priority(repo):
    repo.hook(".")
    repo.hook("a", cues("{query: Why UTC, priority: 0.8}"))
    repo.hook("b", cues("{query: Why not local time, priority: 0.9}"))
    refs = Ref("a", QUERIES, "Why UTC"), Ref("b", QUERIES, "Why not local time")
    change = merge_into_first(repo.tree(), refs)
    commit(change, "person")
    assert only_cue(repo, "a") == {"query": "Why UTC", "priority": 0.8}
    assert change.notes == ("`Why UTC` keeps priority 0.8, not 0.9",)


def test_an_entity_that_both_have_keeps_the_survivors_salience():
    ours = [{"name": "Stripe", "salience": 0.2}, {"name": "Mercury", "type": "BANK"}]
    theirs = [
        {"name": "Stripe", "type": "ORG", "salience": 0.9},
        {"name": "Mercury", "type": "PLANET"},
    ]
    merged = merge_cues({"query": "Why", "entities": ours}, {"query": "How", "entities": theirs})
    assert merged.fields["entities"] == [
        {"name": "Stripe", "type": "ORG", "salience": 0.2},
        ours[1],
        theirs[1],
    ]
    assert merged.differences == [
        "gains the entity `Stripe` with type ORG",
        "keeps the entity `Stripe` with salience 0.2, not 0.9",
        "gains entities Mercury (PLANET)",
    ]


def test_keys_that_the_protocol_does_not_know_stay_the_survivors_too():
    survivor = {"query": "Why", "when": {"branch": "main"}, "owner": "ann"}
    merged = merge_cues(survivor, {"query": "Why", "when": {"branch": "dev"}, "owner": "bob"})
    assert merged.fields == survivor
    assert merged.differences == ["keeps owner ann, not bob", "keeps when.branch main, not dev"]


ROLE_LISTS = [[], ["qa"], ["ops"], ["qa", "ops"]]


@pytest.mark.parametrize(("ours", "theirs"), list(itertools.product(ROLE_LISTS, repeat=2)))
def test_a_merge_never_narrows_who_gets_a_cue(ours, theirs):
    merged = merge_cues(*({"query": "Why", "when": {"roles": roles}} for roles in (ours, theirs)))
    expected = {*ours, *theirs} if ours and theirs else set()
    assert set(roles_of(merged.fields)) == expected
    if expected != set(ours):
        assert merged.differences


@pytest.mark.parametrize(
    ("root", "below"),
    [
        (["{query: Why UTC, priority: 0.9}", "{query: Why UTC, priority: 0.4}"], None),
        (["{query: Why UTC, priority: 0.4}", "{query: why utc, priority: 0.9}"], None),
        (["{query: Why UTC, priority: 0.4}"], "{query: why utc, priority: 0.9}"),
    ],
)
def test_an_audit_fix_that_merges_keeps_and_names_values_too(repo, root, below):
    repo.hook(".", cues(*root))
    if below:
        repo.hook("a", "scope: a\n" + cues(below))
    tree = repo.tree()
    found = [each for result in audit(tree, tree.hook_folders()) for each in result.findings]
    change = fix_chosen(tree, [each for each in found if each.code in ("MX201", "MX215")])
    commit(change, "person")
    assert only_cue(repo) == {"query": "Why UTC", "priority": 0.4}
    assert change.notes == ("`Why UTC` keeps priority 0.4, not 0.9",)
