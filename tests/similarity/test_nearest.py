"""The closest other text, by meaning and by words."""

import random

import pytest

from memhooks_engine.similarity.nearest import ClosestTexts

TEXTS = [
    f"Why does the {thing} {verb}?"
    for thing in ("gateway", "ledger", "payment queue", "login page")
    for verb in ("time out", "retry twice", "drop old entries")
]


def test_comparing_again_gives_what_a_fresh_comparison_does(model):
    chance = random.Random(1)
    closest = None
    for size in (6, 8, 1, 5, 12, 2):
        texts = chance.sample(TEXTS, size)
        closest = ClosestTexts(texts, closest)
        fresh = ClosestTexts(texts)
        for text in texts if size > 1 else ():
            assert closest.of(text).text == fresh.of(text).text != text
            assert closest.of(text).closeness == pytest.approx(fresh.of(text).closeness, abs=1e-5)


def test_a_script_that_the_model_cannot_read_goes_by_words(model):
    retry, again, other = "ゲートウェイが再試行する理由", "ゲートウェイの再試行", "台帳の所有者"
    closest = ClosestTexts([*TEXTS, retry, again, other])
    assert (closest.of(retry).text, closest.of(retry).by_meaning) == (again, False)
    assert closest.of(other) is None


def test_without_the_model_it_says_why():
    closest = ClosestTexts(["Why retry the gateway?", "Who owns the ledger?", "gateway retries"])
    assert closest.why_by_words == "the sentence model is turned off"
    assert closest.of("gateway retries").text == "Why retry the gateway?"
