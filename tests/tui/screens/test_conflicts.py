from memhooks_engine.hooks.merging.resolving import unmerged_hooks
from tests.hooks.merging.test_with_git import OLD, A, B, conflict, diverge
from tests.support.driver import workbench
from tests.support.repository import cues, hook_text


async def test_each_open_item_takes_one_key(repo):
    ours, theirs = "scope: a\n" + cues(OLD + "1", A), "scope: b\n" + cues(OLD + "2", B)
    diverge(repo, cues(OLD), ours, theirs)
    conflict(repo, "rebase", "topic")
    async with workbench(repo.path) as ui:
        await ui.press("f")
        await ui.sees(
            "scope: added in two ways", "Theirs your commit", "of main", "Ours topic", "1 of 2"
        )
        await ui.press("t", "left", "o")
        await ui.sees("priority: changed in two ways", "0.51", "0.52")
        await ui.press("t")
        await ui.confirm()
    assert repo.text() == hook_text("scope: b\n" + cues(OLD + "1", B, A))
    assert "UU" in repo.git("status", "--short")


async def test_a_form_asks_about_a_field_that_a_rival_changed(repo):
    repo.hook(".", cues(OLD))
    async with workbench(repo.path) as ui:
        await ui.press("2", "e")
        await ui.type("\t")
        await ui.press("end", "1", "enter")
        await ui.sees("y writes")
        repo.hook(".", cues(OLD + "2\n    tags: [new]"))
        await ui.press("y")
        await ui.sees("priority: changed in two ways", "0.51", "0.52")
        await ui.press("o")
        await ui.confirm()
    assert repo.text() == hook_text(cues(OLD + "1\n    tags: [new]"))


async def test_leaving_the_question_keeps_what_was_typed_and_it_can_be_answered_anew(repo):
    repo.hook(".", "scope: old\n")
    async with workbench(repo.path) as ui:
        await ui.press("e", "end", "1", "enter")
        await ui.sees("y writes")
        repo.hook(".", "scope: rival\n")
        await ui.press("y")
        await ui.sees("scope: changed in two ways")
        await ui.press("escape")
        await ui.sees("old1", "another program also changed scope")
        await ui.press("enter")
        await ui.sees("what you typed")
        await ui.press("b")
        await ui.sees("y writes")
        await ui.press("escape", "enter")
        await ui.sees("what you typed")
        await ui.press("o")
        await ui.confirm()
    assert repo.text() == hook_text("scope: old1\n")


async def test_both_can_be_kept_and_a_result_can_be_typed(repo):
    ours = cues("Why retry uploads?", "query: Z?\n    priority: 0.2")
    theirs = cues("Why retry twice?", "query: Z?\n    priority: 0.3")
    diverge(repo, cues("Why retry?", "query: Z?\n    priority: 0.1"), ours, theirs)
    conflict(repo)
    async with workbench(repo.path) as ui:
        await ui.press("f")
        await ui.sees("main, this branch", "topic, being merged", "Keep both")
        await ui.press("a")
        await ui.sees("priority: changed in two ways")
        await ui.press("e")
        await ui.sees("Use this")
        await ui.press("7", "ctrl+s")
        await ui.sees("MH004")
        await ui.press("backspace", "end", "5", "ctrl+s")
        await ui.confirm()
    both = cues("Why retry uploads?", "Why retry twice?", "query: Z?\n    priority: 0.25")
    assert repo.text() == hook_text(both)


async def test_a_settled_hook_is_to_be_staged_next(repo, monkeypatch):
    monkeypatch.chdir(repo.path)
    diverge(repo, cues(OLD), cues(OLD + "1"), cues(OLD + "2"))
    conflict(repo)
    async with workbench(repo.path) as ui:
        await ui.step("f", "o")
        await ui.confirm()
        await ui.sees("git add -- MEMHOOKS.md", inside="NextStepBar")
        repo.git("add", "MEMHOOKS.md")
        await ui.stops_seeing("git add", inside="NextStepBar")


async def test_a_hook_that_was_settled_badly_is_to_be_mended_before_it_is_staged(repo):
    diverge(repo, cues(OLD), cues(OLD + "1"), cues(OLD + "2"))
    conflict(repo)
    lines = repo.text().splitlines(keepends=True)
    repo.write("MEMHOOKS.md", "".join(line for line in lines if line[0] not in "<>"))
    async with workbench(repo.path) as ui:
        await ui.idle()
        await ui.sees("fix 1 error", inside="NextStepBar")


def test_a_hook_that_one_side_deleted_is_never_said_to_be_merged(repo):
    diverge(repo, cues(OLD), cues(OLD, A), None)
    conflict(repo)
    assert "UD" in repo.git("status", "--short") and unmerged_hooks(repo.root) == []
