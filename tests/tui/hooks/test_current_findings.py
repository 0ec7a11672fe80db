"""After a write, the findings are true to the files while the full audit is still running."""

import contextlib
import threading
from unittest.mock import patch

import pytest

from memhooks_engine.live.auditor import Auditor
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


@pytest.mark.parametrize(("key", "inside"), [("3", "#diagnostics"), ("p", "#choices")])
async def test_an_agents_write_shows_before_the_full_audit(ferries, key, inside):
    async with workbench(ferries.path, size=(240, 60)) as ui:
        await ui.step(key)
        with slow_full_audit():
            ferries.hook("api", cues(SECOND, INHERITED))
            await ui.sees("refunds rounded" if key == "p" else "MX105", inside=inside)
            found = ui.app.session.findings.found
            assert [finding.code for finding in found] == ["MX105", "MX205"]
            assert "fare" not in ui.text(inside)
        await ui.idle()
        assert {each.key for each in ui.app.session.findings.found} == {each.key for each in found}


async def test_a_copy_is_no_longer_offered_once_its_original_is_gone(ferries):
    ferries.hook("api", cues(INHERITED, "Who calls the old ticket service?"))
    async with workbench(ferries.path) as ui:
        await ui.step("p")
        await ui.sees("1 of 1 finding ticked")
        with slow_full_audit():
            ferries.hook(".", cues("Which ports refuse late boarding?"))
            await ui.sees("0 of 0 findings ticked")
            assert "Nothing to prune" not in ui.text()


async def test_a_dismissed_finding_goes_before_the_full_audit(ferries):
    async with workbench(ferries.path) as ui:
        await ui.step("p", "j")
        await ui.sees("of 2 findings")
        with slow_full_audit():
            await ui.press("x")
            await ui.sees("y writes")
            await ui.press("y")
            await ui.sees("of 1 finding")


async def test_the_cursor_stays_on_its_finding_when_one_above_it_goes(ferries):
    async with workbench(ferries.path) as ui:
        await ui.step("p", "j")
        [above] = ui.app.screen.current()
        await ui.step("j")
        [selected] = ui.app.screen.current()
        kept = SECOND if "fare" in above.citations[0].text else FIRST
        ferries.hook("api", cues(kept, "{query: Why a?, resources: [{name: a.py, kind: file}]}"))
        await ui.stops_seeing(above.citations[0].text, inside="#choices")
        await ui.idle()
        assert [finding.key for finding in ui.app.screen.current()] == [selected.key]
