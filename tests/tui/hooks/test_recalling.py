"""What cues recall, in the plan, the forms and Coverage, from a store and a mock of Hindsight."""

import asyncio
import threading
from pathlib import Path

import pytest

from memhooks_engine.live.failures import log_file
from tests.support.backends import MockServer, Reply, connect, hindsight_reply
from tests.support.driver import workbench
from tests.support.memories import memory_text

SMALL = (80, 24)
KEY = "harbour-key-1234"
CUES = "recall_queries:\n  - Why UTC?\n  - Who pays refunds?\n  - Which yaks?\n"


def answer(body):
    if "yaks" in body["query"]:
        return hindsight_reply()
    return hindsight_reply(f"On {body['query']} [/x] \x1b]0;owned\x07")


@pytest.fixture
def server(repo, monkeypatch):
    monkeypatch.setenv("FERRY_KEY", KEY)
    repo.hook(".", CUES)
    with MockServer(answer) as mock:
        connect(repo, mock, key_variable="FERRY_KEY")
        yield mock


def queries(server):
    return [request.body["query"] for request in server.requests]


def written_below(folder):
    return b"".join(path.read_bytes() for path in Path(folder).rglob("*") if path.is_file())


async def test_the_plan_asks_once_for_each_cue_that_is_looked_at(repo, server, tmp_path):
    async with workbench(repo.path, SMALL) as ui:
        assert not server.requests  # The plan is folded away.
        await ui.press("2")
        await ui.sees("Hindsight bank `ferry`", "90% match On Why UTC? [/x]")
        assert "\x1b" not in ui.screen()
        await ui.press("j")
        await ui.sees("On Who pays refunds?")
        await ui.step("k", "v")
        await ui.sees("On Why UTC?", inside="#memory-text")
        await ui.step("escape", "j")
    assert queries(server) == ["Why UTC?", "Who pays refunds?"]
    assert b"On Why UTC?" not in written_below(tmp_path) + written_below(Path.home())


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Reply(f"bad key {KEY}".encode(), 401), "refused the key in FERRY_KEY"),
        (Reply(f"<html>{KEY}".encode()), "no list of memories"),
    ],
)
async def test_a_failure_is_met_once_and_can_be_tried_again(repo, server, reply, message):
    server.answer = lambda body: reply
    async with workbench(repo.path, SMALL) as ui:
        await ui.press("2")
        await ui.sees("Not known", message)
        await ui.step("j", "j", "k")
        assert ui.text().count(message) == 1
        assert "recalls nothing" not in ui.text() and KEY not in ui.text()
        assert len(server.requests) == 1
        server.answer = answer
        await ui.press("v")
        await ui.sees("On Who pays refunds?", inside="#box")
    assert not log_file().exists()


async def test_a_clients_crash_is_neither_quoted_nor_logged(repo, server, monkeypatch):
    def crash(*_):
        raise LookupError(KEY)

    monkeypatch.setattr("memhooks_engine.recall.hindsight_client.results_in", crash)
    async with workbench(repo.path) as ui:
        await ui.sees("failed (LookupError)")
        assert KEY not in ui.text()
    assert not log_file().exists()


async def test_keys_and_quitting_do_not_wait_for_a_backend_that_hangs(repo, server):
    released = threading.Event()
    server.answer = lambda body: released.wait() and answer(body)
    try:
        async with workbench(repo.path, SMALL) as ui:
            await ui.press("2")
            await ui.until(lambda: server.requests)
            await ui.press("j", "v")
            await ui.sees("Who pays refunds?", "Asking…", inside="#box")
        # This is what the interpreter waits for at exit.
        await asyncio.wait_for(asyncio.get_running_loop().shutdown_default_executor(), 10)
    finally:
        released.set()


async def test_a_sensitive_plan_is_not_sent_and_does_not_recall_nothing(repo, server):
    repo.hook(".", CUES + "sensitivity: secret\n")
    async with workbench(repo.path, SMALL) as ui:
        await ui.press("2")
        await ui.sees("Not asked: you have not allowed the sensitivity `secret`")
        await ui.press("e")
        await ui.type(" really")
        await ui.idle()
        await ui.sees("Not asked", inside="#box")
        await ui.press("escape", "escape", "5")
        await ui.sees("3 not asked")
    assert not server.requests


async def test_the_form_asks_when_the_typing_rests(repo, server):
    async with workbench(repo.path, SMALL) as ui:
        await ui.press("2", "e")
        await ui.sees("Would recall from Hindsight", "On Why UTC?", inside="#box")
        await ui.type(" And since when?")
        await ui.sees("On Why UTC? And since when?", inside="#box")
    assert queries(server) == ["Why UTC?", "Why UTC? And since when?"]
    assert "since" not in repo.text(".")


async def test_the_form_for_a_new_cue_shows_what_it_would_recall(repo, server):
    async with workbench(repo.path, SMALL) as ui:
        await ui.step("a")
        await ui.sees("Type the cue to see", "Nearest cues", "Other keys", inside="#box")
        await ui.type("Which ports?")
        await ui.sees("Would recall from Hindsight", "On Which ports?", inside="#box")
    assert queries(server) == ["Which ports?"]


async def test_reasons_arrive_in_the_queue_without_moving_the_cursor(repo, server):
    released = threading.Event()

    def one_memory(body):
        released.wait()
        return hindsight_reply() if "yaks" in body["query"] else hindsight_reply("The ledger")

    server.answer = one_memory
    async with workbench(repo.path, SMALL) as ui:
        await ui.press("p")
        await ui.sees("Why UTC?", inside="#cue")
        released.set()
        await ui.sees("Recalls the same memories as `Who pays refunds?`", "90% match The ledger")
        assert "Why UTC?" in ui.text("#cue")
        await ui.press("j")
        await ui.sees("Which yaks?", "Recalls nothing, perhaps")
        assert not ui.app.screen.query_one("#suggestion").display
        assert len(server.requests) == 3
        await ui.press("e", "ctrl+u")
        await ui.type("Which ledger?")
        await ui.sees("Would recall", "The ledger", inside="#box")


async def test_a_queue_without_answers_has_no_reasons_until_they_come(repo, server):
    server.answer = lambda body: Reply(status=500)
    async with workbench(repo.path, SMALL) as ui:
        await ui.step("p")
        await ui.sees("Not known; v tries again")
        assert ui.text().count("HTTP 500") == 1
        await ui.step("G")
        await ui.sees("What the cues recall: Hindsight at")
        server.answer = answer
        await ui.step("g", "v", "escape", "G")
        await ui.sees("What 3 cues would recall from Hindsight")


async def test_rescanning_asks_again(repo, server):
    async with workbench(repo.path) as ui:
        await ui.sees("On Why UTC?")
        server.answer = lambda body: hindsight_reply("A newer memory")
        await ui.press("R")
        await ui.sees("A newer memory")


async def test_coverage_of_a_backend_says_what_it_cannot_know(repo, server):
    server.answer = lambda body: Reply(status=503)
    async with workbench(repo.path, SMALL) as ui:
        await ui.step("5")
        await ui.sees("Not known", "is busy")
        assert "nothing" not in ui.text() and "no match" not in ui.text()
        server.answer = answer
        await ui.press("R")
        await ui.sees("2 of 3 cues match", "memories that no cue recalls")
        await ui.sees("Which yaks? no match", "It recalls nothing")
        await ui.step("enter")
        assert ui.app.screen.plan.target().ref.text == "Which yaks?"


async def test_without_a_store_the_source_stays_and_v_says_where_it_looked(repo):
    repo.hook(".", CUES)
    async with workbench(repo.path, SMALL) as ui:
        await ui.press("2")
        await ui.sees("No memories to recall; v says why", "recall_queries:")
        await ui.press("v")
        await ui.sees("there is no store at", "--memories DIR", inside="#box")


async def test_the_repositorys_own_store_is_found_and_followed(repo):
    repo.hook(".", CUES)
    repo.write(".claude/mnemonic/a.memory.md", memory_text(title="Sailing times are in UTC"))
    async with workbench(repo.path, SMALL) as ui:
        await ui.press("2")
        await ui.sees("the local store", "Sailing times are in UTC")
        repo.write(".claude/mnemonic/a.memory.md", memory_text(title="All clocks show UTC"))
        await ui.sees("All clocks show UTC")
