import random

import pytest

from memhooks_engine.hooks.search.index import SearchIndex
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


@pytest.mark.parametrize("typed", ["the", "the crate7", "crate1 d", "the dock van", "rate ock", ""])
def test_common_and_rare_words_find_what_reading_every_text_would(typed):
    rng = random.Random(3)
    words = ["the", "dock", "van"] * 40 + [f"crate{number}" for number in range(100)]
    texts = list({" ".join(rng.sample(words, rng.randint(1, 5))) for _ in range(900)})
    wanted = {text for text in texts if typed and all(part in text for part in typed.split())}
    found = [hit.text for hit in SearchIndex([], texts).search(typed, len(texts))]
    assert sorted(found) == sorted(wanted)


def test_whole_words_come_first_and_then_shorter_texts():
    index = SearchIndex([], ["a dock", "docks", "the big dock", "paddock"])
    assert [hit.text for hit in index.search("dock")] == [
        "a dock",
        "the big dock",
        "docks",
        "paddock",
    ]
    assert [hit.text for hit in index.search("dock", 1)] == ["a dock"]
    assert SearchIndex([], []).search("dock") == []
