from pathlib import Path

import pytest

from memhooks_engine.memories.reading.model import read_memory
from memhooks_engine.recall.interface import RecallRequest
from memhooks_engine.recall.local import LocalBackend
from memhooks_engine.recall.runner import RecallRunner
from memhooks_engine.recall.word_search import WordIndex
from tests.support.memories import memory_text
from tests.support.stores import memory, store_at, urn


class Index(WordIndex):
    def __init__(self):
        super().__init__()
        self.memories = {}


def put(index, name, title, body=""):
    index.memories[name] = read_memory(name, memory_text(body=body, title=title), None)
    index.update(name, index.memories[name])


def recalled(index, text, *exclusions):
    runner = RecallRunner(LocalBackend(index.memories.values(), index=index))
    answer = runner.ask(RecallRequest(text, exclusions=exclusions))
    return [(memory.id, memory.excluded_by) for memory in (*answer.memories, *answer.withheld)]


@pytest.fixture
def index():
    index = Index()
    put(index, "body", "Sessions", "We rotate a token at the café, and retry.")
    put(index, "title", "Rotating tokens", "In the old SOAP gateway.")
    for number in range(4):
        put(index, f"other{number}", "Invoices")
    return index


def test_matches_are_ranked_and_exclusions_withhold(index):
    assert recalled(index, "Why are tokens rotated?") == [("title", ""), ("body", "")]
    assert recalled(index, "tokens", "the SOAP gateway") == [
        ("body", ""),
        ("title", "the SOAP gateway"),
    ]
    assert recalled(index, "CAFE") == [("body", "")]


@pytest.mark.parametrize("syntax", ['"', "title:", "NEAR(", "x* NOT", "^-", "'; --", "\0"])
def test_a_cue_is_never_query_syntax(index, syntax):
    assert recalled(index, f"{syntax} retry café {syntax}", syntax) == [("body", "")]


@pytest.mark.parametrize("others", [0, 1, 100])
def test_a_score_by_words_grows_with_the_evidence_in_a_store_of_any_size(others):
    index = Index()
    put(index, "utc", "Store sailing times in UTC", "An important decision for this project.")
    for number in range(others):
        put(index, f"other{number}", "Invoices")
    runner = RecallRunner(LocalBackend(index.memories.values(), index=index))

    def score(text):
        return runner.ask(RecallRequest(text)).memories[0].score

    assert score("What is important in this project?") < 0.2
    assert score("UTC, zebras and yaks") == pytest.approx(1 / 4)
    assert score("Why UTC?") == pytest.approx(1 / 2)
    assert score("Why are sailings stored in UTC?") == pytest.approx(3 / 4)


def test_the_index_follows_the_files(index):
    put(index, "title", "Refunds")
    index.update("body", None)
    assert (recalled(index, "tokens"), recalled(index, "refund")) == ([], [("title", "")])


def test_what_no_longer_holds_is_marked_and_comes_after_its_successors(repo):
    texts = {
        "soap": memory(
            1, "API protocol", "Protocol: SOAP.", links=[("superseded-by", "R", urn(2))]
        ),
        "rest": memory(2, "REST protocol"),
        "grpc": memory(3, "gRPC", "Our protocol.", links=[("supersedes", "R", urn(2))]),
        "trial": memory(4, "Protocol trial", yaml="temporal: {validUntil: 2026-02-01}\n"),
    }
    for slug, text in texts.items():
        repo.write(f"{slug}.memory.md", text)
    store = store_at(repo)
    runner = RecallRunner(LocalBackend(store.in_order, store.successors))
    found = runner.ask(RecallRequest("protocol")).memories
    marks = {Path(each.id).name.removesuffix(".memory.md"): each.outdated for each in found}
    assert marks == {
        "grpc": "",
        "rest": "superseded by `gRPC`",
        "trial": "expired on 2026-02-01",
        "soap": "superseded by `REST protocol`",
    }
    assert [slug for slug in marks if slug != "trial"] == ["grpc", "rest", "soap"]
    assert next(iter(marks)) == "grpc"
