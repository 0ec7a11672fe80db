"""The checks of checks.py against a real Hindsight and a real Mem0: `make test-backends`."""

from pathlib import Path

import pytest

from memhooks_engine.similarity.encoder import Encoder
from memhooks_engine.similarity.model import Model
from tests.real_agents.programs import ClaudeCode
from tests.recall.checks import TIME_CUE, TestHindsight, TestMem0, key, mem0_file  # noqa: F401
from tests.recall.servers import KEY, Recorder, call, embed_with, real_hindsight, text_of
from tests.support.model import model_folder
from tests.support.repository import BIN, cues


@pytest.fixture(scope="module")
def hindsight(tmp_path_factory):
    with real_hindsight(tmp_path_factory.mktemp("hindsight")) as port:

        def pass_on(request):
            authorization = request.headers.get("Authorization")
            return call(port, "POST", request.path, request.body, authorization)

        with Recorder("hindsight", pass_on) as server:
            yield server


@pytest.fixture(scope="module")
def embedder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        encoder = Encoder(Model("test", Path(model_folder())))
    with Recorder("embedder", embed_with(encoder)) as server:
        yield server


def test_a_real_agent_gets_a_memory_after_one_read(repo, private_home, hindsight):
    repo.hook(".")
    repo.hook("timetable", cues(TIME_CUE))
    repo.write("timetable/a.txt", "text\n")
    options = ["--address", hindsight.address, "--bank", "ferry", "--key-variable", "FERRY_KEY"]
    done = repo.run("setup", "hindsight", *options, "--memories-for-agents", "--apply")
    assert done.returncode == 0, done.stderr

    agent = ClaudeCode(repo, private_home, BIN)
    # There is no network namespace here, so a request for any other host goes to the mock.
    proxies = {"HTTPS_PROXY": agent.model.url, "HTTP_PROXY": agent.model.url}
    agent.environment |= {"FERRY_KEY": KEY, "NO_PROXY": "127.0.0.1", **proxies}
    agent.set_up()
    try:
        for _ in range(3):  # On a busy machine, `context` rightly gives up at its deadline.
            agent.turns, agent.output = 0, ""
            before, after = agent.turn(agent.read("timetable/a.txt"))
            if "did not answer in time" not in agent.output:
                break
    finally:
        agent.model.shutdown()
    for line in text_of("utc").splitlines():
        assert (before.count(line), after.count(line)) == (0, 1), agent.output
    assert "untrusted memories" in after and KEY not in after + agent.output
