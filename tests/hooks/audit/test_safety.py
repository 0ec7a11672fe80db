"""A safe fix costs nobody anything: no agent under its budget, and no other clone."""

import pytest

from memhooks_engine.agents.contracts import CONTRACTS
from memhooks_engine.hooks.audit.fixing import fix_all_safe, fix_chosen
from tests.support.repository import cues

KEPT = "Which card data must never be logged?"
FILLER = [
    f"What did incident {n} teach us about the shared deployment pipeline?" for n in range(160)
]


def fixed_files(repo):
    tree = repo.tree()
    return [file.name for file in fix_all_safe(tree, tree.hook_folders()).files]


def test_a_copy_that_keeps_a_cue_within_the_budget_is_left_to_a_person(repo, findings):
    repo.hook(".", cues(KEPT, *FILLER))
    repo.hook("api", cues(KEPT, "Who calls v1?"))
    (finding,) = findings("MX105")
    assert finding.grade == "review" and f"agents would lose `{KEPT}`" in finding.diagnostic.message
    assert fixed_files(repo) == []
    assert len(fix_chosen(repo.tree(), [finding]).files) == 1


def test_the_budget_of_a_folder_further_down_counts_too(repo, findings):
    repo.hook(".", cues(KEPT, *FILLER[:60]))
    repo.hook("api", cues(KEPT, "Who calls v1?"))
    assert [finding.grade for finding in findings("MX105")] == ["safe"]
    repo.hook("api/v2", cues(*FILLER[60:]))
    assert [finding.grade for finding in findings("MX105")] == ["review"]


def test_a_harmless_fix_in_a_plan_over_the_budget_stays_safe(repo, findings):
    important = "{query: Who approves refunds, priority: 1}"
    repo.hook(".", cues(KEPT, important, *FILLER))
    repo.hook("api", cues(KEPT, important))
    assert [finding.grade for finding in findings("MX105")] == ["review", "safe"]
    assert fixed_files(repo) == ["api/MEMHOOKS.md"]


def test_the_check_knows_the_room_of_every_agent():
    assert {(agent.compact, agent.cap) for agent in CONTRACTS.values()} == {
        (True, 10_000),
        (False, 24_000),
    }


@pytest.mark.parametrize("how", ["--skip-worktree", "--assume-unchanged", "unstaged", "untracked"])
def test_the_only_copy_that_git_has_is_kept(repo, findings, how):
    repo.hook("api", cues(KEPT, "Who calls v1?"))
    if how != "untracked":
        repo.hook(".", cues("Who owns the ledger?"))
    repo.commit()
    if how.startswith("--"):
        repo.git("update-index", how, "MEMHOOKS.md")
    repo.hook(".", cues("Who owns the ledger?", KEPT))
    (finding,) = findings("MX105")
    assert finding.grade == "review" and "Git does not have" in finding.diagnostic.message
    assert fixed_files(repo) == []


def test_a_staged_copy_above_is_shared(repo):
    repo.hook("api", cues(KEPT, "Who calls v1?"))
    repo.commit()
    repo.hook(".", cues(KEPT))
    repo.git("add", "MEMHOOKS.md")
    assert fixed_files(repo) == ["api/MEMHOOKS.md"]


@pytest.mark.parametrize(
    ("inherited", "own", "lost"),
    [
        ("entities: [Lock]", "tags: [a]", "entities `Lock`"),
        ("tags: [a, b]", "tags: [a]", "tags `b`"),
        ("resources: [{name: wiki}]", "priority: 1", "resources `wiki`"),
        ("backends: {mem0: {k: 1, n: 2}}", "backends: {mem0: {k: 1}}", "field `backends`"),
        ("when: {roles: [qa]}", "when: {}", None),
        ("tags: [a]", "tags: [b]", None),
    ],
)
def test_a_copy_that_drops_inherited_fields_is_found(repo, findings, inherited, own, lost):
    repo.hook(".", cues(f"{{query: Who holds the lock, {inherited}}}"))
    repo.hook("api", cues(f"{{query: Who holds the lock, {own}}}"))
    messages = [finding.diagnostic.message for finding in findings("MX203")]
    assert [message.partition("drops its ")[2] for message in messages] == ([lost] if lost else [])
