"""After a write, the findings are true to the files while the full audit is still running."""

import contextlib
import threading
from unittest.mock import patch

import pytest

from memhooks_engine.live.auditor import Auditor
from memhooks_engine.live.current_findings import CurrentFindings
from tests.support.driver import workbench
from tests.support.repository import cues

FIRST = "{query: Why is the fare capped?, resources: [{name: fares.py, kind: file}]}"
SECOND = "{query: Who signs the timetable?, resources: [{name: rota.py, kind: file}]}"
INHERITED = "Why are refunds rounded down?"


@contextlib.contextmanager
def slow_full_audit():
    """No full audit ends inside the block, as in a long history."""
    released = threading.Event()
    audit = Auditor._audit

    def held(*arguments):
        released.wait()
        return audit(*arguments)

    with patch.object(Auditor, "_audit", held):
        try:
            yield
        finally:
            released.set()


@pytest.fixture
def ferries(repo):
    repo.hook(".", cues(INHERITED))
    repo.hook("api", cues(FIRST, SECOND))
    repo.commit()
    return repo


@pytest.mark.parametrize(("key", "inside"), [("3", "#diagnostics"), ("p", "#steps")])
async def test_an_agents_write_shows_before_the_full_audit(ferries, key, inside):
    async with workbench(ferries.path, size=(240, 60)) as ui:
        await ui.step(key, "j")
        with slow_full_audit():
            ferries.hook("api", cues(SECOND, INHERITED))
            await ui.sees("1 safe fix" if key == "p" else "MX105", inside=inside)
            found = ui.app.session.findings.found
            assert [finding.code for finding in found] == ["MX105", "MX205"]
            assert "fare" not in ui.text(inside)
        await ui.idle()
        assert {each.key for each in ui.app.session.findings.found} == {each.key for each in found}


async def test_diagnostics_and_previews_do_not_wait_for_the_quick_audit(ferries):
    released = threading.Event()
    async with workbench(ferries.path) as ui:
        with patch.object(CurrentFindings, "update", lambda *arguments: released.wait()):
            try:
                for key in "odd", "odder":
                    ferries.hook(".", f"{key}: 1\n" + cues(INHERITED))
                    await ui.sees(f"`{key}`", inside="#diagnostics")
                await ui.press("2", "d")
                await ui.sees("y writes")
            finally:
                released.set()


async def test_a_copy_is_no_longer_offered_once_its_original_is_gone(ferries):
    ferries.hook("api", cues(INHERITED, "Who calls the old ticket service?"))
    async with workbench(ferries.path) as ui:
        await ui.step("p")
        await ui.sees("1 safe fix", inside="#steps")
        with slow_full_audit():
            ferries.hook(".", cues("Which ports refuse late boarding?"))
            await ui.stops_seeing("safe fix")
            await ui.sees("More reasons may follow")


async def test_a_kept_cue_goes_before_the_full_audit(ferries):
    async with workbench(ferries.path) as ui:
        await ui.step("p")
        await ui.sees("1 of 3")
        with slow_full_audit():
            await ui.press("x", "enter")
            await ui.sees("y writes")
            await ui.press("y")
            await ui.sees("1 of 2")
            assert len(ui.app.session.findings.found) == 1


async def test_the_cursor_stays_on_its_cue_when_one_above_it_goes(ferries):
    async with workbench(ferries.path) as ui:
        await ui.step("p", "j")
        await ui.sees("timetable", inside="#cue")
        ferries.hook("api", cues("{query: Why a?, resources: [{name: a.py, kind: file}]}", SECOND))
        await ui.stops_seeing("fare")
        await ui.idle()
        await ui.sees("timetable", inside="#cue")


async def test_late_findings_reorder_only_what_has_not_been_seen(repo):
    repo.hook(".", cues(INHERITED, "Who calls the old ticket service?"))
    async with workbench(repo.path) as ui:
        await ui.step("p")
        with slow_full_audit():
            repo.hook(".", cues(INHERITED, "Who calls the old ticket service?", FIRST))
            await ui.sees("1 of 3")
        await ui.idle()
        await ui.sees(INHERITED, inside="#cue")
        await ui.step("j")
        await ui.sees("2 of 3", "fare capped", "MX205")
