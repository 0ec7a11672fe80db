import threading

from memhooks_engine.hooks.review.cue_history import CueHistory
from tests.support.driver import workbench
from tests.support.repository import cues, hook_text


async def test_the_demo_is_clean_in_under_twenty_keys(demo):
    steps = ["m enter", "3 f", "f", "p a enter", "f"]
    assert sum(len(step.split()) + 1 for step in steps) < 20
    async with workbench(demo.path) as ui:
        for step in steps:
            await ui.press(*step.split())
            await ui.confirm()
        await ui.sees("2 findings", "MX212", "MX214")  # hints, which only a person can settle
    assert demo.run("audit").returncode == 0


async def test_the_review_shows_reason_reach_saving_and_a_running_total(demo):
    async with workbench(demo.path) as ui:
        await ui.press("p")
        await ui.sees("10 of 19 findings ticked · saves 591 characters")
        await ui.sees(
            "MX102", "Reaches 1 folder: backend/timetable", "import_csv.py", inside="#reasons"
        )
        await ui.press("space")
        await ui.sees("9 of 19 findings ticked · saves 320 characters")
        await ui.press("b")
        await ui.sees("[ ] backend/timetable 1 -271", inside="#choices")


async def test_the_reason_does_not_wait_for_a_slow_git(demo, monkeypatch):
    answered, story_of = threading.Event(), CueHistory.of

    def slowly(*arguments):
        answered.wait(30)
        return story_of(*arguments)

    async with workbench(demo.path) as ui:
        monkeypatch.setattr(CueHistory, "of", slowly)
        await ui.press("p")
        await ui.sees("Reaches", inside="#reasons")
        assert "added today" not in ui.text("#reasons")
        answered.set()
        await ui.sees("Reaches", "added today", inside="#reasons")


async def test_a_dismissed_finding_is_recorded_and_leaves_the_review(repo):
    repo.hook(".", cues("q", "q"))
    async with workbench(repo.path) as ui:
        await ui.press("p", "x")
        await ui.sees("y writes", ".memhooks-dismissed")
        await ui.press("y")
        await ui.sees("Nothing to prune")
    assert '["MX104",".","cue q"]' in (repo.path / ".memhooks-dismissed").read_text()


async def test_findings_follow_the_files(repo):
    repo.hook(".", "resources: [{name: a/notes.md, kind: file}]\n")
    notes = repo.write("a/notes.md")
    async with workbench(repo.path) as ui:
        await ui.sees("No problems", "%")
        notes.unlink()
        await ui.sees("MX205", inside="#diagnostics")
        await ui.press("3", "f")
        await ui.confirm()
        await ui.sees("No problems")
    assert repo.text() == hook_text()


async def test_the_costliest_hook_is_one_key_away(demo):
    async with workbench(demo.path) as ui:
        await ui.sees("19 findings")
        await ui.press("o")
        await ui.sees("by budget", "Plan backend/auth")


async def test_moving_and_merging_keep_fields_and_comments(project):
    async with workbench(project.path / "api") as ui:
        await ui.press("2", "j", "C")
        await ui.type("web\n")
        await ui.confirm()
        assert project.text("web") == hook_text(cues("'Who calls v1?'  # ask sales"))
        await ui.press("g", "space", "space", "J")
        await ui.confirm()
    merged = "  # raised in March\n  # ask sales\n  - query: Why two steps?\n    priority: 0.9\n"
    assert project.text("api") == hook_text("recall_queries:\n" + merged)
