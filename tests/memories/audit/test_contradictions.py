# ruff: noqa: E501
import pytest

from memhooks_engine.memories.audit.run import audit_store
from tests.support.stores import memory, store_at

LONG = "The API keeps at most 20 database connections, since PgBouncer refuses more than that."
PAIRS = [
    ("Deploys", "We deploy on Fridays.", "Deploys", "We never deploy on Fridays.", "a negation"),
    ("Deploys", "We deploy on Fridays.", "Deploys", "We don’t deploy on Fridays.", "a negation"),
    ("Friday deploys", "We deploy code on Fridays.", "Policy", "We do not deploy code on Fridays.", "a negation"),
    ("Cache", "Cache pages, not feeds.", "Cache", "Cache feeds, not pages.", "a negation"),
    ("Use the pool", LONG, "Do not use the pool", LONG, "a negation"),
    ("Pool", LONG, "Pool", LONG.replace("20", "50"), "one gives 50, the other 20"),
    ("Limit is 5", "A client gets 5 calls.", "Limit is 9", "A client gets 9 calls.", "one gives 9"),
    ("Retries", "We retry a call three times.", "Retries", "We retry a call five times.", "gives 5"),
    ("Wait", "Wait 0.5 seconds for a reply.", "Wait", "Wait 5.0 seconds for a reply.", "gives 5.0"),
    ("Retry", "Try 3 times, 10 s apart.", "Retry", "Try 10 times, 3 s apart.", "another order"),
    ("Logs", "We keep the logs for days.", "Logs", "We keep the logs for 30 days.", "only one"),
    ("Gzip", "Gzip is enabled on the proxy.", "Gzip", "Gzip is disabled on the proxy.", "`enabled`"),
    ("Logs", "We keep logs for twenty days.", "Logs", "We keep logs for thirty days.", "`thirty`"),
    ("Freitag", "Wir liefern am Freitag aus.", "Freitag", "Wir liefern am Freitag nicht aus.", "only one says `nicht`"),
    ("Vendredi", "Nous ne livrons pas le vendredi.", "Vendredi", "Nous livrons le vendredi.", "`pas`"),
    ("Deploys", "We deploy on Fridays.", "Deploys", "We hardly deploy on Fridays.", "`hardly`"),
    ("Steps", f"{LONG * 15} We log it.", "Steps", f"{LONG * 15} We never log it.", "a negation"),
]  # fmt: skip


@pytest.fixture(params=["by words", "with the model"])
def findings(request, repo):
    if request.param == "with the model":
        request.getfixturevalue("model")

    def of(title, text, newer_title, newer_text):
        repo.write("a.memory.md", memory(1, title, text))
        repo.write(
            "b.memory.md", memory(2, newer_title, newer_text, created="2026-02-01T09:00:00Z")
        )
        return audit_store(store_at(repo)).findings

    return of


@pytest.mark.parametrize("pair", PAIRS, ids=range(len(PAIRS)))
def test_a_negation_or_a_number_is_a_possible_contradiction(findings, pair):
    (finding,) = findings(*pair[:4])
    assert finding.code == "MM211"
    assert pair[4] in finding.diagnostic.message
    assert not any("Merge" in fix.title for fix in finding.fixes)


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("We never deploy on Fridays.", "We do not deploy on Fridays."),
        ("A page holds 1,000 rows.", "A page holds 1000 rows."),
        ("We retry a call three times.", "We retry a call 3 times."),
    ],
)
def test_the_same_negation_or_number_in_other_words_is_none(findings, text, other):
    assert [finding.code for finding in findings("Rule", text, "Rule", other)] == ["MM205"]


def test_only_the_same_words_in_the_same_order_are_called_the_same(findings):
    text = "The gateway calls the ledger before it writes the cache."
    (swapped,) = findings(
        "Order", text, "Order", "The ledger calls the gateway before it writes the cache."
    )
    assert "see whether they agree" in swapped.diagnostic.message
    (same,) = findings(
        "Order", text, "Order", "A gateway calls a ledger, before it writes a cache!"
    )
    assert "has the same words as" in same.diagnostic.message
