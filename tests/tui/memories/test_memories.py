import pytest

from tests.support.driver import workbench
from tests.support.memories import memory_text
from tests.support.repository import Repository

UTC = "_semantic/decisions/store-sailing-times-in-utc.memory.md"


@pytest.fixture
def store(demo, monkeypatch):
    monkeypatch.setenv("MNEMONIC_ROOT", str(demo.path.parent / "memories"))
    return Repository(demo.path.parent / "memories", git=False)


async def open_memory(ui, words):
    await ui.press("4")
    await ui.sees("6 memories")
    await ui.press("F")
    await ui.type(words + "\n")


async def test_without_a_store_one_line_says_how_to_point_to_one(project):
    async with workbench(project.path) as ui:
        await ui.press("4")
        await ui.sees("--memories DIR", "Plan (root)")


async def test_relationships_go_both_ways_and_cues_lead_back_to_the_hooks(demo, store):
    async with workbench(demo.path) as ui:
        await open_memory(ui, "march session")
        await ui.sees(
            "_episodic/incidents 1 memory", "_semantic/decisions 2 memories", inside="#memories"
        )
        await ui.sees(
            "← derives Rotate refresh tokens",
            "rank 1 Why did sign-in change in March?",
            inside="#memory",
        )
        await ui.press("2", "enter")
        await ui.sees(
            "→ derived-from The March session outage", "rank 1 Why rotate refresh", inside="#memory"
        )
        await ui.press("j", "enter")
        await ui.sees("Hooks", "Plan")
        assert ui.app.screen.plan.target().ref.text == "Why rotate refresh tokens in two steps?"


async def test_a_cue_shows_what_it_would_recall_and_what_is_excluded(demo, store):
    async with workbench(demo.path) as ui:
        await ui.press("2", "j", "j", "v")
        await ui.sees(
            "the local store", "Store sailing times in UTC", "hidden from agents", inside="#box"
        )
        await ui.press("enter")
        await ui.sees("Memory store-sailing-times-in-utc")


async def test_a_cue_is_added_where_the_code_references_point(demo, store):
    async with workbench(demo.path) as ui:
        await open_memory(ui, "payout")
        await ui.press("a")
        await ui.sees("a question that `Replay a failed payout` answers")
        await ui.type("How do we replay a payout?\n")
        await ui.sees("backend/payments/MEMHOOKS.md", "y writes")
        await ui.press("y")
        await ui.sees("rank 1 How do we replay a payout?", inside="#memory")
    assert "- How do we replay a payout?" in demo.text("backend/payments")


async def test_fix_migrate_edit_and_undo(demo, store):
    before = store.snapshot()

    async def write(*keys):
        await ui.press(*keys)
        await ui.sees("y writes")
        await ui.press("y")
        await ui.until(lambda: ui.screens_open == 2)

    async with workbench(demo.path) as ui:
        await open_memory(ui, "sailing times")
        await write("3", "f")
        assert b'title: "The \\"phantom\\" car deck"' in b"".join(store.snapshot().values())
        await ui.press("m")
        await ui.sees("sourceType: leave as it is")
        await write("tab", "space", "enter")
        await ui.press("1", "e")
        await ui.type(", always")
        await write("enter")
        text = store.snapshot()[UTC.replace("utc.", "utc-always.")].decode()
        assert (
            "sourceType: user_explicit\n  # agreed with the harbour\n  confidence: 0.90\n" in text
        )
        assert "title: Store sailing times in UTC, always\n" in text
        for _ in range(3):
            await write("u")
    assert store.snapshot() == before


async def test_the_store_is_live(demo, store):
    async with workbench(demo.path) as ui:
        await ui.press("4")
        await ui.sees("6 memories")
        path = store.write("new/deep/fresh.memory.md", memory_text(id="nope", title="Fresh [/x]"))
        await ui.sees("Fresh [/x]", "MM002 fresh:2:1")
        path.unlink()
        await ui.stops_seeing("Fresh")


async def test_the_next_step_leads_to_a_store_without_problems(demo, store):
    async with workbench(demo.path) as ui:
        await ui.step("4")
        await ui.sees("m Migrate", "old format, which causes")
        taken = []
        while "expired" not in (step := ui.text("NextStepBar")):
            taken.append(step)
            assert len(taken) < 10, taken
            key = step.split()[2]
            await ui.step(key)
            if key == "m":
                await ui.step("tab", "space", "enter")
            if key != "3":
                await ui.step("y")
            ui.app.clear_notifications()
            await ui.idle()
        assert not ui.app.screen.session.store.problems
        assert "Migrate" not in ui.text("KeyBar")
