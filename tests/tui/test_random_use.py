"""Seeded random keys, clicks, resizes and outside writes. RANDOM_USE_SEEDS makes it run longer."""

import os
import random

import pytest

from memhooks_engine.core.writing import writer
from memhooks_engine.core.writing.journal import Journal
from memhooks_engine.core.writing.undo import Blocked, commit_undo, prepare_undo_of
from memhooks_engine.hooks.edits.reverting import UNDO_RULES
from memhooks_engine.live.failures import log_file
from memhooks_tui.memories.audit import StoreAuditScreen
from memhooks_tui.memories.connect import ConnectStoreScreen
from memhooks_tui.memories.coverage import CoverageScreen
from memhooks_tui.memories.migration import MemoryMigrationScreen
from memhooks_tui.memories.screen import MemoriesScreen
from memhooks_tui.screens.preview import PreviewScreen
from tests.support.driver import workbench
from tests.support.repository import Repository, cues

SEEDS = range(int(os.environ.get("RANDOM_USE_SEEDS", "2")))
KEYS = [
    *"jjjjkkhlgG1223aedsupmfrMCJwbDnNcvFAozt45x[",
    *["enter", "escape", "space", "tab", "y"] * 4,
    *["ctrl+s", "slash", "question_mark", "backspace", "down", "up", "pagedown", "shift+tab", "f8"],
    *"TTVVXPHUSOoKK",
    "less_than_sign",
    *["asterisk", "at", "number_sign", "percent_sign", "minus", "tilde", "equals_sign"],
    *["shift+down", "shift+up", "left", "right", "ctrl+f", "ctrl+d", "ctrl+u", "end"],
]
# Random keys alone would seldom get as far as a write.
SURE_WRITES = ["a x enter y", "p y enter y escape", "m enter y"]
PHRASES = [
    *SURE_WRITES,
    *["2 j d y", "3 f y", "2 e x enter y", "u y", "U y", "2 M enter y", "2 V j j d y"],
    *["1 T V j j at x enter y", "1 T space space J y", "1 T asterisk P 1 enter y"],
    *["1 T slash w h y asterisk number_sign x enter y", "percent_sign enter x enter y"],
    *["4 x y", "4 m enter y", "5 d y", "5 n x enter y"],
    *["H j u y", "H U y", "S enter y"],
    *["p j d J K enter y", "p asterisk enter enter y", "p j e x enter k M enter enter y"],
    # These leave a screen open for the random keys that follow.
    *["1 T", "1 T slash", "1 T o V G", "H", "H slash", "S", "D enter equals_sign", "s ctrl+f"],
    *["p", "p y y", "p j j less_than_sign tab", "p G k", "p asterisk down enter", "2 tilde"],
    *["4", "4 T", "4 3", "5", "5 slash", "4 5 G"],
    *["2 e tab tab tab tab", "2 e tab tab tab tab tab x tab", "1 e shift+tab shift+tab shift+tab"],
]


async def click_somewhere(ui, rng):
    width, height = ui.app.size
    x = rng.choice([2, rng.randrange(width)])  # A list's left edge marks.
    # The last line is left alone: it offers Quit.
    await ui.pilot.click(offset=(x, rng.randrange(height - 1)), shift=rng.random() < 0.3)


def undo_everything(root):
    for entry in Journal(root).entries():
        if entry.state == "undone":
            continue
        try:
            commit_undo(prepare_undo_of(root, entry, UNDO_RULES))
        except Blocked:
            # Random keys may edit `zone` too. Undo rightly refuses once others have replaced that.
            assert all(file.name.startswith("zone/") for file in entry.change(root).files)


@pytest.mark.parametrize("seed", SEEDS)
async def test_nothing_crashes_or_is_written_unseen_and_all_can_be_undone(demo, monkeypatch, seed):
    store = Repository(demo.path.parent / "memories", git=False)
    monkeypatch.setenv("MNEMONIC_ROOT", store.root)
    rng, before = random.Random(seed), (demo.snapshot(), store.snapshot())
    commit, writes = writer.commit, []

    def watched(change, *arguments, **options):
        screen = ui.app.screen
        shown = screen._prepared.change.files if isinstance(screen, PreviewScreen) else None
        writes.append(shown == change.files)  # A redo is journalled under another title.
        return commit(change, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(writer, "commit", watched)
        async with workbench(demo.path) as ui:
            # Whatever the seed, there is a write for the later keys to build on or to undo.
            await ui.step(*rng.choice(SURE_WRITES).split())
            assert demo.snapshot() != before[0]
            for _ in range(60):
                roll = rng.random()
                if roll < 0.05:
                    await ui.pilot.resize_terminal(rng.randint(20, 200), rng.randint(5, 50))
                elif roll < 0.1:
                    # Undo leaves what others wrote alone, so they keep to a folder of their own.
                    demo.hook(
                        "zone", rng.choice([cues("Outside?"), "tags: [", "inherits: false\n"])
                    )
                elif roll < 0.15:
                    await click_somewhere(ui, rng)
                elif roll < 0.35:
                    await ui.step("escape", "escape", *rng.choice(PHRASES).split())
                else:
                    await ui.press(rng.choice(KEYS))
    assert not log_file().exists(), log_file().read_text()
    assert writes, "no write went through the watched writer"
    assert all(writes)
    undo_everything(demo.root)
    undo_everything(store.root)
    now = {name: data for name, data in demo.snapshot().items() if not name.startswith("zone/")}
    assert (now, store.snapshot()) == before


async def test_a_branch_switch_under_the_interface(demo):
    demo.git("checkout", "-qb", "other")
    demo.git("rm", "-rq", "backend")
    demo.hook("engine/room", cues("Only on this branch?"))
    demo.commit()
    demo.git("checkout", "-q", "main")
    async with workbench(demo.path / "backend/auth") as ui:
        for _ in range(3):
            demo.git("checkout", "-q", "other")
            await ui.sees("8 hooks", "engine/room", "Plan backend/auth")
            demo.git("checkout", "-q", "main")
            await ui.sees("12 hooks", "Why did sign-in change")
        demo.hook("backend/auth", cues("Still watched?"))
        await ui.sees("Still watched?")


@pytest.mark.parametrize("seed", SEEDS)
async def test_each_screen_of_the_memories_takes_any_keys(demo, monkeypatch, seed):
    store = Repository(demo.path.parent / "memories", git=False)
    monkeypatch.setenv("MNEMONIC_ROOT", store.root)
    rng = random.Random(seed)
    before = store.snapshot()
    openings = {
        "4": MemoriesScreen,
        "4 T": MemoriesScreen,
        "4 p": StoreAuditScreen,
        "4 m": MemoryMigrationScreen,
        "5": CoverageScreen,
        "B right tab": ConnectStoreScreen,  # It has no default address, so no server is asked.
    }
    async with workbench(demo.path, (80, 24)) as ui:
        main = ui.app.screen
        for keys, screen in openings.items():
            await ui.step(*keys.split())
            assert type(ui.app.screen) is screen
            await ui.step(*rng.choices(KEYS, k=8))
            while ui.app.screen is not main:
                await ui.step("escape")
            await ui.step("escape", "escape")  # out of a filter, if the keys led into one
    assert not log_file().exists(), log_file().read_text()
    undo_everything(store.root)
    assert store.snapshot() == before


REVIEW_KEYS = [*"yyyKKdddJJjjkkuugGfeMPx", "less_than_sign", "tab", "tilde", "asterisk", "pagedown"]


@pytest.mark.parametrize("seed", SEEDS)
async def test_any_decisions_in_the_review_make_one_change_that_can_be_undone(demo, seed):
    rng = random.Random(seed)
    async with workbench(demo.path, (80, 24)) as ui:
        await ui.step("p")
        review = ui.app.screen
        for _ in range(50):
            if rng.random() < 0.1:
                written = rng.sample(["Outside?", "outside", "Why is every write idempotent?"], 2)
                demo.hook("zone", cues(*written))
                ui.app.session.refresh(["zone"])
                await ui.idle()
            await ui.step(rng.choice(REVIEW_KEYS))
            if ui.app.screen is not review:
                await ui.step("enter")
            if ui.app.screen is not review:
                await ui.step("escape")
        before = demo.snapshot()
        await ui.step("g", "y", "enter")
        await ui.sees("y writes")
        assert demo.snapshot() == before
        await ui.step("y")
        assert demo.snapshot() != before and not review.progress.decisions
    assert not log_file().exists(), log_file().read_text()
    undo_everything(demo.root)
    assert demo.snapshot() == before


WELCOME_PHRASES = ["enter", "i", "I", "S", "S down a", "S enter y", "B", "B down", "p", "a x enter"]


@pytest.mark.parametrize("seed", SEEDS)
async def test_a_repository_without_hooks_survives_any_first_steps(repo, seed):
    rng = random.Random(seed)
    repo.write("app.py")
    repo.commit()
    phrases = rng.sample(WELCOME_PHRASES, len(WELCOME_PHRASES))
    # Nothing random is typed or confirmed: the store's dialog would contact what is typed there.
    keys = [*"jkhlgG123", "tab", "down", "up", "pagedown", "question_mark", "escape"]
    visited = set()
    async with workbench(repo.path, (80, 24)) as ui:
        for phrase in phrases:
            await ui.step("escape", "escape", "escape", "escape", "2")
            await ui.sees("No MEMHOOKS.md here yet")
            await ui.step(*phrase.split())
            visited.add(type(ui.app.screen).__name__)
            await ui.press(*rng.choices(keys, k=4))
            await ui.resize((rng.randint(20, 200), rng.randint(5, 50)), (80, 24))
    assert {"SetupScreen", "ConnectStoreScreen", "QueueScreen", "PreviewScreen"} <= visited
    assert not log_file().exists(), log_file().read_text()
