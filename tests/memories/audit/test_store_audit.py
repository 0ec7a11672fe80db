import json

import pytest

from memhooks_engine.core.audit.dismissals import dismiss
from memhooks_engine.core.writing.writer import commit
from memhooks_engine.memories.audit.fixing import fix_chosen
from memhooks_engine.memories.audit.registry import STORE_RULES
from memhooks_engine.memories.audit.run import audit_store
from tests.support.stores import memory, store_at, urn

PLANTED = [
    *(("foresight", "MM210"), ("forgotten", "MM202"), ("freeze", "MM201"), ("misfiled", "MM209")),
    ("no-fridays", "MM211"),
    *(("orphaned", "MM206"), ("pointer", "MM101"), ("pool-again", "MM204"), ("promo", "MM201")),
    *[("prose", "MM206")] * 2,
    *[("removed", "MM207")] * 2,
    *[("renamed", "MM208")] * 2,
    ("rest", "MM203"),
]


def audit(shop, planted, *options):
    return shop.run(planted.path, *options, program="mnemonic-audit")


def found(shop, planted, *options):
    findings = json.loads(audit(shop, planted, "--format", "json", *options).stdout)
    return [(each["memory"].split("/")[-1].split(".")[0], each["code"]) for each in findings]


def test_all_that_is_planted_is_found_and_nothing_else(shop, planted, model):
    assert (findings := found(shop, planted)) == [*PLANTED, ("sessions-again", "MM205")]
    assert {code for _, code in findings} == STORE_RULES.keys()


def test_without_the_model_only_the_rewording_is_missed(shop, planted):
    assert found(shop, planted) == PLANTED


def test_fix_mends_a_link_and_removes_nothing(shop, planted):
    before = planted.snapshot()
    assert "+See [the pool](pool.memory.md#size)." in audit(shop, planted, "--diff").stdout
    assert planted.snapshot() == before
    assert audit(shop, planted, "--fix").returncode == 1
    after = planted.snapshot()
    assert after.keys() == before.keys()
    (changed,) = (name for name in after if after[name] != before[name])
    assert changed.endswith("/pointer.memory.md")
    planted.run("undo", "--actor", "person")
    assert planted.snapshot() == before


@pytest.mark.parametrize("choice", [0, -1])
def test_all_fixes_can_be_made_at_once(shop, planted, choice):
    store = store_at(planted, shop)
    chosen = [each.choosing(each.fixes[choice].title) for each in audit_store(store).findings]
    commit(change := fix_chosen(store, chosen), "person")
    assert not [note for note in change.notes if "not fixed" in note]
    after = store_at(planted, shop)
    assert audit_store(after).findings == []
    assert {problem.code for _, problem in after.problems} <= {p.code for _, p in store.problems}


def test_a_fix_that_fails_halfway_changes_nothing(repo):
    body = "Deploys go out on Tuesdays, after the smoke tests have passed.\n\n```sh\nnever closed"
    related = f"tags: [ops]\nrelationships:\n  - type: uses\n    target: {urn(3)}\n"
    repo.write("old.memory.md", memory(1, "Deploys", body))
    repo.write("new.memory.md", memory(2, "Deploys", body, related, created="2026-02-01T09:00:00Z"))
    repo.write("tool.memory.md", memory(3, "Tool"))
    store = store_at(repo)
    change = fix_chosen(store, audit_store(store, ["MM204"]).findings)
    assert change.files == ()
    assert [note.partition(":")[0] for note in change.notes] == ["new.memory.md is not fixed"]


def test_renamed_code_is_followed(shop, planted):
    store = store_at(planted, shop)
    (file,) = fix_chosen(store, audit_store(store, ["MM208"]).findings).files
    assert "file: src/email.py\n" in file.after and "symbol: Cart.gross_price\n" in file.after


def test_hints_count_only_if_strict(shop, planted):
    statuses = [
        audit(shop, planted, "--select", "MM202", *more).returncode for more in ([], ["--strict"])
    ]
    assert statuses == [0, 1]
    assert audit(shop, planted, "--select", "MX2").returncode == 2


def test_settings_and_dismissals_are_those_of_hooks(shop, planted):
    planted.write(".memhooks.toml", '[audit]\nselect = ["MX1", "MM201"]\n')
    first, _ = audit_store(store_at(planted)).findings
    commit(dismiss(planted.root, [first.key]), "person")
    assert found(shop, planted) == [("promo", "MM201")]
    assert planted.run("audit").returncode == 0


def test_a_broken_memory_is_named_and_fails_the_run(repo):
    repo.write("a.memory.md", memory(1, 'A "b" c'))
    result = audit(repo, repo, "--format", "sarif")
    assert (result.returncode, json.loads(result.stdout)["runs"][0]["results"]) == (1, [])
    assert "error: skipped" in result.stderr and "MM000" in result.stderr
