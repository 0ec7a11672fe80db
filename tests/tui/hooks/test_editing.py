import fcntl

from textual import events

from tests.support.driver import workbench
from tests.support.repository import cues, hook_text


async def test_adding_a_cue_previews_then_writes(project):
    before = project.text("api")
    async with workbench(project.path / "api") as ui:
        await ui.type("aWhat broke in PR #12?\t0.4\tqa, ops\n\n")
        await ui.sees("gains cue What broke in PR #12?", inside="#effects")
        assert project.text("api") == before
        await ui.confirm()
        await ui.sees("0.4 What broke in PR #12?", inside="#plan")
    added = (
        "  - query: 'What broke in PR #12?'\n    priority: 0.4\n    when:\n      roles: [qa, ops]\n"
    )
    assert project.text("api") == before.replace("sales\n", "sales\n" + added)


async def test_adding_creates_the_hook_and_undo_removes_it_after_a_restart(project):
    before = project.snapshot()
    async with workbench(project.path / "web") as ui:
        await ui.type("aWhy no framework?\n")
        await ui.confirm()
    assert project.text("web") == hook_text(cues("Why no framework?"))
    async with workbench(project.path) as ui:
        await ui.press("u")
        await ui.sees("Undo: Add cue", "loses cue")
        await ui.confirm()
        await ui.press("u")
        await ui.sees("there is nothing to undo")
    assert project.snapshot() == before


async def test_escape_writes_nothing_and_keeps_what_was_typed(project):
    before = project.snapshot()
    async with workbench(project.path) as ui:
        await ui.type("aMaybe?\n")
        await ui.sees("y writes")
        await ui.press("escape")
        await ui.sees("Add a cue", "Maybe?")
    assert project.snapshot() == before


async def test_editing_a_bare_cue_keeps_its_quotes_and_comment(project):
    before = project.text("api")
    async with workbench(project.path / "api") as ui:
        await ui.press("2", "j", "e")
        await ui.type("\t7\n")
        await ui.sees("Priority: `7` is not a number from 0 to 1")
        await ui.press("backspace")
        await ui.type("0.5\n")
        await ui.sees("priority none → 0.5")
        await ui.confirm()
    new = "- query: 'Who calls v1?'  # ask sales\n    priority: 0.5\n"
    assert project.text("api") == before.replace("- 'Who calls v1?'  # ask sales\n", new)


async def test_the_forms_reach_entities_settings_and_guidance(project):
    before = project.text()
    async with workbench(project.path) as ui:
        await ui.press("2", "j", "j", "e")
        await ui.type("\tORG\n")
        await ui.confirm()
        await ui.press("G", "e", "end")
        await ui.type(" Twice.")
        await ui.press("ctrl+s")
        await ui.confirm()
        await ui.press("1", "e")
        await ui.type("Books\tprivate\n")
        await ui.confirm()
    assert project.text() == (
        before.replace("[Ledger]\n", "[{name: Ledger, type: ORG}]\nsensitivity: private\n")
        .replace("ledger.", "ledger. Twice.")
        .replace("recall_queries", "scope: Books\nrecall_queries")
    )


async def test_a_form_repairs_a_broken_cue(repo):
    repo.hook(".", cues("query: a\n    priority: 7  # oops"))
    async with workbench(repo.path) as ui:
        await ui.press("2", "j", "e", "tab", "backspace")
        await ui.type("0.7\n")
        await ui.sees("plan works again")
        await ui.confirm()
    assert repo.text() == hook_text(cues("query: a\n    priority: 0.7  # oops"))


async def test_deleting_an_override_shows_the_parents_cue_coming_back(project):
    async with workbench(project.path / "api") as ui:
        await ui.press("2", "d")
        await ui.sees("now inherited from MEMHOOKS.md:4; priority 0.9 → 0.2", inside="#effects")
        await ui.confirm()
    left = "recall_queries:\n  # raised in March\n  - 'Who calls v1?'  # ask sales\n"
    assert project.text("api") == hook_text(left)  # The remark may be about both cues.


async def test_marked_items_of_several_hooks_go_in_one_change(project):
    before = project.snapshot()
    async with workbench(project.path / "api") as ui:
        await ui.press("2", "j", "space", "space", "d")
        await ui.sees("Delete 2 items", "2 files")
        await ui.confirm()
        assert "Audit" not in project.text() and "Who calls" not in project.text("api")
        await ui.press("u")
        await ui.confirm()
    assert project.snapshot() == before


async def test_an_agents_write_during_a_preview_is_kept(project):
    async with workbench(project.path / "api") as ui:
        await ui.type("aMine?\n")
        await ui.sees("y writes")
        project.hook("api", cues("The agent's?"))
        await ui.press("y")
        await ui.sees("prepared again")
        assert project.text("api") == hook_text(cues("The agent's?"))
        await ui.confirm()
    assert project.text("api") == hook_text(cues("The agent's?", "Mine?"))


async def test_a_busy_lock_is_named_and_the_write_can_be_tried_again(project, monkeypatch):
    monkeypatch.setenv("MEMHOOKS_LOCK_TIMEOUT", "1")
    async with workbench(project.path) as ui:
        await ui.type("aPatient?\n")
        await ui.sees("y writes")
        with project.write(".MEMHOOKS.md.lock").open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            await ui.press("y")
            await ui.sees("another program has held .MEMHOOKS.md.lock")
        assert "Patient?" not in project.text()
        await ui.confirm()
    assert "Patient?" in project.text()


async def test_a_read_only_file_is_refused_and_the_form_keeps_its_text(project):
    (project.path / "MEMHOOKS.md").chmod(0o444)
    async with workbench(project.path) as ui:
        await ui.type("aKept?\n")
        await ui.sees("y writes")
        await ui.press("y")
        await ui.sees("MEMHOOKS.md is read-only")
        await ui.press("escape")
        await ui.sees("Add a cue", "Kept?")


async def test_source_diagnostics_follow_the_typing_and_odd_bytes_survive(repo):
    original = "\ufeff---\r\nschema: memhooks/v2\n---\r\nform\x0cfeed \x1b[31m\u2028\r\n"
    repo.write("MEMHOOKS.md", original)
    async with workbench(repo.path) as ui:
        await ui.press("s", "down", "end")
        await ui.type("\ntags: x")
        await ui.sees("`tags` must be a list")
        await ui.press("ctrl+s")
        await ui.sees("MH000 at MEMHOOKS.md:3")
        await ui.press("backspace")
        await ui.type("[x]")
        await ui.press("ctrl+s")
        await ui.confirm()
    assert repo.text() == original.replace("v2\n", "v2\ntags: [x]\r\n")


async def test_source_edits_merge_with_an_agents_or_show_both(project):
    async with workbench(project.path / "api") as ui:
        await ui.press("s", "down", "end")
        await ui.type("\nscope: mine")
        project.write("api/MEMHOOKS.md", project.text("api").replace("0.9", "0.8"))
        await ui.until(lambda: "0.8" in ui.app.session.tree.hook("api").text)
        await ui.press("ctrl+s")
        await ui.confirm()
        assert "scope: mine" in project.text("api") and "0.8" in project.text("api")
        await ui.press("s", "down", "down", "end", "!")
        project.write("api/MEMHOOKS.md", project.text("api").replace("mine", "theirs"))
        await ui.until(lambda: "theirs" in ui.app.session.tree.hook("api").text)
        await ui.press("ctrl+s")
        await ui.sees("<<<<<<< yours", "scope: mine!", "scope: theirs")


async def test_a_repository_without_hooks_is_offered_the_first(repo):
    async with workbench(repo.path) as ui:
        await ui.sees("Press Enter to create the first hook")
        await ui.press("enter")
        await ui.confirm()
        await ui.sees("1 hook", "No problems")
    assert repo.text().startswith(hook_text())


async def test_read_only_never_writes(demo):
    before = demo.snapshot()
    async with workbench(demo.path, read_only=True) as ui:
        assert "a Add" not in ui.text()
        await ui.press("a")
        await ui.sees("this session is read-only")
        await ui.step("p", "y", "enter", "y")
        await ui.sees("you can look, but not decide")
    assert demo.snapshot() == before


async def test_prune_and_migrate_are_undone_to_the_byte(demo):
    before = demo.snapshot()
    async with workbench(demo.path) as ui:
        await ui.press("p")
        await ui.sees("Automatic cue lists a missing file")
        await ui.step("y", "enter", "y", "escape")
        assert "sms_codes" not in demo.text("backend/auth")
        await ui.press("m")
        await ui.sees("kiosk/printer")
        await ui.press("enter")
        await ui.confirm()
        await ui.stops_seeing("MH001")
        assert "memory_types: [world, experience]" in demo.text("kiosk/printer")
        for _ in range(2):
            await ui.press("u")
            await ui.confirm()
    assert demo.snapshot() == before


async def test_a_pasted_cue_keeps_all_its_lines_and_a_repeat_is_refused(project):
    async with workbench(project.path) as ui:
        await ui.press("a")
        ui.app.post_message(events.Paste("Why two\nsteps?"))
        await ui.press("enter")
        await ui.sees("this cue is on line 4 already")


async def test_escape_ends_a_wait_for_a_lock(project):
    async with workbench(project.path) as ui:
        await ui.type("aImpatient?\n")
        await ui.sees("y writes")
        with project.write(".MEMHOOKS.md.lock").open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            await ui.press("y", "escape")
            await ui.sees("another program holds .MEMHOOKS.md.lock; nothing was written")
    assert "Impatient" not in project.text()


async def test_typed_source_is_given_up_only_when_asked_twice(project):
    async with workbench(project.path) as ui:
        await ui.press("s", "x", "ctrl+q")
        await ui.sees("Ctrl+Q again discards")
        await ui.press("x", "escape")
        await ui.sees("Esc again discards")
        await ui.press("escape")
        await ui.sees("Plan (root)")


async def test_an_undo_that_can_restore_nothing_says_so(project):
    async with workbench(project.path) as ui:
        await ui.type("aMine?\n")
        await ui.confirm()
        project.run("note", "--query", "Mine?", "--priority", "0.7")
        await ui.press("u")
        await ui.sees("cannot be undone now")


async def test_closing_a_form_asks_before_it_discards_typed_text(project):
    before = project.snapshot()
    async with workbench(project.path) as ui:
        await ui.type("aHalf a thought")
        await ui.press("escape")
        await ui.sees("Esc again discards")
        await ui.sees("Half a thought")
        await ui.press("escape")
        assert ui.screens_open == 1
    assert project.snapshot() == before
