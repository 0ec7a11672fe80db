import pytest

from memhooks_engine.memories.reading.model import read_memory
from memhooks_engine.recall.local import Recall, RecallIndex, RecallQuery
from tests.support.memories import memory_text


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
