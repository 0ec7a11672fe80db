"""Find, and searching in the source editor."""

import gc
import string
import weakref

import pytest

from memhooks_engine.hooks.search.index import SearchIndex
from tests.support.driver import workbench


async def test_find_leads_to_a_backend_key_and_says_when_nothing_matches(project):
    async with workbench(project.path / "api", (80, 24)) as ui:
        await ui.step("F")
        await ui.type("xyzzy")
        await ui.sees("Nothing matches `xyzzy`")
        assert ui.app.screen.box.region.height < 7
        await ui.step("ctrl+u")
        await ui.type("top_k\n")
        await ui.idle()
        await ui.step("e")
        await ui.sees("Edit mem0.top_k in MEMHOOKS.md")


async def test_searching_the_source_moves_the_cursor_and_types_nothing(project):
    before = project.text()
    async with workbench(project.path, (80, 24)) as ui:
        await ui.step("s", "ctrl+f")
        await ui.type("ledger")
        await ui.sees("match 1 of 2")
        await ui.step("enter")
        await ui.sees("match 2 of 2")
        await ui.step("escape")
        await ui.type("old ")
        await ui.step("ctrl+s")
        await ui.confirm()
    assert project.text() == before.replace("the ledger", "the old ledger")


async def test_the_editor_names_lines_and_no_keys(repo):
    repo.write("MEMHOOKS.md", "---\nschema: memhooks/v1\n---\n")
    async with workbench(repo.path, (80, 24)) as ui:
        await ui.step("s")
        await ui.sees("line 2, column 1")
        assert "press" not in ui.text()


@pytest.mark.parametrize("keys", ["slash", "T slash", "H slash", "question_mark slash", "F"])
async def test_every_printable_key_is_text_in_a_filter(project, keys):
    project.run("note", "--query", "Why is the dock closed?")
    typed = string.punctuation.replace("*", "") + "q1 u"  # In a table, `*` marks what matches.
    async with workbench(project.path, (80, 24)) as ui:
        for key in keys.split():
            await ui.step(key)
        await ui.type(typed)
        assert ui.app.focused.value == typed


async def test_an_outdated_index_is_freed(repo, monkeypatch):
    repo.hook(".", "tags: [ledger]\n")
    made, make = weakref.WeakSet(), SearchIndex.__init__
    monkeypatch.setattr(SearchIndex, "__init__", lambda *given: made.add(given[0]) or make(*given))
    async with workbench(repo.path) as ui:
        await ui.step("F")
        await ui.type("ledger")
        await ui.idle()
        await ui.step("escape")
        assert len(made) == 1
        repo.hook(".", "tags: [ledger, tariff]\n")
        await ui.sees("tariff")
        await ui.idle()
        gc.collect()
        assert not made
