"""Connecting a memory store from the app."""

import json

import pytest

from memhooks_engine.live.failures import log_file
from memhooks_engine.recall.connections import Connection, read_connection, settings_file
from tests.recall.servers import KEY, Replayer, fill_mem0, mem0_config
from tests.support.backends import MockServer, Reply, connect, hindsight_reply
from tests.support.driver import workbench
from tests.support.memories import memory_text
from tests.support.repository import Repository, cues

SMALL = (80, 24)


async def test_the_first_screen_offers_to_create_the_usual_folder(repo, tmp_path, monkeypatch):
    folder = tmp_path / "new/memories"
    monkeypatch.setenv("MNEMONIC_ROOT", str(folder))
    async with workbench(repo.path, SMALL) as ui:
        await ui.sees("Press B to create or connect one")
        await ui.step("B", "enter")
        await ui.sees("will be created", "y connects")
        assert not folder.exists() and not settings_file().exists()
        await ui.step("y")
        await ui.sees("✔ A memory store")
    assert folder.is_dir()
    assert not settings_file().exists()


async def test_another_folder_is_used_at_once_and_by_the_commands(repo, tmp_path):
    repo.hook(".", cues("Why UTC?"))
    repo.write(".claude/mnemonic/a.memory.md", memory_text(title="UTC, as it was"))
    notes = Repository(tmp_path / "my notes", git=False)
    file = notes.write("a.memory.md", memory_text(title="All clocks show UTC"))
    async with workbench(repo.path) as ui:
        await ui.sees("UTC, as it was")
        await ui.step("B", "tab")
        for wrong, message in [("notes", "must be an absolute path"), (file, "is not a folder")]:
            await ui.type(f"{wrong}\n")
            await ui.sees(message)
            await ui.step("ctrl+u")
        await ui.type(f"{notes.root}\n")
        await ui.sees("is there")
        await ui.step("y")
        await ui.sees("All clocks show UTC")
    assert "All clocks show UTC" in repo.run("recall").stdout


async def test_hindsight_is_saved_only_once_it_answers(repo):
    repo.hook(".", cues("Why UTC?"))
    with MockServer(lambda body: Reply(status=401)) as server:
        async with workbench(repo.path, SMALL) as ui:
            await ui.step("B", "right", "enter")
            await ui.sees("needs `address`")
            await ui.type(f"\t{server.address}\tferry\n")
            await ui.sees("HTTP 401")
            assert not settings_file().exists()
            server.answer = lambda body: hindsight_reply("Sailing times are in UTC")
            await ui.step("enter")
            await ui.sees("It answers", 'bank = "ferry"')
            assert not any("UTC" in request.body["query"] for request in server.requests)
            await ui.step("y", "2")
            ui.app.clear_notifications()
            await ui.sees("Hindsight bank `ferry`", "Sailing times are in UTC")
    assert read_connection(repo.root) == Connection(
        "hindsight", address=server.address, bank="ferry"
    )


async def test_saved_settings_are_shown_and_those_without_a_field_are_kept(repo):
    with MockServer() as server:
        connect(repo, server, tags=["old"], timeout=3)
        async with workbench(repo.path, SMALL) as ui:
            await ui.step("B", "tab", "tab", "tab", "ctrl+u", "enter", "y")
    connection = read_connection(repo.root)
    assert (connection.bank, connection.tags, connection.timeout) == ("ferry", [], 3)


@pytest.mark.parametrize(
    ("filters", "message"), [("alice", "FIELD=VALUE"), ("user_id = alice", "absent.json")]
)
async def test_mem0s_faults_are_named(repo, tmp_path, filters, message):
    async with workbench(repo.path) as ui:
        await ui.step("B", "left")
        await ui.type(f"\t{tmp_path}/absent.json\t{filters}\n")
        await ui.sees(message, inside="#complaint")
    assert not settings_file().exists() and not log_file().exists()


async def test_a_real_mem0_is_connected(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("FERRY_KEY", KEY)
    with Replayer("embedder") as embedder:
        config = fill_mem0(tmp_path, embedder.address)
    with MockServer(lambda body: Reply({"data": [{"index": 0, "embedding": [0.1] * 384}]})) as mock:
        config.write_text(json.dumps(mem0_config(tmp_path, mock.address)))
        async with workbench(repo.path, SMALL) as ui:
            await ui.step("B", "left")
            await ui.type(f"\t{config}\tuser_id=alice\tFERRY_KEY\n")
            await ui.idle()
            await ui.sees("It answers")
            await ui.step("y")
            await ui.sees("Found: Mem0 (user_id=alice)")
    assert KEY not in settings_file().read_text()


async def test_memories_for_agents_are_turned_on_in_the_same_form(repo):
    repo.write(".claude/mnemonic/a.memory.md", memory_text(title="All clocks show UTC"))
    async with workbench(repo.path, SMALL) as ui:
        await ui.step("B", "tab", "tab", "right", "enter")
        await ui.sees("memories_for_agents = true")
        await ui.step("y")
    assert read_connection(repo.root).memories_for_agents


async def test_a_store_that_a_command_connects_meanwhile_is_followed(repo):
    repo.hook(".", cues("Why UTC?", "Which clocks?"))
    repo.write(".claude/mnemonic/a.memory.md", memory_text(title="UTC, as it was"))
    with MockServer(lambda body: hindsight_reply("Sailing times are in UTC")) as server:
        async with workbench(repo.path) as ui:
            await ui.sees("UTC, as it was")
            connect(repo, server)
            await ui.step("2", "down", "up")
            await ui.sees("Sailing times are in UTC")
            assert "as it was" not in ui.text()


async def test_the_budget_view_says_that_memories_follow(repo):
    repo.hook(".", cues("Why UTC?"))
    with MockServer() as server:
        connect(repo, server, memories_for_agents=True)
        async with workbench(repo.path) as ui:
            await ui.step("b")
            await ui.sees("The memories that these cues recall follow")
