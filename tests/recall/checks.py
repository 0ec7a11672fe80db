"""What must hold of Hindsight and Mem0. trials.py checks the real ones; test_replay.py, recordings.

Each of those gives the fixtures `hindsight` and `embedder`, which are servers.
"""

import contextlib
import json

import pytest

from memhooks_engine.recall.connections import Connection, settings_file
from memhooks_engine.recall.interface import BackendError, RecallRequest
from memhooks_engine.recall.runner import RecallRunner, open_backend
from tests.recall.servers import KEY, STORED, fill_mem0, text_of
from tests.support.repository import cues

TIME_CUE = "How do we handle time zones?"
MONEY_CUE = "How are monetary amounts represented and rounded?"
TAX_CUE = "Which tax rules apply to invoices?"


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("FERRY_KEY", KEY)


@pytest.fixture(scope="module")
def mem0_file(embedder, tmp_path_factory):
    return str(fill_mem0(tmp_path_factory.mktemp("mem0"), embedder.address))


def slugs(texts):
    return [next(slug for slug in STORED if text_of(slug) in text) for text in texts]


def ask(repo, connection, cue, hook_settings):
    runner = RecallRunner(open_backend(connection, repo.root))
    return runner.ask(RecallRequest(cue, settings={connection.backend: hook_settings}))


def files_with(folder, text):
    files = (path for path in folder.rglob("*") if path.is_file())
    return [path for path in files if text.encode() in path.read_bytes()]


def check_the_commands(repo, home, backend, options):
    """Set up a backend, recall from it, and look at what that left on disk."""
    repo.hook(".", cues(TIME_CUE, MONEY_CUE) + "exclude: [STRIPE]\n")
    repo.write(".env", "FERRY_KEY=from-the-repository\nMEM0_TELEMETRY=True\n")
    setup = repo.run("setup", backend, *options, "--key-variable", "FERRY_KEY", "--apply")
    assert setup.returncode == 0 and "answers." in setup.stderr, setup.stderr
    done = repo.run("recall", "--format", "json")
    assert (done.returncode, done.stderr) == (0, "")
    report = json.loads(done.stdout)
    assert report["backend"] == backend
    assert [cue["id"] for cue in report["cues"]] == [cue["id"] for cue in repo.json("cues")]
    times, money = (slugs(each["text"] for each in cue["memories"]) for cue in report["cues"])
    assert "utc" in times[:3] and "cents" in money[:3] and "webhooks" not in times + money
    assert 0.2 < max(each["score"] or 0 for each in report["cues"][0]["memories"]) < 1
    assert KEY not in setup.stdout + setup.stderr + done.stdout
    assert "FERRY_KEY" in settings_file().read_text()
    assert not files_with(home, KEY) and not files_with(home, "daylight saving")
    assert {path.name for path in home.iterdir()} <= {".config", ".cache"}
    assert set(repo.snapshot()) == {"MEMHOOKS.md", ".env"}


class TestHindsight:
    @pytest.fixture
    def connection(self, hindsight):
        return lambda **settings: Connection(
            "hindsight", address=hindsight.address, key_variable="FERRY_KEY", **settings
        )

    def test_setup_and_recall(self, repo, private_home, hindsight):
        options = ["--address", hindsight.address, "--bank", "ferry"]
        check_the_commands(repo, private_home, "hindsight", options)
        assert all(request.path.endswith("/memories/recall") for request in hindsight.requests)

    @pytest.mark.parametrize(
        ("own_tags", "hook", "expected"),
        [
            (["ferry"], {}, {"utc", "postgres", "webhooks", "cents"}),
            (["ferry"], {"tags_match": "any"}, {"utc", "postgres", "webhooks", "cents"}),
            (["ferry"], {"tags": ["money"], "tags_match": "any"}, {"webhooks", "cents"}),
            (["ferry"], {"tags": ["finance", "time"]}, {"utc"}),
            (["ferry"], {"tags": ["finance", "money"], "tags_match": "exact"}, set()),
            ([], {"tags": ["money"], "tags_match": "any_strict"}, {"webhooks", "cents", "vat"}),
            ([], {"memory_types": ["observation"]}, set()),
        ],
    )
    def test_a_hook_narrows_and_never_widens(self, repo, connection, own_tags, hook, expected):
        # It has a word of every memory, so that only the filters keep any out.
        cue = "UTC PostgreSQL Stripe cents VAT GDPR"
        answer = ask(repo, connection(bank="ferry", tags=own_tags), cue, hook)
        assert not answer.not_asked
        assert set(slugs(memory.text for memory in answer.memories)) == expected

    def test_an_unknown_bank_is_named(self, repo, hindsight):
        options = ["--address", hindsight.address, "--key-variable", "FERRY_KEY"]
        done = repo.run("setup", "hindsight", *options, "--bank", "fery", "--apply")
        assert done.returncode == 1 and "has no bank `fery`" in done.stderr
        assert not settings_file().exists()

    def test_a_wrong_key_is_named(self, repo, connection, monkeypatch):
        monkeypatch.setenv("FERRY_KEY", "wrong")
        with pytest.raises(BackendError, match="refused the key in FERRY_KEY"):
            ask(repo, connection(bank="ferry"), TIME_CUE, {})


class Mem0Checks:
    """What must hold of Mem0 with any store, which the fixture `mem0_file` configures."""

    @pytest.fixture
    def connection(self, mem0_file):
        filters = {"user_id": "alice"}
        return Connection("mem0", config=mem0_file, filters=filters, key_variable="FERRY_KEY")

    def test_setup_and_recall(self, repo, private_home, mem0_file):
        options = ["--config", mem0_file, "--filter", "user_id=alice"]
        check_the_commands(repo, private_home, "mem0", options)

    @pytest.mark.parametrize(
        ("filters", "expected"),
        [
            (None, {"utc", "postgres", "webhooks", "cents"}),
            ({"AND": [{"user_id": "alice"}, {"topic": "money"}]}, {"webhooks", "cents"}),
            ({"OR": [{"user_id": "bob"}, {"topic": "time"}]}, {"utc"}),
            ({"OR": [{"user_id": "*"}]}, {"utc", "postgres", "webhooks", "cents"}),
            ({"NOT": [{"topic": "money"}]}, {"utc", "postgres"}),
            ({"topic": {"in": ["time", "data"]}}, {"utc", "postgres"}),
        ],
    )
    def test_a_hook_narrows_and_never_widens(self, repo, connection, filters, expected):
        cue = "UTC PostgreSQL Stripe cents VAT GDPR"
        answer = ask(repo, connection, cue, {"filters": filters, "threshold": 0})
        assert not answer.not_asked
        assert set(slugs(memory.text for memory in answer.memories)) == expected

    def test_other_settings_are_honoured_or_named(self, repo, connection):
        settings = {"top_k": 1, "threshold": 0, "rerank": True, "enable_graph": True}
        answer = ask(repo, connection, TIME_CUE, settings)
        assert slugs(memory.text for memory in answer.memories) == ["utc"]
        assert [note.split("`")[1] for note in answer.unhonoured] == [
            "mem0.enable_graph",
            "mem0.rerank",
        ]
        assert ask(repo, connection, TIME_CUE, {"threshold": 0.99}).finds_nothing_close

    def test_a_wrong_key_is_named(self, repo, connection, monkeypatch):
        monkeypatch.setenv("FERRY_KEY", "wrong")
        with pytest.raises(BackendError, match="refused the key in FERRY_KEY"):
            ask(repo, connection, TIME_CUE, {})


class TestMem0(Mem0Checks):
    """With a Qdrant folder."""

    def test_a_hook_narrows_by_date(self, repo, connection):
        filters = {"created_at": {"lt": "2020-01-01"}}
        cue = "UTC PostgreSQL Stripe cents VAT GDPR"
        assert ask(repo, connection, cue, {"filters": filters, "threshold": 0}).finds_nothing_close

    def test_the_store_is_shared_with_other_programs(self, repo, connection, mem0_file):
        from qdrant_client import QdrantClient

        runner = RecallRunner(open_backend(connection, repo.root))
        runner.ask_all([RecallRequest(cue) for cue in (TIME_CUE, MONEY_CUE, TAX_CUE)])
        with contextlib.closing(
            QdrantClient(path=mem0_file.replace("mem0.json", "qdrant"))
        ) as other:
            assert other.count("mem0").count == len(STORED)
            runner.forget()
            with pytest.raises(BackendError, match="another program has the Mem0 store"):
                runner.ask(RecallRequest(TIME_CUE))
        assert runner.ask(RecallRequest(TIME_CUE)).memories
