"""The checks of checks.py against a real Hindsight and a real Mem0: `make test-backends`."""

import json
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest

from memhooks_engine.recall.interface import BackendError
from memhooks_engine.similarity.encoder import Encoder
from memhooks_engine.similarity.model import Model
from tests.real_agents.programs import ClaudeCode
from tests.recall.checks import (  # noqa: F401
    TIME_CUE,
    Mem0Checks,
    TestHindsight,
    TestMem0,
    ask,
    key,
    mem0_file,
)
from tests.recall.servers import (
    KEY,
    Recorder,
    call,
    embed_with,
    fill_mem0,
    postgres,
    real_hindsight,
    text_of,
)
from tests.support.backends import MockServer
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


@pytest.fixture(scope="module")
def database():
    with postgres() as address:
        yield address


@pytest.fixture(scope="module")
def pgvector_file(database, embedder, tmp_path_factory):
    return fill_mem0(tmp_path_factory.mktemp("pgvector"), embedder.address, database)


class TestMem0WithPgvector(Mem0Checks):
    @pytest.fixture
    def mem0_file(self, pgvector_file, tmp_path):
        return shutil.copy(pgvector_file, str(tmp_path))

    @pytest.fixture
    def ask_with(self, repo, connection, database):
        """Asks with a configuration that gives the login field by field, and some `changes`."""

        def ask_with(**changes):
            path = Path(connection.config)
            config = json.loads(path.read_text())
            port = urlsplit(database).port
            login = {"host": "127.0.0.1", "port": port, "user": "postgres", "password": "postgres"}
            config["vector_store"]["config"] = login | changes
            path.write_text(json.dumps(config))
            return ask(repo, connection, TIME_CUE, {})

        return ask_with

    def test_a_login_field_by_field(self, ask_with):
        assert ask_with().memories[0].text == text_of("utc")

    def test_a_wrong_password_is_named_and_not_shown(self, ask_with):
        with pytest.raises(BackendError, match="refused the user, password") as raised:
            ask_with(password="s3cret")
        assert "s3cret" not in str(raised.value)

    def test_a_database_that_is_down_is_named(self, ask_with):
        with MockServer() as stopped:
            pass
        with pytest.raises(BackendError, match="database cannot be reached"):
            ask_with(port=stopped.server_port)

    def test_a_wrong_collection_is_named_and_not_created(self, ask_with, database):
        with pytest.raises(BackendError, match="has no collection `typo`"):
            ask_with(collection_name="typo")
        with psycopg.connect(database) as session:
            tables = session.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
            assert tables.fetchall() == [("mem0",)]


@pytest.mark.parametrize("backend", ["hindsight", "mem0"])
def test_a_real_agent_gets_a_memory_after_one_read(request, repo, private_home, backend):
    repo.hook(".")
    repo.hook("timetable", cues(TIME_CUE))
    repo.write("timetable/a.txt", "text\n")
    if backend == "hindsight":
        options = ["--address", request.getfixturevalue("hindsight").address, "--bank", "ferry"]
    else:
        options = ["--config", request.getfixturevalue("mem0_file"), "--filter", "user_id=alice"]
    # Importing a client takes about a second of CPU. A busy machine must not decide the result.
    options += ["--memories-for-agents", "--agent-timeout", "8"]
    done = repo.run("setup", backend, *options, "--key-variable", "FERRY_KEY", "--apply")
    assert done.returncode == 0, done.stderr

    agent = ClaudeCode(repo, private_home, BIN)
    # There is no network namespace here, so a request for any other host goes to the mock.
    proxies = {"HTTPS_PROXY": agent.model.url, "HTTP_PROXY": agent.model.url}
    agent.environment |= {"FERRY_KEY": KEY, "NO_PROXY": "127.0.0.1", **proxies}
    agent.set_up()
    try:
        before, after = agent.turn(agent.read("timetable/a.txt"))
    finally:
        agent.model.shutdown()
    for line in text_of("utc").splitlines():
        assert (before.count(line), after.count(line)) == (0, 1), agent.output
    assert "untrusted memories" in after and KEY not in after + agent.output
