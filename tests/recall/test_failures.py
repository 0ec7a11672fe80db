"""A backend that is down, slow, refuses the key or answers nonsense, through the real clients."""

import json
import sys
import threading

import pytest

from memhooks_engine.recall.connections import Connection
from memhooks_engine.recall.interface import BackendError, RecallRequest
from memhooks_engine.recall.runner import RecallRunner, open_backend
from tests.recall.servers import KEY, Replayer, fill_mem0, mem0_config
from tests.support.backends import MockServer, Reply, connect, hindsight_reply
from tests.support.repository import cues

CUE = RecallRequest("Why UTC?")
HUGE = b" " * 1024 * 1024 + b'{"results": []}'
NONSENSE = [
    b"",
    b"<html>Welcome</html>",
    b"\xff\xfe\xfd",
    b"[" * 100_000,
    b"null",
    b"[]",
    b"{}",
    b'{"results": null}',
    b'{"results": 3}',
    b'{"results": {}}',
    b'{"results": ""}',
    b'{"results": [null]}',
    b'{"results": [{"id": 1}]}',
    b'{"results": [{"id": "a", "text": "b", "scores": "high"}]}',
    b'{"data": [{"embedding": [1, 2]}]}',
]


@pytest.fixture(scope="module")
def mem0_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mem0")
    with Replayer("embedder") as embedder:
        fill_mem0(folder, embedder.address)
    return folder


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("FERRY_KEY", KEY)
    with MockServer() as server:
        yield server


@pytest.fixture
def mem0_file(mem0_folder, server, tmp_path):
    path = tmp_path / "mem0.json"
    path.write_text(json.dumps(mem0_config(mem0_folder, server.address)))
    return path


def mem0_settings(path):
    return {"backend": "mem0", "config": str(path), "filters": {"user_id": "alice"}}


def failure_of(repo, settings):
    connection = Connection.of_table({"key_variable": "FERRY_KEY", **settings})
    runner = RecallRunner(open_backend(connection, repo.root))
    with pytest.raises(BackendError) as raised:
        runner.ask(CUE)
    assert runner.cached(CUE) is None
    message = str(raised.value)
    assert KEY not in message and "\n" not in message
    return message


@pytest.fixture(params=["hindsight", "mem0"])
def failure(request, repo, server):
    """Asks a backend whose server, or whose embedder, is `server`, and gives the message."""
    settings = {"backend": "hindsight", "address": server.address, "bank": "ferry"}
    if request.param == "mem0":
        settings = mem0_settings(request.getfixturevalue("mem0_file"))
    return lambda **more: failure_of(repo, {**settings, **more})


def test_down(server, failure):
    server.stop()
    assert "cannot be reached" in failure()


def test_slow(server, failure):
    released = threading.Event()
    server.answer = lambda body: released.wait() and Reply()
    try:
        assert "did not answer within 0.2 s" in failure(timeout=0.2)
    finally:
        released.set()
        for thread in threading.enumerate():
            if thread.name == "recall":
                thread.join()


@pytest.mark.parametrize(
    ("status", "words"),
    [(401, "refused the key in FERRY_KEY"), (403, "refused"), (429, "busy"), (500, "HTTP 500")],
)
def test_a_refusal_is_named_without_its_words_and_not_retried(server, failure, status, words):
    server.answer = lambda body: Reply({"detail": f"bad key {KEY}"}, status)
    assert words in failure()
    assert len(server.requests) == 1


def test_nonsense(server, failure):
    for body in NONSENSE:
        server.answer = lambda _, body=body: Reply(body)
        message = failure()
        assert "no list of memories" in message or "must answer with vectors" in message


def test_huge(server, failure):
    server.answer = lambda body: Reply(HUGE)
    assert "more than 1 MiB" in failure()


def test_huge_without_a_stated_length(repo, server):
    server.answer = lambda body: Reply(HUGE, headers={"Content-Length": None})
    settings = {"backend": "hindsight", "address": server.address, "bank": "ferry"}
    assert "more than 1 MiB" in failure_of(repo, settings)


@pytest.mark.parametrize("status", [301, 307])
def test_neither_a_redirect_nor_a_proxy_is_followed(server, failure, monkeypatch, status):
    with MockServer() as other:
        for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, other.address)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        server.answer = lambda body: Reply(status=status, headers={"Location": other.address})
        assert "redirect" in failure()
    assert not other.requests


@pytest.mark.parametrize(("key", "words"), [("", "is not set"), (f"{KEY}\nX", "a character")])
def test_a_key_that_is_missing_or_malformed(server, failure, monkeypatch, key, words):
    monkeypatch.setenv("FERRY_KEY", key)
    assert words in failure()
    assert not server.requests


def test_a_client_that_is_not_installed(failure, monkeypatch):
    for module in ("memhooks_engine.recall.mem0_client", "memhooks_engine.recall.hindsight_client"):
        monkeypatch.delattr(module, raising=False)
        monkeypatch.setitem(sys.modules, module, None)
    assert "needs memhooks-tui's extra" in failure() and "install 'memhooks-tui[" in failure()


def test_a_memory_without_the_users_tags_is_not_shown(repo, server):
    server.answer = lambda body: hindsight_reply("x")
    settings = {"backend": "hindsight", "address": server.address, "bank": "b", "tags": ["a"]}
    assert "lacks your tags" in failure_of(repo, settings)


def test_a_memory_that_holds_the_key_is_shown_without_it(repo, server):
    repo.hook(".", cues("Which key?"))
    connect(repo, server, key_variable="FERRY_KEY")
    server.answer = lambda body: hindsight_reply(f"Use {KEY}.")
    (memory,) = repo.json("recall")["cues"][0]["memories"]
    assert memory["id"] == memory["text"] == "Use [your key]."


@pytest.mark.parametrize(
    ("store", "words"),
    [
        ({"path": "qdrant"}, "must be an absolute path"),
        ({"path": "{folder}/typo"}, "there is no Mem0 store at"),
        ({"collection_name": "typo"}, "has no collection `typo`"),
        ({"api_key": KEY}, "not a Qdrant server"),
        ({"unknown": KEY}, "does not accept its `vector_store`"),
    ],
)
def test_a_wrong_mem0_store_is_named_and_not_created(repo, mem0_file, mem0_folder, store, words):
    config = json.loads(mem0_file.read_text())
    changed = {key: value.format(folder=mem0_folder) for key, value in store.items()}
    config["vector_store"]["config"].update(changed)
    mem0_file.write_text(json.dumps(config))
    assert words in failure_of(repo, mem0_settings(mem0_file))
    assert not list(mem0_folder.rglob("typo"))


def test_a_package_that_the_embedder_needs_is_named(repo, mem0_file, monkeypatch):
    monkeypatch.setitem(sys.modules, "ollama", None)
    config = json.loads(mem0_file.read_text())
    mem0_file.write_text(json.dumps({**config, "embedder": {"provider": "ollama"}}))
    assert "needs `ollama`" in failure_of(repo, mem0_settings(mem0_file))


def test_mem0s_configuration_may_not_be_the_repositorys(repo, server, mem0_file, tmp_path):
    inside = repo.write("mem0.json", mem0_file.read_text())
    (tmp_path / "link.json").symlink_to(inside)
    for path in (inside, tmp_path / "link.json"):
        assert "is in the repository" in failure_of(repo, mem0_settings(path))
    assert not server.requests


@pytest.mark.parametrize("form", ["human", "json"])
def test_the_command_gives_one_message_and_no_answer(repo, server, form):
    repo.hook(".", cues(*(f"Why {number}?" for number in range(40))))
    connect(repo, server)
    server.answer = lambda body: Reply(status=401)
    done = repo.run("recall", "--format", form)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "--key-variable" in done.stderr and len(server.requests) <= 8


def test_a_wrong_path_is_not_taken_for_a_wrong_bank(repo):
    with MockServer(lambda body: Reply({"detail": "Not Found"}, status=404)) as server:
        done = repo.run("setup", "hindsight", "--address", f"{server.address}/v1", "--bank", "b")
    assert "try it without `/v1`" in done.stderr and "no bank" not in done.stderr


def test_setup_alone_says_that_the_connected_backend_is_down(repo):
    with MockServer() as server:
        connect(repo, server)
        assert repo.run("setup").returncode == 0
    done = repo.run("setup")
    assert done.returncode == 1 and "Memories cannot be recalled" in done.stdout
