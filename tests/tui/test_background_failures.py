"""Whatever fails in the background is shown and logged, holds nothing up, and can be retried."""

import contextlib
import sys

import pytest

from memhooks_engine.core.files.roots import locate
from memhooks_engine.live.failures import log_file
from memhooks_tui.app import Workbench
from memhooks_tui.opening import LaunchOptions
from tests.support.driver import Driver, workbench

CRASH = "ZeroDivisionError: out of [/order]"


@pytest.fixture
def broken():
    @contextlib.contextmanager
    def breaking(target):
        def crash(*arguments, **options):
            raise ZeroDivisionError("out of [/order]")

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(target, crash)
            yield
        assert "in crash" in log_file().read_text()

    return breaking


@pytest.fixture
def store(demo, monkeypatch):
    monkeypatch.setenv("MNEMONIC_ROOT", str(demo.path.parent / "memories"))


async def rescan(ui):
    await ui.press("R")
    await ui.stops_seeing("failed", inside="StatusBar")


async def test_the_prune_review_does_not_wait_for_an_audit_that_failed(demo, broken):
    async with contextlib.AsyncExitStack() as stack:
        with broken("memhooks_engine.live.auditor.Auditor._audit"):
            ui = await stack.enter_async_context(workbench(demo.path, size=(80, 24)))
            await ui.sees("the audit failed", "R rescans", inside="StatusBar")
            await ui.sees("traceback in")
            await ui.press("p")
            await ui.sees(CRASH, inside="#notices")
            assert "No cues to review" not in ui.text()
        await ui.press("escape", "R", "p")
        await ui.sees("10 safe fixes")
        await ui.press("escape")
        await ui.stops_seeing("failed", inside="StatusBar")


async def test_nothing_waits_for_a_first_scan_that_failed(demo, broken):
    async with contextlib.AsyncExitStack() as stack:
        with broken("memhooks_engine.hooks.reading.sources.WorkingTree.list_hooks"):
            app = Workbench(LaunchOptions(locate(demo.path)))
            ui = Driver(await stack.enter_async_context(app.run_test(size=(160, 48))))
            await ui.sees("the scan failed", inside="StatusBar")
            assert "scanning" not in ui.text("StatusBar")
            for key, line in ("p", "#notices"), ("m", "#complaint"), ("F", "#complaint"):
                await ui.press(key)
                await ui.sees("the scan failed", CRASH, inside=line)
                await ui.press("escape")
        await rescan(ui)
        await ui.sees("cues to review", inside="StatusBar")


async def test_changes_are_still_followed_after_one_could_not_be_read(project, broken):
    async with workbench(project.path) as ui:
        with broken("memhooks_engine.hooks.reading.sources.WorkingTree.reload"):
            project.hook("web", "recall_queries: [Missed?]\n")
            await ui.sees("reading a change failed", inside="StatusBar")
        project.hook(".", "recall_queries: [Noticed?]\n")
        await ui.sees("Noticed?")
        await rescan(ui)
        await ui.sees("3 hooks")


@pytest.mark.parametrize("fault", ["no interpreter", "no library", "a thread dies"])
async def test_a_rescan_replaces_a_watcher_that_failed(project, tmp_path, fault):
    async with contextlib.AsyncExitStack() as stack:
        with pytest.MonkeyPatch.context() as patch:
            if fault == "no interpreter":
                patch.setattr(sys, "executable", str(tmp_path / "gone"))
            else:
                code = "import gone" if fault == "no library" else "watch = lambda *a, **k: gone"
                (tmp_path / "watchfiles.py").write_text(code)
                patch.setenv("PYTHONPATH", str(tmp_path))
            ui = await stack.enter_async_context(workbench(project.path))
            await ui.sees("watching for changes failed", "2 hooks", inside="StatusBar")
        assert "gone'" in log_file().read_text()
        await rescan(ui)
        await ui.until(lambda: not ui.app.session.live.scanning)
        project.hook(".", "recall_queries: [Noticed?]\n")
        await ui.sees("Noticed?")


async def test_a_rescan_recovers_a_store_that_could_not_be_read(demo, store, broken):
    # A store that is there at the start is read at once.
    folder = demo.path.parent / "memories"
    away = folder.rename(demo.path.parent / "away")
    async with workbench(demo.path) as ui:
        away.rename(folder)
        with broken("memhooks_engine.memories.reading.store.Store.prepare"):
            await ui.press("4")
            await ui.sees("the scan failed", inside="#memories")
            await ui.press("slash")
            await ui.sees(CRASH, inside="#store #detail")
            await ui.press("escape", "escape", "m")
            await ui.sees(CRASH, inside="#complaint")
            await ui.press("escape")
        await rescan(ui)
        await ui.sees("6 memories")


@pytest.mark.parametrize(
    ("target", "keys"),
    [
        ("memhooks_engine.hooks.migration.migrator.Migrator.outcome", ["m", "e"]),
        ("memhooks_engine.hooks.search.index.SearchIndex.search", ["F", "enter"]),
        ("memhooks_tui.hooks.session.Session.consequences", ["a", "x", "enter"]),
    ],
    ids=["migration", "search", "preview"],
)
async def test_a_dialog_shows_the_failure_of_its_work(demo, broken, target, keys):
    async with workbench(demo.path) as ui:
        with broken(target):
            await ui.press(*keys)
            await ui.sees(CRASH, "traceback in", inside="#complaint")
        await ui.press("escape", "escape")
        await ui.sees("Diagnostics")


@pytest.mark.parametrize(
    "target",
    [
        "memhooks_tui.hooks.queue_follower.build_queue",
        "memhooks_engine.hooks.pruning.progress.ReviewProgress.take_queue",
    ],
    ids=["in a thread", "a worker's own code"],
)
async def test_the_review_shows_the_failure_of_its_work(demo, broken, target):
    async with workbench(demo.path) as ui:
        with broken(target):
            await ui.press("p")
            await ui.sees(CRASH, "traceback in")
        await ui.press("escape")
        await ui.sees("Diagnostics")


async def test_a_comparison_that_fails_ends(demo, broken):
    with broken("memhooks_tui.hooks.screens.main.compare"):
        async with workbench(demo.path, revisions="HEAD") as ui:
            await ui.sees("ZeroDivisionError")
            await ui.stops_seeing("comparing")


async def test_an_empty_store_is_not_left_reading(project, tmp_path):
    (tmp_path / "store").mkdir()
    async with workbench(project.path, memories=str(tmp_path / "store")) as ui:
        await ui.press("4")
        await ui.sees("This store has no")
