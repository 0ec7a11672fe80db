import hashlib
import http.server
import json
import os
import shutil
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from memhooks_engine.similarity.encoder import Encoder
from memhooks_engine.similarity.links import Linker
from memhooks_engine.similarity.loading import load_encoder
from memhooks_engine.similarity.model import DEFAULT_NAME, VARIABLE, chosen_model
from tests.support.model import model_folder, needs_the_runtime
from tests.support.repository import cues

PAIR = "Why are prices stored as integers?", "Why do we keep prices in integer form?"


@pytest.fixture
def reworded(repo):
    repo.hook(".", cues(*PAIR, "What do I need to know?"))
    return repo


@pytest.fixture
def hub(monkeypatch):
    """Serves the model on loopback, and lists the requests."""
    folder, requests = Path(model_folder()), []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            requests.append(self.path)
            data = (folder / self.path.split("/", 5)[5]).read_bytes()
            self.send_response(200)
            self.send_header("ETag", hashlib.sha256(data).hexdigest())
            self.send_header("X-Repo-Commit", folder.name)
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            return data

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        use_hub(monkeypatch, server.server_port)
        yield requests
        server.shutdown()


def use_hub(monkeypatch, port):
    monkeypatch.delenv(VARIABLE)
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{port}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def test_the_audit_downloads_the_pinned_model_once(reworded, hub):
    first = reworded.run("audit")
    assert "MX211" in first.stdout and "Downloaded" in first.stderr and first.returncode == 0
    assert hub and all("/resolve/751bff37" in path for path in hub)
    hub.clear()
    again = reworded.run("audit")
    assert (again.stdout, again.stderr, hub) == (first.stdout, "", [])


@pytest.mark.parametrize("options", [["--fix"], ["--diff"], ["--ignore", "MX211"]])
def test_what_needs_no_model_fetches_none(reworded, hub, options):
    assert reworded.run("audit", *options).returncode == 0
    assert hub == []


@pytest.mark.parametrize("option", ["--fix", "--diff"])
def test_fixing_uses_the_model_only_if_it_is_there(reworded, hub, option):
    assert "not compared by meaning" in reworded.run("audit", option).stderr
    reworded.run("audit")
    done = reworded.run("audit", option)
    assert "not compared" not in done.stderr and "hint" in done.stdout + done.stderr


def assert_one_line_says(repo, words):
    done = repo.run("audit")
    (line,) = done.stderr.splitlines()
    assert "not compared by meaning" in line and words in line
    assert "MX214" in done.stdout and done.returncode == 0


def test_offline_all_else_is_checked(reworded, monkeypatch):
    needs_the_runtime()
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        use_hub(monkeypatch, refusing.getsockname()[1])
        assert_one_line_says(reworded, "could not be downloaded")


def test_without_the_libraries_all_else_is_checked(reworded, monkeypatch, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['onnxruntime'] = None")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.delenv(VARIABLE)
    assert_one_line_says(reworded, "`similar`")


def test_a_folder_without_a_sound_model_is_named(reworded, monkeypatch, tmp_path):
    needs_the_runtime()
    monkeypatch.setenv(VARIABLE, str(tmp_path))
    assert_one_line_says(reworded, "holds no model.onnx")
    (tmp_path / "model.onnx").write_text("cut short")
    assert_one_line_says(reworded, "does not load")


def test_a_note_warns_without_the_model(reworded, model):
    program = (
        "import sys, memhooks_engine as m;"
        "print(m.note('why are prices stored as integers').warnings, 'numpy' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", program], cwd=reworded.path, capture_output=True)
    assert b"the plan already has" in done.stdout and done.stdout.endswith(b"False\n")


def test_only_new_texts_are_read(model, tmp_path, monkeypatch):
    texts = {PAIR[0], *(f"Why is {'very ' * count}little cached?" for count in range(25))}
    Linker(str(tmp_path)).links(texts)
    read, vector = [], Encoder.vector
    monkeypatch.setattr(Encoder, "vector", lambda *given: read.append(given[1]) or vector(*given))
    linker = Linker(str(tmp_path))
    assert linker.count_new({*texts, PAIR[1]}) == 1
    assert linker.links({*texts, PAIR[1]}).same[PAIR[1]] == {PAIR[0]}
    assert [text for text in read if " " in text] == [PAIR[1]]


def test_a_damaged_cache_only_costs_time(model, private_home):
    expected = load_encoder().vectors(PAIR)
    (cache,) = private_home.rglob("vectors.sqlite3")
    assert cache.stat().st_mode & 0o077 == 0
    cache.write_bytes(b"damaged" * 100)
    for _ in range(2):
        assert (Encoder(chosen_model()).vectors(PAIR) == expected).all()


@pytest.mark.parametrize("choice", ["", "Xenova/all-MiniLM-L6-v2"])
def test_offline_the_model_is_found_in_the_cache_of_the_hub(
    reworded, hub, tmp_path, choice, monkeypatch
):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub-home"))
    monkeypatch.setenv(VARIABLE, choice)
    program = (
        "import huggingface_hub as hub\n"
        "for file in 'tokenizer.json', 'onnx/model_quantized.onnx':\n"
        f"    hub.hf_hub_download({DEFAULT_NAME!r}, file, revision={chosen_model().revision!r})"
    )
    quiet = {**os.environ, "HF_HUB_DISABLE_TELEMETRY": "1"}
    subprocess.run([sys.executable, "-c", program], check=True, capture_output=True, env=quiet)
    hub.clear()
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    done = reworded.run("audit")
    assert "MX211" in done.stdout
    assert (done.stderr, hub) == ("", [])


def test_vectors_are_not_reused_for_another_tokenizer_and_keep_no_text(
    model, tmp_path, private_home, monkeypatch
):
    folder = shutil.copytree(model_folder(), tmp_path / "model")
    monkeypatch.setenv(VARIABLE, str(folder))
    before = Encoder(chosen_model()).vectors(PAIR)
    tokenizer = json.loads((folder / "tokenizer.json").read_text("utf-8"))
    words = tokenizer["model"]["vocab"]
    words["prices"], words["horses"] = words["horses"], words["prices"]
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    assert (Encoder(chosen_model()).vectors(PAIR) != before).any()
    (cache,) = private_home.rglob("vectors.sqlite3")
    assert b"prices" not in cache.read_bytes()
