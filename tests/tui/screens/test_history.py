"""The history screen, and redo."""

from tests.support.driver import workbench
from tests.support.repository import Repository


async def test_an_agents_older_change_is_found_undone_and_redone(project):
    for text in ("Why the cache?", "Who owns DNS?"):
        project.run("note", "--query", text, cwd="api")
    async with workbench(project.path, (80, 24)) as ui:
        await ui.step("H", "slash")
        await ui.type("cache\n")
        await ui.sees("1 change", "command", "gains cue Why the cache?", "u undoes it")
        await ui.step("u", "y")
        await ui.sees("undone", "U redoes it")
        assert "cache" not in project.text("api") and "DNS" in project.text("api")
        await ui.step("escape", "escape", "U")
        await ui.sees("Redo: Note")
        await ui.confirm()
    assert "cache" in project.text("api") and "DNS" in project.text("api")


async def test_a_change_that_no_longer_applies_says_why(project):
    project.run("note", "--query", "Why the cache?", cwd="api")
    (project.path / "api/MEMHOOKS.md").write_text(edited := "broken")
    async with workbench(project.path) as ui:
        await ui.step("H")
        await ui.sees("cannot undo it: api/MEMHOOKS.md has been changed since", "gains cue")
        await ui.step("u")
        await ui.sees("cannot be undone now")
    assert project.text("api") == edited


async def test_a_store_has_its_own_history(demo):
    store = Repository(demo.path.parent / "memories", git=False)
    before = store.snapshot()
    async with workbench(demo.path, memories=str(store.path)) as ui:
        await ui.step("4", "j", "j", "e", "x", "enter", "y", "H")
        await ui.sees("1 change", "person", "title:")
        assert store.snapshot() != before
        await ui.step("u", "y")
    assert store.snapshot() == before
