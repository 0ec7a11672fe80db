import pytest

from memhooks_engine.memories.reading.model import read_memory
from memhooks_engine.recall.local import Recall, RecallIndex, RecallQuery
from tests.support.memories import memory_text
from tests.support.stores import memory, store_at, urn


class Index(RecallIndex):
    def __init__(self):
        super().__init__()
        self.memories = {}


def put(index, name, title, body=""):
    index.memories[name] = read_memory(name, memory_text(body=body, title=title), None)
    index.update(name, index.memories[name])


def recalled(index, text, *exclusions):
    answer = Recall(index, index.memories.values()).ask(RecallQuery(text), exclusions)
    return [(hit.memory.path, hit.excluded_by) for hit in answer.hits]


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
    index = RecallIndex()
    for each in store.in_order:
        index.update(each.path, each)
    hits = Recall(index, store.in_order, store.successors).ask(RecallQuery("protocol")).hits
    assert {hit.memory.slug: hit.outdated for hit in hits} == {
        "grpc": "",
        "rest": "superseded by `gRPC`",
        "trial": "expired on 2026-02-01",
        "soap": "superseded by `REST protocol`",
    }
    assert (hits[0].memory.slug, hits[-1].memory.slug) == ("grpc", "soap")
