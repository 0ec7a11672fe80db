"""The events of the real programs, replayed: each call sends the cues that it sent then."""

import json

import pytest

from memhooks_engine.agents.contracts import CONTRACTS
from tests.real_agents.recording import (
    FOLDER_CUE,
    RECORDINGS,
    ROOT_MARK,
    cues_in,
    fill,
    turn_anchors_on,
)


@pytest.mark.parametrize("agent", CONTRACTS)
def test_a_recorded_conversation(repo, agent):
    fill(repo)
    turn_anchors_on(repo)
    repo.write("billing/new.txt", "new\n")
    text = (RECORDINGS / f"{agent}.jsonl").read_text().replace(ROOT_MARK, repo.root)
    calls = [json.loads(line) for line in text.splitlines()]
    assert sum(FOLDER_CUE in call["cues"] for call in calls) >= 2
    for number, call in enumerate(calls, 1):
        done = repo.run(*call["arguments"], stdin=json.dumps(call["event"]))
        assert (done.returncode, cues_in(done.stdout)) == (0, call["cues"]), f"line {number}"
    assert "billing/new.txt" in repo.text("billing")
