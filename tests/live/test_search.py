import pytest

from memhooks_engine.live.search import SearchIndex
from tests.support.repository import cues


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("refund", "refund"),
        ("round ref", "Why are refunds rounded?"),
        ("rounedd", "Why are refunds rounded?"),
        ("GRÖSSE", "Größe"),
        ("pmnts", "backend/payments"),
        ("acme", "Acme (ORG)"),
        ("oncall", "oncall"),
        ("top_k", "mem0.top_k: 3"),
        ("salaries", "salaries"),
        ("ledger twice", "Check the ledger twice."),
        ("(*[", None),
    ],
)
def test_search(repo, typed, first):
    repo.hook(
        ".",
        cues(
            "Why are refunds rounded?",
            "{query: q, entities: [{name: Acme, type: ORG}]}",
            "{query: r, when: {roles: [oncall]}}",
        )
        + "tags: [refund, Größe]\nexclude: [salaries]\nbackends: {mem0: {top_k: 3}}\n",
        "\n# Notes\n\nCheck the ledger\ntwice.\n",
    )
    hits = SearchIndex(repo.tree().hooks(), ["backend/payments"]).search(typed)
    assert (hits[0].text if hits else None) == first
