"""A real Hindsight, an embedder for a real Mem0, and recording and replaying their replies."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from http.client import HTTPConnection
from pathlib import Path

import pytest

from memhooks_engine.similarity.model import DEFAULT_NAME
from tests.support.backends import MockServer, Reply
from tests.support.ferry_store import MEMORIES

KEY = "key-of-the-ferry-bank"
RECORDINGS = Path(__file__).with_name("recordings")
INSTALLED = Path(sys.prefix, "backends")
# The memories in both backends: whose each is, and its tags.
STORED = {
    "utc": ("alice", ["ferry", "time"]),
    "postgres": ("alice", ["ferry", "data"]),
    "webhooks": ("alice", ["ferry", "money"]),
    "cents": ("alice", ["ferry", "money"]),
    "vat": ("bob", ["finance", "money"]),
    "gdpr": ("bob", []),
}
_MODEL_FILES = (
    "onnx/model.onnx",
    "tokenizer.json",
    "tokenizer_config.json",
    "config.json",
    "special_tokens_map.json",
)
_START_SECONDS = 300


def text_of(slug):
    _, title, body = MEMORIES[slug]
    return f"{title}. {body}"


def _name_of(request):
    """All that a reply depends on."""
    body = {key: value for key, value in request.body.items() if value is not None}
    return f"{request.path} {request.headers.get('Authorization')} {json.dumps(body)}"


class Recorder(MockServer):
    """Answers by `source(request)`. With RECORD=1 it saves the replies when it stops."""

    def __init__(self, name, source):
        super().__init__()
        self._file = RECORDINGS / f"{name}.jsonl"
        self._source = source
        self._replies = {}

    def reply_to(self, request):
        reply = self._replies[_name_of(request)] = self._source(request)
        return reply

    def __exit__(self, *_):
        self.stop()
        if os.environ.get("RECORD"):
            entries = [
                {"request": name, "status": reply.status, "body": reply.body}
                for name, reply in sorted(self._replies.items())
            ]
            self._file.write_text("".join(json.dumps(entry) + "\n" for entry in entries))


class Replayer(MockServer):
    """Answers as a `Recorder` did. Any other request gets status 500."""

    def __init__(self, name):
        super().__init__()
        entries = map(json.loads, (RECORDINGS / f"{name}.jsonl").read_text().splitlines())
        self._replies = {each["request"]: Reply(each["body"], each["status"]) for each in entries}

    def reply_to(self, request):
        return self._replies.get(_name_of(request), Reply(status=500))


def call(port, method, path, body=None, authorization=f"Bearer {KEY}"):
    headers = {"Content-Type": "application/json"}
    if authorization:
        headers["Authorization"] = authorization
    with contextlib.closing(HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        connection.request(method, path, body and json.dumps(body), headers)
        response = connection.getresponse()
        return Reply(json.load(response), response.status)


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextlib.contextmanager
def postgres():
    """Start the PostgreSQL that comes with Hindsight, and give its address."""
    port = _free_port()
    with tempfile.TemporaryDirectory() as home:
        launcher = shutil.copy(next(INSTALLED.glob("lib/*/site-packages/pg0/bin/pg0")), home)
        options = {"env": {"HOME": home, "PATH": os.defpath}, "cwd": home, "check": True}
        if os.geteuid() == 0:  # PostgreSQL does not run as root.
            shutil.chown(home, "nobody")
            options["user"] = "nobody"
        settings = ["-c", "listen_addresses=127.0.0.1", "-c", f"unix_socket_directories={home}"]
        subprocess.run([launcher, "start", "--port", str(port), *settings], **options)
        try:
            yield f"postgresql://postgres:postgres@127.0.0.1:{port}/postgres"
        finally:
            subprocess.run([launcher, "stop"], **options)


def _hindsight_model():
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download

    folder = INSTALLED / "minilm"
    for name in _MODEL_FILES:
        if not (folder / name).exists():
            hf_hub_download(DEFAULT_NAME, name, local_dir=folder, cache_dir=INSTALLED / "hub")
    return folder


@contextlib.contextmanager
def real_hindsight(home):
    """Start Hindsight without an LLM, fill the bank `ferry`, and give its port."""
    port = _free_port()
    model = _hindsight_model()
    with postgres() as database, open(home / "log", "w") as log:
        settings = {
            "HOST": "127.0.0.1",
            "PORT": str(port),
            "DATABASE_URL": database,
            "OTEL_TRACES_ENABLED": "false",
            "LLM_PROVIDER": "none",
            "RERANKER_PROVIDER": "rrf",
            "EMBEDDINGS_PROVIDER": "onnx",
            "EMBEDDINGS_ONNX_MODEL_PATH": str(model / "onnx/model.onnx"),
            "EMBEDDINGS_ONNX_TOKENIZER_NAME_OR_PATH": str(model),
            "EMBEDDINGS_ONNX_QUERY_PREFIX": "",
            "EMBEDDINGS_ONNX_PASSAGE_PREFIX": "",
            "TENANT_EXTENSION": "hindsight_api.extensions.builtin.tenant:ApiKeyTenantExtension",
            "TENANT_API_KEY": KEY,
        }
        environment = {
            "HOME": str(home),
            "PATH": os.defpath,
            "HF_HUB_OFFLINE": "1",
            "DO_NOT_TRACK": "1",
            "LITELLM_LOCAL_MODEL_COST_MAP": "True",
            "FASTMCP_CHECK_FOR_UPDATES": "off",
            **{f"HINDSIGHT_API_{name}": value for name, value in settings.items()},
        }
        program = INSTALLED / "bin/hindsight-api"
        with subprocess.Popen(program, env=environment, cwd=home, stdout=log, stderr=log) as server:
            try:
                _wait_until_healthy(server, port, home / "log")
                items = [
                    {"content": text_of(slug), "document_id": slug, "tags": tags}
                    for slug, (_, tags) in STORED.items()
                ]
                stored = call(port, "POST", "/v1/default/banks/ferry/memories", {"items": items})
                assert stored.status == 200, stored
                yield port
            finally:
                server.terminate()


def _wait_until_healthy(server, port, log):
    deadline = time.monotonic() + _START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(OSError):
            if call(port, "GET", "/health").status == 200:
                return
        time.sleep(0.5)
    pytest.fail(f"Hindsight did not start:\n{log.read_text()[-3000:]}")


def embed_with(encoder):
    """A source of replies like those of OpenAI's embeddings API."""

    def answer(request):
        if request.headers.get("Authorization") != f"Bearer {KEY}":
            return Reply({"error": {"message": "wrong key"}}, 401)
        vectors = [encoder.vector(text).tolist() for text in request.body["input"]]
        data = [
            {"index": index, "embedding": [round(number, 3) for number in vector]}
            for index, vector in enumerate(vectors)
        ]
        return Reply({"object": "list", "data": data})

    return answer


def mem0_config(folder, embedder_address):
    store = {"path": str(folder / "qdrant"), "embedding_model_dims": 384, "on_disk": True}
    return {
        "vector_store": {"provider": "qdrant", "config": store},
        "embedder": {"provider": "openai", "config": {"openai_base_url": embedder_address}},
    }


def fill_mem0(folder, embedder_address, database=None):
    """Store the memories with Mem0 itself, without an LLM. Returns its configuration's path.

    They go into a Qdrant folder, or else into the PostgreSQL whose address is `database`.
    """
    config = mem0_config(folder, embedder_address)
    if database:
        store = {"connection_string": database, "embedding_model_dims": 384}
        config["vector_store"] = {"provider": "pgvector", "config": store}
    path = folder / "mem0.json"
    path.write_text(json.dumps(config))
    config["embedder"]["config"]["api_key"] = KEY
    config["llm"] = {"config": {"api_key": "unused", "openai_base_url": embedder_address}}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MEM0_TELEMETRY", "False")
        patch.setenv("MEM0_DIR", str(folder / "own"))
        memory = pytest.importorskip("mem0").Memory.from_config(config)
    for slug, (user, tags) in STORED.items():
        metadata = {"topic": tags[-1]} if tags else None
        memory.add(text_of(slug), user_id=user, metadata=metadata, infer=False)
    (memory.vector_store.connection_pool if database else memory.vector_store.client).close()
    memory.close()
    return path
