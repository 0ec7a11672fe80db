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
        ("(*[", None),
    ],
)
def test_search(repo, typed, first):
    repo.hook(
        ".",
        cues("Why are refunds rounded?", "{query: q, entities: [{name: Acme, type: ORG}]}")
        + "tags: [refund, Größe]\n",
    )
    hits = SearchIndex(repo.tree().hooks(), ["backend/payments"]).search(typed)
    assert (hits[0].text if hits else None) == first
