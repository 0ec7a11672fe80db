"""The user's settings, and `memhooks setup` for a backend."""

import pytest

from memhooks_engine.core.errors import EngineError
from memhooks_engine.hooks.plans.resolver import Resolver
from memhooks_engine.recall.connections import Connection, read_connection, settings_file
from memhooks_engine.recall.interface import RecallRequest
from memhooks_engine.recall.runner import RecallRunner, open_backend
from tests.support.backends import MockServer, connect
from tests.support.repository import Repository, cues

BANK = 'address = "https://memory.example"\nbank = "shop"\n'
HINDSIGHT = f'backend = "hindsight"\n{BANK}'


@pytest.fixture
def server():
    with MockServer() as server:
        yield server


def write_settings(text):
    settings_file().parent.mkdir(parents=True)
    settings_file().write_bytes(text.encode())


def test_setup_previews_then_saves_and_keeps_the_rest(repo, server):
    before = '# Mine\n["/elsewhere"]\nmemories_for_agents = true # yes\n'
    write_settings(before)
    repo.hook(".", cues("Why?", "When?") + "sensitivity: internal\n")
    options = ["setup", "hindsight", "--address", server.address, "--bank", "ferry"]
    preview = repo.run(*options, "--tag", "typo")
    assert 'bank = "ferry"' in preview.stdout and settings_file().read_text() == before
    assert "2 cues will not be asked" in preview.stderr and "check your tags" in preview.stderr
    repo.run(*options, "--apply")
    for_agents = ["--memories-for-agents", "--agent-timeout", "8"]
    repo.run("setup", "hindsight", "--sensitivity", "internal", *for_agents, "--apply")
    assert read_connection(repo.root) == Connection(
        "hindsight", True, server.address, "ferry", sensitivities=["internal"], agent_timeout=8
    )
    assert settings_file().read_text().startswith(before)
    assert "Hindsight bank `ferry`, and agents are given them" in repo.run("setup").stdout
    changed = repo.run("setup", "local", "--apply")
    assert read_connection(repo.root) == Connection(memories_for_agents=True, agent_timeout=8)
    assert "removes these settings" in changed.stderr and "bank = 'ferry'" in changed.stderr
    assert list(repo.snapshot()) == ["MEMHOOKS.md"]


def test_setup_does_not_let_agents_wait_for_a_backend_that_is_too_slow(repo, server):
    options = ["--address", server.address, "--bank", "ferry", "--agent-timeout", "0.1"]
    done = repo.run("setup", "hindsight", *options, "--memories-for-agents", "--apply")
    assert done.returncode == 1 and "too slow for agents" in done.stderr
    assert not settings_file().exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("hindsight", "needs --address and --bank"),
        ("mem0 --bank b", "--bank does not apply to mem0"),
        ("git --memories-for-agents", "does not apply to git"),
        ("mem0 --config x --filter alice", "FIELD=VALUE"),
        ("mem0 --config x --filter topic=time", "needs a filter on user_id"),
        ("mem0 --config x --filter user_id=a --filter user_id=b", "two filters on `user_id`"),
        ("local --agent-timeout 10", "at most 8"),
    ],
)
def test_wrong_options(repo, arguments, words):
    done = repo.run("setup", *arguments.split())
    assert done.returncode == 2 and words in done.stderr


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"address": "http://memory.invalid"}, "plain http is only for this machine"),
        ({"address": "http://127.0.0.1.invalid"}, "plain http is only for this machine"),
        ({"address": "https://me:s3cret@memory.invalid"}, "no password"),
        ({"address": "https://memory.invalid?key=s3cret"}, "no password"),
        ({"address": "localhost:8888"}, "must be like"),
        ({"address": "https://memory.invalid:port"}, "must be like"),
        ({"key_variable": "hsk_s3cret"}, "not the key itself"),
        ({"key": "s3cret"}, "`key` is no setting"),
        ({"tags": "a"}, "a list"),
        ({"memories_for_agents": "false"}, "true or false"),
        ({"backend": "honcho"}, "one of local, hindsight, mem0"),
    ],
)
def test_wrong_settings_are_named_without_their_values(settings, words):
    table = {"backend": "hindsight", "address": "https://memory.invalid", "bank": "b", **settings}
    with pytest.raises(EngineError, match=words) as raised:
        Connection.of_table(table)
    assert "s3cret" not in str(raised.value)


def test_settings_as_people_save_them(private_home):
    repo = Repository(private_home / "shop")
    write_settings('\ufeff["~/shop/"]\r\nmemories_for_agents = true\r\n')
    assert read_connection(repo.root).memories_for_agents
    repo.run("setup", "local", "--no-memories-for-agents", "--apply")
    assert read_connection(repo.root) == Connection()
    assert settings_file().read_text().count("shop") == 1


@pytest.mark.parametrize("text", ['backend = "mem0"', '["."]\nbackend = "mem0"', "[oops"])
def test_broken_settings_are_no_silent_return_to_the_local_store(repo, text):
    write_settings(text)
    with pytest.raises(EngineError, match=r"backends\.toml"):
        read_connection(repo.root)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"['ROOT']\n{BANK}", "`backend` is missing"),
        (f"['ROOT']\n{HINDSIGHT}timeout = true\n", "`timeout` must be a number"),
        (f"['ROOT']\n{HINDSIGHT}['ROOT/']\nbackend = 'local'\n", "are the same repository"),
    ],
)
def test_a_slip_is_refused(repo, text, cause):
    write_settings(text.replace("ROOT", repo.root))
    with pytest.raises(EngineError, match=cause):
        read_connection(repo.root)


def test_a_worktree_shares_the_connection_and_no_other_folder_can_claim_it(repo, server, tmp_path):
    repo.commit()
    connect(repo, server)
    repo.git("worktree", "add", "-q", str(tmp_path / "tree"))
    assert read_connection(str(tmp_path / "tree")).bank == "ferry"
    copy = Repository(tmp_path / "copy", git=False)
    copy.write(".git", (tmp_path / "tree/.git").read_text())
    nested = Repository(repo.path / "vendor/other")
    assert read_connection(copy.root) == read_connection(nested.root) == Connection()


def test_a_plan_with_errors_is_not_sent(repo, server):
    repo.hook(".", cues("Why?") + "sensitivity: [secret]\n")
    connect(repo, server)
    runner = RecallRunner(open_backend(read_connection(repo.root), repo.root))
    answer = runner.ask(RecallRequest.of_text(Resolver(repo.tree()).plan("."), "Why?"))
    assert answer.not_asked and not answer.finds_nothing_close and not server.requests


def test_setup_local_says_that_there_is_no_store(repo):
    assert "warning: there is no store at" in repo.run("setup", "local").stderr
