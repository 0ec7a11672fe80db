"""`make test-agents`: each real program, set up by `memhooks setup`, against the mock model."""

import os
import socket

import pytest

from tests.real_agents.mock_model import SUBTASK
from tests.real_agents.programs import PROGRAMS, ClaudeCode, Copilot, Gemini, Hermes
from tests.real_agents.recording import FOLDER_CUE, ROOT_CUE, Recorder, fill


@pytest.fixture
def recorder(tmp_path):
    return Recorder(tmp_path / "recorder")


@pytest.fixture
def start(repo, tmp_path, recorder):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "run `make test-agents`"
    fill(repo)
    (tmp_path / "home").mkdir()
    started = []

    def start(kind):
        started.append(program := kind(repo, tmp_path / "home", recorder.folder))
        program.set_up()
        repo.commit()
        return program

    yield start
    for program in started:
        program.model.shutdown()


def counts(requests, cue=FOLDER_CUE):
    return [request.count(cue) for request in requests]


def read_twice(program):
    return program.turn(program.read("billing/a.txt"), program.read("billing/b.txt"))


def delegate(program):
    program.model.scripts[SUBTASK] = [program.read("billing/c.txt"), *program.subtask_ending]
    program.turn(*program.delegate())
    return program.model.requests[SUBTASK]


def edit_and_record(program, recorder):
    assert program.repo.git("status", "--porcelain") == ""
    program.turn(program.create("billing/new.txt"))
    assert "billing/new.txt" in program.repo.text("billing")
    if os.environ.get("RECORD"):
        recorder.save(program.name, program.repo)


@pytest.mark.parametrize("kind", [k for k in PROGRAMS if k is not Hermes], ids=lambda k: k.name)
def test_a_cue_arrives_once_again_after_compaction_and_for_a_subagent(start, recorder, kind):
    program = start(kind)
    requests = read_twice(program)
    assert (counts(requests, ROOT_CUE), counts(requests)) == ([1, 1, 1], [0, 1, 1])

    requests = read_twice(program)  # resumed
    assert (counts(requests, ROOT_CUE), counts(requests)) == ([1, 1, 1], [1, 1, 1])

    requests = delegate(program)
    assert (counts(requests, ROOT_CUE)[-1], counts(requests)) == (1, [0, 1])

    program.compact()
    requests = read_twice(program)
    assert (counts(requests, ROOT_CUE)[-1], counts(requests)) == (1, [0, 1, 1])
    edit_and_record(program, recorder)


def test_hermes_gets_a_cue_with_the_next_prompt(start, recorder):
    """Its shell hooks add text only to prompts, of which a subagent has just one."""
    program = start(Hermes)
    requests = read_twice(program)
    assert (counts(requests, ROOT_CUE), counts(requests)) == ([1, 1, 1], [0, 0, 0])
    assert counts(program.turn()) == [1]
    read_twice(program)
    assert counts(program.turn()) == [1]
    requests = delegate(program)
    assert (counts(requests, ROOT_CUE)[0], counts(requests)[0]) == (1, 1)

    assert counts(program.compact())[-1] == 0
    read_twice(program)
    assert counts(program.turn()) == [1]
    edit_and_record(program, recorder)


def test_hermes_tells_its_model_of_a_broken_hook_once(start, repo):
    program = start(Hermes)
    repo.hook("billing", "inherits: perhaps\n")
    read_twice(program)
    for _ in range(2):
        assert counts(program.turn(), "billing/MEMHOOKS.md:3") == [1]


def test_copilot_gets_a_cue_once_where_claude_code_is_set_up_too(start):
    """It runs the hooks of `.claude/settings.json` as well as its own."""
    start(ClaudeCode)
    requests = read_twice(start(Copilot))
    assert (counts(requests, ROOT_CUE), counts(requests)) == ([1, 1, 1], [0, 1, 1])


def test_gemini_still_works_where_memhooks_is_not_installed(start, repo, recorder):
    program = start(Gemini)
    (recorder.folder / "memhooks").unlink()
    repo.write("billing/a.txt", "the content of a file")
    assert counts(read_twice(program), "the content of a file") == [0, 1, 1]
