import pytest

from memhooks_engine.similarity.typos import close_matches, is_typo
from memhooks_engine.similarity.vagueness import is_vague
from memhooks_engine.similarity.words import stem, uninflected


@pytest.mark.parametrize(
    "forms",
    [
        "pin pins pinned pinning",
        "policy policies",
        "retry retries retried retrying",
        "use uses used using",
        "cache caches cached caching",
        "validate validates validated validating",
        "process processes processed",
        "normalise normalize normalized",
        "behaviour behaviors",
        "setting settings",
        "deploy deploys deployed",
        "add adds added",
        "install installs installed",
    ],
)
def test_the_forms_of_a_word_share_a_key(forms):
    assert len(set(map(uninflected, forms.split()))) == 1


@pytest.mark.parametrize("words", ["custom customer", "contain container", "import important"])
def test_derived_words_share_only_a_stem(words):
    assert len(set(map(stem, words.split()))) == 1
    assert len(set(map(uninflected, words.split()))) == 2


def test_a_subject_that_shares_a_stem_with_a_vague_word_is_not_vague():
    assert not is_vague("Known import issues")
    assert not is_vague("Known container issues")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("Reviwer", ["reviewer"]), ("entity", ["entities"]), ("v2.0", []), ("ci", []), ("x" * 99, [])],
)
def test_close_matches(typed, meant):
    assert close_matches(typed, ["reviewer", "entities", "v1.0", "cd"]) == meant


def test_prose_has_fewer_typos_than_a_list_of_names():
    assert is_typo("stale", "stable")
    assert not is_typo("stale", "stable", in_prose=True)
    assert is_typo("recieve", "receive", in_prose=True)
    assert is_typo("adress", "address", in_prose=True)
    assert not is_typo("reviewee", "reviewer")
