"""The pairs are model-labelled. Nothing may be tuned to the held-out ones: write new ones first."""

from pathlib import Path

import pytest

from memhooks_engine.similarity.links import Linker
from memhooks_engine.similarity.vagueness import is_vague


def pairs(name):
    lines = Path(__file__).with_name(f"pairs-{name}.tsv").read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines]


@pytest.mark.parametrize("name", ["tuning", "held-out"])
def test_paraphrases_are_found_and_look_alikes_kept_apart(model, tmp_path, name):
    rows = pairs(name)
    same = Linker(str(tmp_path)).links({text for row in rows for text in row[1:]}).same

    def joined(label):
        verdicts = [other in same.get(one, ()) for kind, one, other in rows if kind == label]
        return sum(verdicts) / len(verdicts)

    assert joined("same") >= 0.8
    assert joined("different") <= 0.05


def test_no_real_cue_is_vague():
    texts = [text for name in ("tuning", "held-out") for row in pairs(name) for text in row[1:]]
    texts += ["Where are keys kept?", "Known memory issues", "Why is this module so big?", "缓存"]
    texts += ["What was the last timeout?"]
    assert list(filter(is_vague, texts)) == []


@pytest.mark.parametrize(
    "text",
    [
        "Anything important?",
        "context",
        "Notes from past sessions",
        "What happened before?",
        "How does this work?",
        "???",
    ],
)
def test_vague(text):
    assert is_vague(text)
