from tests.support.driver import workbench


async def go_to(ui, start):
    decisions = ui.app.screen.query_one("#decisions")
    rows = map(decisions.draw, decisions.items)
    decisions.go_to(next(n for n, row in enumerate(rows) if f"'{start}" in repr(row)))


async def test_decisions_anchors_and_hand_edits_reach_the_files(demo):
    async with workbench(demo.path) as ui:
        await ui.press("m")
        await ui.sees("2 of 2 old hooks ticked", "every agent is asked the same as before")
        await ui.sees("bank: tidewater-kiosk", inside="#old")
        await ui.press("tab")
        await go_to(ui, "Memory store")
        await ui.press("space")
        await ui.type("honcho\n")
        await ui.sees("honcho:", inside="#new")
        await ui.press("h", "j")
        await ui.sees("os.path", inside="#decisions")
        await ui.press("tab")
        await go_to(ui, "os.path")
        await ui.press("space")
        await ui.sees("[x] os.path")
        await ui.press("e", "down", "end")
        await ui.type("\nscope: Tickets")
        await ui.press("ctrl+s")
        await ui.sees("edited", "scope: Tickets")
        await ui.press("enter")
        await ui.confirm()
    text = demo.text("kiosk/printer")
    assert all(part in text for part in ("honcho:", "name: os.path", "scope: Tickets"))
    assert "hindsight" not in text + demo.text("kiosk")


async def test_a_decision_can_hold_for_one_hook_only(demo):
    async with workbench(demo.path) as ui:
        await ui.press("m")
        await ui.sees("become resources")
        await ui.press("tab")
        await go_to(ui, "Knowledge")
        await ui.press("o")
        await ui.sees("stay, as settings of the store this hook")
        await ui.press("escape")
        await ui.sees("Esc again discards")


async def test_a_small_terminal_shows_what_is_lost_and_only_the_decisions_that_apply(repo):
    repo.write(
        "MEMHOOKS.md",
        "---\nschema: memhooks/v1\nconnection_types: [causal]\nrecall_queries: [A?, B?]\n---\n",
    )
    async with workbench(repo.path, (80, 24)) as ui:
        await ui.step("m")
        await ui.sees("it skips 2 cues", "Connection types", inside="#decisions")
        assert not any(
            label in ui.text() for label in ("Knowledge", "Same-text", "File references")
        )
    assert "that plugin skips `A?`, `B?`" in repo.run("migrate").stdout
    assert "skip" not in repo.run("migrate", "--connection-types", "drop").stdout


async def test_a_session_stops_at_a_subtree_and_resumes_to_the_same_end(demo):
    demo.run("migrate", "--apply")
    at_once = demo.snapshot()
    demo.run("undo")
    async with workbench(demo.path) as ui:
        await ui.press("m", "j", "space")
        await ui.sees("1 of 2 old hooks ticked")
        await ui.press("enter")
        await ui.confirm()
        assert "memhooks/v1" in demo.text("kiosk/printer")
        await ui.press("m", "enter")
        await ui.confirm()
    assert demo.snapshot() == at_once


async def test_a_damaged_hook_opens_in_the_editor_at_its_fault(repo):
    repo.hook(".", body="<!-- memhooks:notes:start -->\n- Why?\n")
    async with workbench(repo.path) as ui:
        await ui.press("m")
        await ui.sees("marker has no end", "0 of 1 old hook ticked · 1 to repair first")
        await ui.press("enter")
        await ui.sees("Next problem")
        await ui.press("down", "down")
        await ui.type("<!-- memhooks:notes:end -->")
        await ui.press("ctrl+s")
        await ui.sees("y writes")
        await ui.press("y")
        await ui.sees("every agent is asked the same")
        await ui.press("enter")
        await ui.confirm()
    assert "  - Why?" in repo.text()


def test_the_demos_old_hooks_leave_no_boilerplate(demo):
    demo.run("migrate", "--apply")
    assert demo.text("kiosk/printer").rstrip().endswith("---")
