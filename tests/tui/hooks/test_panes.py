import os
import shutil

from tests.support.driver import workbench
from tests.support.repository import cues


async def test_opens_on_the_root_with_three_panes(project):
    async with workbench(project.path) as ui:
        await ui.sees("Hooks", "Plan (root) roles: all", "Diagnostics", "No problems")
        await ui.sees("● 0.2 Why two steps? (root):4", "Ledger", "mem0.top_k: 3", inside="#plan")
        await ui.sees("Mind the ledger.", inside="#plan")


async def test_a_plan_tells_local_from_inherited_and_says_why_cues_are_omitted(project):
    async with workbench(project.path) as ui:
        await ui.press("j")
        await ui.sees("● 0.9 Why two steps? here:5", "↑ - Audit? (root):6", inside="#plan")
        await ui.sees(
            "Not used here 1 cue ↑ 0.2 Why two steps? (root):4",
            "overridden by here:5",
            inside="#plan",
        )


async def test_roles_filter_the_plan(demo):
    async with workbench(demo.path) as ui:
        await ui.press("r", "space", "enter")
        await ui.sees("roles: oncall", "only for release, reviewer")


async def test_the_tree_marks_errors_cuts_and_legacy_hooks(demo):
    async with workbench(demo.path) as ui:
        await ui.sees("api ✖2 – –", "kiosk old ✖1", "vendor ✂", inside="#hooks")


async def test_filtering_takes_letters_that_are_also_keys(demo):
    async with workbench(demo.path) as ui:
        await ui.press("slash")
        await ui.type("pay")
        await ui.sees("Plan backend/payments", "1 match")
        assert "vendor" not in ui.text("#hooks")
        await ui.press("escape")
        await ui.sees("vendor", inside="#hooks")
        await ui.sees("Plan backend/payments")


async def test_a_path_selects_a_folder_that_has_no_hook(project):
    async with workbench(project.path / "web") as ui:
        await ui.sees("Plan web", "↑ 0.2 Why two steps? (root):4")
        await ui.sees("web", inside="#hooks")


async def test_an_error_is_placed_and_readable_cues_stay_listed(project):
    project.hook("api", cues("Still readable?", "query: b\n    priority: 7"))
    project.hook("web", cues("Above the fault?", "what: is: this"))
    async with workbench(project.path) as ui:
        await ui.press("j")
        await ui.sees("No plan", "MH004", "api:6", "Still readable?", inside="#plan")
        await ui.press("j")
        await ui.sees("MH000", "web:5", "Above the fault?", inside="#plan")


async def test_diagnostics_cover_the_repository_or_the_chain_and_enter_opens_the_place(demo):
    async with workbench(demo.path) as ui:
        await ui.sees("MH004 api:6:5", inside="#diagnostics")
        await ui.press("3", "enter")
        await ui.sees("api/MEMHOOKS.md", "Next problem")
        assert ui.app.screen.editor.cursor_location == (5, 4)
        await ui.press("escape", "A")
        await ui.sees("Plan api", "MH004")
        await ui.stops_seeing("MH001", inside="#diagnostics")


async def test_outside_changes_show_without_a_key_and_keep_the_selection(project):
    async with workbench(project.path) as ui:
        await ui.press("j", "2", "j")
        project.hook(
            "api", cues("First now?", "query: Why two steps?\n    oops: 1", "Who calls v1?")
        )
        await ui.sees("MH005 api:6:5", "First now?")
        assert ui.app.screen.plan.target().ref.text == "Who calls v1?"
        project.hook("aaa/new", cues("Fresh?"))
        await ui.sees("aaa/new", "Plan api")
        project.hook("aaa/new", "typo: 1\n")
        await ui.sees("MH002 aaa/new:3:1")
        shutil.rmtree(project.path / "aaa")
        await ui.stops_seeing("aaa/new")
        (project.path / "api/MEMHOOKS.md").unlink()
        await ui.sees("Plan api", "↑ 0.2 Why two steps?", "1 hook")


async def test_a_new_ignore_rule_hides_a_folder(project):
    async with workbench(project.path) as ui:
        project.write(".gitignore", "api/\n")
        await ui.stops_seeing("api", inside="#hooks")


async def test_bad_files_become_diagnostics(project):
    project.write("latin/MEMHOOKS.md", b"---\nschema: memhooks/v2\nscope: caf\xe9\n---\n")
    (project.path / "web/MEMHOOKS.md").symlink_to("../MEMHOOKS.md")
    (project.path / "pipe").mkdir()
    os.mkfifo(project.path / "pipe/MEMHOOKS.md")
    async with workbench(project.path) as ui:
        await ui.sees("not UTF-8", "a symbolic link", "a special file", inside="#diagnostics")
        await ui.sees("Why two steps?", inside="#plan")


async def test_brackets_stay_text_on_every_screen(repo):
    repo.hook("[/x]", cues("'[/bold] list[Foo] :smile:'") + "'[red]': 1\n")
    async with workbench(repo.path / "[/x]") as ui:
        await ui.sees("Plan [/x]", "[/bold] list[Foo] :smile:", "`[red]`")
        await ui.press("2", "e")
        await ui.sees("Edit cue in [/x]/MEMHOOKS.md")
        await ui.press("escape", "d")
        await ui.sees("Delete cue `[/bold] list[Foo] :smile:`")
        await ui.press("y")
        await ui.sees("Written", "list[Foo]")


async def test_a_small_terminal_folds_the_panes_into_tabs(project):
    async with workbench(project.path, size=(80, 24)) as ui:
        await ui.sees("[1 Hooks] 2 Plan 3 Diagnostics", "q Quit")
        assert "Why two steps?" not in ui.text()
        await ui.press("tab")
        await ui.sees("[2 Plan]", "Why two steps?")
        await ui.pilot.click("TabBar", offset=(25, 0))
        await ui.sees("No problems")


async def test_the_mouse_selects(project):
    async with workbench(project.path) as ui:
        await ui.pilot.click("HookTree", offset=(10, 1))
        await ui.sees("Plan api")


async def test_help_and_the_palette_list_the_actions(project):
    async with workbench(project.path) as ui:
        await ui.press("question_mark")
        await ui.sees("Keys in Hooks", "? All keys")
        await ui.press("question_mark")
        await ui.sees("a Add a cue to the selected folder", "/ Filter the tree", "q Quit")
        await ui.press("slash", *"quit")
        await ui.stops_seeing("Add a cue")
        await ui.sees("q Quit")
        await ui.type("s")
        await ui.sees("Nothing matches `quits`")
        await ui.press("escape", "slash", "M")
        await ui.stops_seeing("Migrate the hooks")
        await ui.sees("M Move the marked")
        await ui.press("enter", "q", "ctrl+p")
        await ui.type("roles")
        await ui.sees("Pick the active roles")
        await ui.press("enter")
        await ui.sees("Active roles")
