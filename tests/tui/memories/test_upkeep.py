import pytest

from tests.support.driver import workbench
from tests.support.repository import Repository
from tests.support.stores import identifier, memory, urn
from tests.tui.test_preferences import write_keys

HOME = "default/repo/_semantic/decisions"
HOOK = "---\nschema: memhooks/v2\nrecall_queries:\n  - Which zebras?\n  - Which yaks?\n---\n"


@pytest.fixture
def store(repo, tmp_path, monkeypatch):
    store = Repository(tmp_path / "store", git=False)
    monkeypatch.setenv("MNEMONIC_ROOT", store.root)
    repo.write("MEMHOOKS.md", HOOK)
    expired = "confidence: 0.4\ntemporal:\n  validUntil: 2026-02-01\n"
    store.write(f"{HOME}/apples.memory.md", memory(1, "Apples", "Red.", expired))
    store.write(f"{HOME}/db.memory.md", memory(2, "Otters", links=[("uses", "Apples", urn(1))]))
    store.write(f"{HOME}/zebras.memory.md", memory(3, "Zebras", "See [[db]]."))
    store.write("acme/web/_semantic/decisions/apples.memory.md", memory(4, "Yaks", "No.", expired))
    return store


async def write(ui, *keys):
    await ui.press(*keys)
    await ui.sees("y writes")
    await ui.press("y")
    await ui.until(lambda: ui.screens_open == 2)
    await ui.idle()


async def test_coverage_lists_both_gaps_and_its_keys_close_them(repo, store):
    async with workbench(repo.path) as ui:
        await ui.press("T")
        await ui.sees("Memories", "recalls 1")
        await ui.press("5")
        await ui.sees("Which yaks? no match", "Otters not recalled", "1 of 2 memories")
        assert "Yaks" not in ui.text() and "Zebras not recalled" not in ui.text()
        assert ui.text().index("Otters") < ui.text().index("Which zebras?")
        await ui.press("e", "ctrl+e", "ctrl+u")
        await ui.type("Which otters?")
        await write(ui, "enter")
        await ui.sees("2 of 2 cues match", "2 of 2 memories")  # An expired one needs no cue.
        store.write(f"{HOME}/pears.memory.md", memory(5, "Pears"))
        await ui.sees("Pears not recalled")
        await ui.press("g", "a")
        await ui.sees("In which folder should a cue find `Pears`?")
        await ui.step("enter")
        await ui.type("Which pears?")
        await write(ui, "enter")
        await ui.sees("recalls a memory, and every memory is recalled")
        repo.write("MEMHOOKS.md", HOOK)
        await ui.sees("Which yaks?")
        await write(ui, "g", "d")
        assert "yaks" not in repo.text(".")
        await ui.press("escape")
        await ui.sees("Cue Folder Memories")


async def test_browsing_and_the_audit(repo, store):
    async with workbench(repo.path) as ui:
        await ui.press("4")
        await ui.sees("default/repo 3", "acme/web 1", "expired 2026-02-01", "acme/…/apples:")
        await ui.press("e")
        await ui.sees("Confidence 0.4")
        await ui.press("escape", "slash")
        await ui.type("is:expired is:orphan\n")
        await ui.sees("1 of 4", "Yaks")
        await ui.press("p")
        await ui.sees("Expired memory 2")
        await write(ui, "space", "enter")
        await ui.sees("0 of 4")
    assert sum(name.startswith(".archive/") for name in store.snapshot()) == 2


async def test_a_preview_names_the_links_that_break(repo, store):
    async with workbench(repo.path) as ui:
        await ui.press("4")
        await ui.sees("4 memories")
        await ui.press("s")
        await ui.sees(identifier(1))
        await ui.press("down", "end", "backspace", "0", "ctrl+s")
        await ui.sees("New problems", "MM039", "· db", inside="#effects")


async def test_a_real_slug_is_no_problem_in_the_source(repo, store):
    async with workbench(repo.path) as ui:
        await ui.press("4")
        await ui.sees("4 memories")
        await ui.press("j", "j", "s")
        await ui.sees("[[db]]", "No problems")


async def test_each_operation_and_its_undo(repo, store):
    before = store.snapshot()
    async with workbench(repo.path) as ui:
        await ui.press("4")
        await ui.sees("4 memories")
        await ui.press("n")
        await ui.type("Bees")
        await write(ui, "enter")
        await ui.sees("Memory bees")
        await ui.press("r")
        await ui.type(" swarm")
        await write(ui, "enter")
        await ui.sees("Memory bees-swarm")
        await ui.press("L")
        await ui.type("zebras\n")
        await ui.sees("conflicts-with")
        await write(ui, "enter")
        await ui.sees("relates-to Zebras", inside="#memory")
        await ui.press("space", "space", "M")
        await ui.type("_semantic/knowledge")
        await write(ui, "enter")
        assert sum("/knowledge/" in name for name in store.snapshot()) == 2
        await write(ui, "g", "space", "space", "J")
        await ui.press("g", "x")
        await ui.sees("moved from")
        await write(ui)
        await ui.sees("Archive: default/repo")
        await write(ui, "G", "b")
        await write(ui, "g", "d")
        for _ in range(8):
            await write(ui, "u")
    assert store.snapshot() == before


async def test_a_typed_namespace_replaces_the_old_one(repo, store):
    async with workbench(repo.path) as ui:
        await ui.press("4")
        await ui.sees("Apples")
        await ui.press("M")
        await ui.type("_episodic/incidents")
        await write(ui, "enter")
    assert "default/repo/_episodic/incidents/apples.memory.md" in store.snapshot()


async def test_recall_marks_a_superseded_memory_and_ranks_it_after_its_successor(repo, store):
    newer = memory(5, "Stripes", "On zebras.", links=[("supersedes", "Old", urn(3))])
    store.write(f"{HOME}/stripes.memory.md", newer)
    async with workbench(repo.path) as ui:
        await ui.press("2", "v")
        await ui.sees("Zebras superseded", inside="#box")
        assert ui.text("#box").index("Stripes") < ui.text("#box").index("Zebras")
        await ui.press("down")
        await ui.sees("superseded by `Stripes`", inside="#box")


async def test_coverage_changes_memories_undoes_that_and_follows_chosen_keys(
    repo, store, private_home
):
    write_keys(repo, private_home, 'memory-archive = "ctrl+g"\n')
    before = store.snapshot()
    async with workbench(repo.path, (80, 24)) as ui:
        await ui.step("5", "slash")
        await ui.type("is:memory otters\n")
        await ui.sees("Ctrl+G Archive", "Next: press a to add a cue")
        await write(ui, "ctrl+g")
        assert store.snapshot() != before
        await write(ui, "u")
        assert store.snapshot() == before
        await ui.step("enter")
        await ui.sees("Memory db")
        await ui.step("5", "g", "enter")
        assert ui.app.screen.plan.target().ref.text == "Which yaks?"


async def test_coverage_asks_again_only_after_a_change(repo, store):
    async with workbench(repo.path) as ui:
        await ui.step("5")
        await ui.sees("Which yaks? no match")
        await ui.idle()
        screen = ui.app.screen
        screen.follow()
        assert not [worker for worker in screen.workers if worker.group == "coverage"]


async def test_a_title_sends_no_escape_to_the_terminal_as_a_hint(repo, store):
    store.write(f"{HOME}/a.memory.md", memory(5, "A \\e[31m c"))
    async with workbench(repo.path) as ui:
        await ui.step("5")
        await ui.sees("31m c not recalled")
        await ui.step("slash", *"31m", "enter", "a", "enter")
        await ui.sees("a question that")
        assert "\x1b" not in ui.app.focused.placeholder and "31m" in ui.app.focused.placeholder


async def test_a_memory_beside_one_without_a_namespace_gets_the_usual_one(repo):
    repo.write("MEMHOOKS.md", HOOK)
    repo.write(".claude/mnemonic/a.memory.md", "---\ntitle: By hand\n---\nText.\n")
    async with workbench(repo.path) as ui:
        await ui.step("4", "n")
        await ui.sees("Namespace _semantic/knowledge")
