from memhooks_engine.agents.budgets import budget_for_agent
from memhooks_engine.core.audit.dismissals import dismiss
from memhooks_engine.core.files.changes import Change, FileChange
from memhooks_engine.hooks.audit.run import audit
from memhooks_engine.live.consequences import consequences
from memhooks_engine.live.pacing import Pace
from tests.support.driver import workbench
from tests.support.repository import cues, hook_text


def problems(repo, change):
    *_, last = consequences(repo.tree(), change, budget_for_agent("claude-code"), Pace())
    return [(problem.diagnostic.code, problem.folder, problem.is_new) for problem in last.problems]


def rewrite(repo, yaml):
    return Change(repo.root, "", (FileChange("MEMHOOKS.md", repo.text(), hook_text(yaml)),))


async def test_a_cue_that_takes_a_far_plan_over_the_budget_shows_what_falls_off(repo, monkeypatch):
    repo.hook(".", cues(f"Why two gateways{'?' * 300}"))
    for number in range(40):
        repo.hook(f"p{number}")
    repo.hook("z", cues("{query: Who calls v1?, priority: 1}"))
    size = budget_for_agent("claude-code").size_in(repo.tree(), "z")
    monkeypatch.setenv("MEMHOOKS_MAX_CHARS", str(size + 10))
    async with workbench(repo.path) as ui:
        await ui.type("aWhat broke?\t0.5\n")
        await ui.sees(
            f"Plan size {size:,} →",
            f"of {size + 10:,} bytes",
            "1 item does not fit the budget: `Why two gateways?",
            "drops cue Why two gateways?",
            "new problem ◆ MX209",
            inside="#effects",
        )


async def test_a_change_of_no_size_names_no_plan(repo):
    repo.hook(".", cues("{query: Who calls v1?, priority: 0.5}"))
    repo.hook("far", cues("Why two gateways?"))
    async with workbench(repo.path) as ui:
        await ui.step("2", "P", "enter")
        await ui.sees("priority 0.5 → 0.9", inside="#effects")
        assert "Plan size" not in ui.text()


async def test_the_audit_follows_the_cap_of_the_session(repo):
    repo.hook(".", cues("Why two gateways?", "Who calls v1?"))
    async with workbench(repo.path) as ui:
        await ui.type("b200\n")
        await ui.sees("MX209", inside="#diagnostics")


def test_a_warning_that_only_moves_neither_comes_nor_goes(repo):
    repo.hook(".", cues("One?", "{query: One?, priority: 1}") + "colour: red\n")
    moved = "scope: all\n" + cues("One?", "{query: One?, priority: 1}")
    assert problems(repo, rewrite(repo, moved)) == [("MH002", ".", False)]


def test_findings_below_come_and_go_but_are_not_mended_by_an_error(repo):
    repo.hook(".", cues("Why two gateways?"))
    repo.hook("a", cues("Why two gateways?", "Who calls v1?", "What is slow?"))
    (come, gone) = problems(repo, rewrite(repo, cues("Who calls v1?")))
    assert come[1:] == ("a", True) and gone == (come[0], "a", False)
    broken = problems(repo, rewrite(repo, cues("{query: Why two gateways?, priority: 7}")))
    assert broken == [("MH004", ".", True)]
    (below,) = audit(repo.tree(), ["a"])
    dismissal = dismiss(repo.root, [finding.key for finding in below.findings])
    assert problems(repo, dismissal) == [gone]
