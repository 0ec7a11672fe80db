import threading

import pytest

from memhooks_engine.recall.connections import Connection
from memhooks_engine.recall.hindsight import HindsightBackend
from memhooks_engine.recall.interface import BackendError, RecallRequest
from memhooks_engine.recall.runner import RecallRunner
from tests.support.backends import MockServer, Reply, hindsight_reply

REQUESTS = [RecallRequest(f"Why {number}?") for number in range(16)]


@pytest.fixture
def server():
    with MockServer(lambda body: hindsight_reply(body["query"])) as server:
        yield server


@pytest.fixture
def runner(server):
    return RecallRunner(HindsightBackend(Connection(address=server.address, bank="ferry")))


def test_requests_run_together_and_answers_keep_their_order(server, runner):
    all_eight = threading.Barrier(8, timeout=10)

    def answer(body):
        all_eight.wait()
        return hindsight_reply(body["query"])

    server.answer = answer
    counts = []
    answers = runner.ask_all(REQUESTS, lambda *count: counts.append(count))
    assert [each.memories[0].text for each in answers] == [each.text for each in REQUESTS]
    assert counts == [(done, 16) for done in range(1, 17)]


def test_looking_again_asks_nothing(server, runner):
    first = runner.ask_all([*REQUESTS, *REQUESTS])
    assert runner.ask(RecallRequest("Why 3?")) == runner.cached(REQUESTS[3]) == first[3]
    assert len(server.requests) == 16
    runner.ask(RecallRequest("Why 3?", settings={"hindsight": {"budget": "low"}}))
    runner.forget()
    runner.ask(REQUESTS[3])
    assert len(server.requests) == 18


def test_a_text_without_a_word_is_not_sent(server, runner):
    assert runner.ask(RecallRequest("???")).not_asked and not server.requests


def test_a_failure_is_not_kept(server, runner):
    server.answer = lambda body: Reply(status=503)
    with pytest.raises(BackendError):
        runner.ask(REQUESTS[0])
    server.answer = lambda body: hindsight_reply()
    assert runner.ask(REQUESTS[0]).finds_nothing_close


def test_the_deadline_ends_the_wait(server, runner):
    released = threading.Event()
    server.answer = lambda body: released.wait() and hindsight_reply()
    with pytest.raises(BackendError, match=r"within 0\.1 s"):
        runner.ask_all(REQUESTS, seconds=0.1)
    released.set()


@pytest.mark.parametrize("exclusion", ["soap GATE", "the gateways of SOAP", "CAFE\u0301", "旧網"])
def test_exclusions_apply_to_any_backend_and_the_next_memory_moves_up(server, runner, exclusion):
    excluded = "The old SOAP\ngateway at the café (旧網関)"
    server.answer = lambda body: hindsight_reply(excluded, *"abcdef")
    answer = runner.ask(RecallRequest("Why?", exclusions=("", "zebra", exclusion)))
    assert [memory.text for memory in answer.memories] == list("abcde")
    assert [(each.text, each.excluded_by) for each in answer.withheld] == [(excluded, exclusion)]
