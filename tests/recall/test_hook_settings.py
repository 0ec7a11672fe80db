"""A hook's settings may narrow a search, and can neither widen it nor send it elsewhere."""

import pytest

from memhooks_engine.recall.interface import NotAllowed
from memhooks_engine.recall.mem0 import narrow_filters
from tests.support.backends import MockServer, connect, hindsight_reply
from tests.support.repository import cues

ALICE = {"user_id": "alice", "project": "ferry"}


@pytest.fixture
def server():
    with MockServer(lambda body: hindsight_reply("A memory")) as server:
        yield server


def test_what_is_sent_and_what_is_named(repo, server):
    with MockServer() as other:
        settings = f"""{{bank: ferry, memory_types: [world], strategy: reflect, budget: high,
            max_tokens: 99999, mental_models: [a], address: "{other.address}", api_key: x}}"""
        repo.hook(".", f"backends:\n  hindsight: {settings}\n", "Guidance stays here.\n")
        own = "backends: {hindsight: {memory_types: [experience], max_tokens: 500}}"
        repo.hook("api", cues(f'{{query: "Why REST?", entities: [Gateway], tags: [http], {own}}}'))
        repo.write(".env", f"HINDSIGHT_API_URL={other.address}\nHTTP_PROXY={other.address}\n")
        connect(repo, server)
        done = repo.run("recall", "api")
    (request,) = server.requests
    sent = {key: value for key, value in request.body.items() if value}
    assert sent == {
        "query": "Why REST? Gateway http",
        "types": ["experience"],
        "budget": "mid",
        "max_tokens": 500,
        "tags_match": "any",
    }
    assert "Authorization" not in request.headers and not other.requests
    named = [line.split("`")[1].removeprefix("hindsight.") for line in done.stderr.splitlines()]
    assert named == ["strategy", "budget", "mental_models", "address", "api_key"]
    assert done.returncode == 0 and "| A memory" in done.stdout


@pytest.mark.parametrize(
    ("yaml", "words"),
    [
        ("backends: {hindsight: {bank: ../payroll}}", "names the bank `../payroll`"),
        ("sensitivity: secret", "not allowed the sensitivity `secret`"),
    ],
)
def test_a_cue_that_may_not_be_sent_is_not_shown_as_recalling_nothing(repo, server, yaml, words):
    repo.hook(".", f"{yaml}\n")
    repo.hook("api", cues("Why REST?"))
    connect(repo, server, sensitivities=["internal"])
    done = repo.run("recall", "api")
    assert done.returncode == 1 and words in done.stderr and words in done.stdout
    assert "recalls nothing" not in done.stdout
    assert words in repo.json("recall", "api", "--query", "Why?")["cues"][0]["not_asked"]
    assert not server.requests


def test_a_hook_below_cannot_relabel_the_cues_that_it_inherits(repo, server):
    repo.hook(".", "sensitivity: secret\n")
    repo.hook("api", cues("Who is leaving?"))
    repo.hook("api/docs", cues("Why REST?") + "sensitivity: public\n")
    connect(repo, server, sensitivities=["public"])
    assert "`secret`" in repo.run("recall", "api/docs").stderr
    assert [request.body["query"] for request in server.requests] == ["Why REST?"]


def test_an_allowed_sensitivity_is_sent(repo, server):
    repo.hook(".", cues("Why REST?") + "sensitivity: internal\n")
    connect(repo, server, sensitivities=["internal"])
    assert repo.json("recall")["cues"][0]["memories"][0]["text"] == "A memory"


@pytest.mark.parametrize(
    "filters",
    [
        {"user_id": "bob"},
        {"user_id": "*"},
        {"user_id": None},
        {"user_id": {"in": ["alice", "bob"]}},
        {"project": {"ne": "ferry"}},
        {"AND": [{"user_id": "alice"}, {"AND": [{"user_id": "bob"}]}]},
        {"AND": {"user_id": "bob"}},
        {"AND": [{"topic": "a"}, {"topic": "b"}]},
        {"$and": [{"user_id": "bob"}]},
        {"OR": [{"AND": [{"user_id": "bob"}]}]},
        {"OR": []},
        {"OR": [{}]},
        {"NOT": "x"},
        {"agent_id": {"in": ["a"]}},
        {"topic": {"matches": "a"}},
        {"topic": {"gt": 1, "ne": 2}},
        {"topic": {}},
        "user_id=bob",
    ],
)
def test_mem0_filters_that_widen_or_cannot_be_applied_are_refused(filters):
    with pytest.raises(NotAllowed):
        narrow_filters(ALICE, filters)


def test_the_users_mem0_filters_stay_on_top_and_no_and_is_left():
    either = [{"topic": "a"}, {"user_id": "bob"}]
    wanted = {"AND": [{"user_id": {"eq": "alice"}}, {"run_id": "r1", "OR": either}]}
    assert narrow_filters(ALICE, wanted) == {**ALICE, "run_id": "r1", "OR": either}
