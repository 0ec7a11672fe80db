import json

import memhooks_engine
from tests.support.driver import workbench


def cut_backend(demo):
    demo.write(
        "backend/MEMHOOKS.md", demo.text("backend").replace("scope:", "inherits: false\nscope:")
    )


async def test_the_cause_of_a_lost_cue_is_two_keys_away_and_stays_live(demo):
    cut_backend(demo)
    async with workbench(demo.path) as ui:
        await ui.press("D", "enter", "escape")
        await ui.sees(
            "Plan backend",
            "loses cue",
            "cut by backend/MEMHOOKS.md:3",
            "+ inherits: false",
            inside="#plan",
        )
        await ui.sees("Δ backend", "~ auth", inside="#hooks")
        await ui.press("w")
        await ui.sees("Before set MEMHOOKS.md:6", "cut backend/MEMHOOKS.md:3", inside="#box")
        await ui.press("escape")
        (demo.path / "web/MEMHOOKS.md").unlink()
        await ui.sees("Δ web", inside="#hooks")
        await ui.press("n")
        await ui.sees("Plan web", "web/MEMHOOKS.md, deleted")
        await ui.press("N")
        await ui.sees("Plan backend")


async def test_two_revisions_are_shown_but_cannot_be_edited(demo):
    cut_backend(demo)
    demo.commit()
    demo.git("checkout", "-q", "HEAD~")
    async with workbench(demo.path, revisions="HEAD...main") as ui:
        await ui.sees("1 file changes what agents get in 5 folders")
        await ui.press("escape")
        await ui.sees("5 folders change", "cut by", "read-only")
        await ui.press("a")
        await ui.sees("the panes show a revision")
        await ui.press("D", "enter")
        await ui.stops_seeing("read-only")


async def test_the_budget_view_is_what_context_sends_and_its_cap_marks_what_falls_off(demo):
    async with workbench(demo.path / "backend") as ui:
        event = json.dumps({"hook_event_name": "SessionStart", "cwd": str(demo.path / "backend")})
        reply = json.loads(demo.run("context", stdin=event).stdout)
        sent = reply["hookSpecificOutput"]["additionalContext"]
        await ui.sees(f"{len(sent.encode()):,} of 10,000 bytes")
        await ui.press("b", "ctrl+y")
        assert ui.app.clipboard == sent
        await ui.press("shift+tab")
        await ui.sees(f"{len(memhooks_engine.context(demo.path / 'backend')):,} characters sent")
        await ui.type("2500")
        await ui.sees('"budget_omissions"')
        await ui.press("ctrl+y", "escape")
        assert ui.app.clipboard == memhooks_engine.context(demo.path / "backend", max_chars=2500)
        await ui.sees(
            "cues left out", "of 2,500", "✘ - Which queries have caused", "↑ 1.0", inside="#plan"
        )


async def test_why_shows_history_and_reach(demo):
    async with workbench(demo.path) as ui:
        await ui.press("2", "j", "j", "j", "w")
        await ui.sees(
            "set MEMHOOKS.md:13",
            "overridden backend/auth/MEMHOOKS.md:9 priority 0.2 → 0.9",
            "cut vendor",
            inside="#box",
        )
        await ui.press("escape", "1", "j", "j", "2", "G", "k", "k", "w")
        await ui.sees(
            "set MEMHOOKS.md:32 mem0.top_k: 8 replaced backend/MEMHOOKS.md:19", inside="#box"
        )


async def test_find_jumps_to_a_cue_and_makes_any_file_the_target(demo):
    async with workbench(demo.path) as ui:
        await ui.press("F")
        await ui.type("refnuds tick\n")
        await ui.sees("Plan backend/payments")
        assert ui.app.screen.plan.target().ref.text == "Why are refunds rounded per ticket?"
        await ui.press("F")
        await ui.type("kout.ts\n")
        await ui.sees("Plan web/checkout.ts")
        await ui.press("c", "enter")
        await ui.sees("Copied as JSON")
        assert json.loads(ui.app.clipboard) == memhooks_engine.explain(
            demo.path / "web/checkout.ts"
        )
        await ui.press("escape", "c", "m", "enter")
        await ui.sees("Copied as Markdown")
        assert "- **0.8** `Which accessibility findings are still open?`" in ui.app.clipboard


async def test_a_comparison_explains_its_marks_and_escape_ends_it(demo):
    cut_backend(demo)
    async with workbench(demo.path, (80, 24)) as ui:
        await ui.step("D", "enter", "escape", "1")
        await ui.sees("compared with main", "Δ changed", "Esc to stop comparing")
        await ui.step("escape")
        await ui.stops_seeing("compared with")
