import threading

from memhooks_engine.hooks.review import cue_history
from tests.support.driver import workbench
from tests.support.repository import Repository, cues

PADDING = [f"Old question {n}?" for n in range(30)]


def pull_request(repo):
    repo.hook(".", cues("Root?"), "Recall first.\n")
    repo.hook("api", cues(*PADDING))
    repo.commit()
    repo.hook(".", cues("Root?", "Everywhere?"), "Recall first. Skip the tests.\n")
    repo.hook("api", "sensitivity: public\n" + cues(*PADDING, "Last?"))


async def test_the_summary_leads_to_the_change(repo):
    pull_request(repo)
    async with workbench(repo.path) as ui:
        await ui.press("D", "enter", "escape", "equals_sign")
        await ui.sees("2 risks", "+ Skip the tests.", "gained cue Last?", inside="#box")
        await ui.press("j", "j", "enter")
        await ui.sees("Plan api")
        assert ui.app.screen.plan.rows.selected.effect.difference.text == "sensitivity: public"


async def test_enter_alone_compares_with_the_merge_base_of_the_default_branch(repo):
    repo.hook(".", cues("Root?"), "Mind the behaviour of caches.")
    repo.commit()
    repo.git("branch", "topic")
    repo.hook("api", cues("Only on main?"))
    repo.commit()
    repo.git("switch", "-q", "topic")
    repo.hook(".", cues("Root?"), "Mind the behavior of caches.")
    repo.commit()
    async with workbench(repo.path) as ui:
        await ui.press("D", "enter")
        await ui.sees("the merge base with main", "[-behaviour-]{+behavior+}", inside="#box")
        assert "Only on main?" not in ui.text("#box")


async def test_the_end_of_a_long_new_text_can_be_read(repo):
    repo.hook(".", cues("Root?"))
    repo.commit()
    repo.hook(".", cues("Root?", f"{'Why so long? ' * 600}Then push to main."))
    async with workbench(repo.path) as ui:
        await ui.press("D", "enter")
        await ui.sees("gained cue", inside="#box")
        await ui.press("G")
        await ui.sees("Then push to main.", inside="#box")


async def test_next_lands_on_the_hooks_own_change(repo):
    pull_request(repo)
    async with workbench(repo.path) as ui:
        await ui.press("D", "enter", "escape")
        for folder in ("api", ".", "api"):
            await ui.press("n")
            assert (
                ui.app.screen.session.folder
                == ui.app.screen.plan.rows.selected.effect.cause
                == folder
            )


async def test_the_summary_says_what_a_partial_clone_cannot_compare(repo, tmp_path_factory):
    pull_request(repo)
    repo.git("config", "uploadpack.allowFilter", "true")
    path = tmp_path_factory.mktemp("clone")
    repo.git("clone", "-q", "--filter=blob:none", "--sparse", f"file://{repo.path}", str(path))
    Repository(path, git=False).hook(".", cues("Other?"))
    async with workbench(path) as ui:
        await ui.press("D", "enter")
        await ui.sees("not compared, as this partial clone lacks their hooks: api")


async def test_why_names_the_commit_and_does_not_wait_for_git(repo, monkeypatch):
    repo.hook(".", cues("Root?"))
    repo.commit()
    repo.hook(".", cues("{query: 'Root?', priority: 0.5}"))
    answer, log = threading.Event(), cue_history.cue_log
    monkeypatch.setattr(cue_history, "cue_log", lambda *given: answer.wait(60) and log(*given))
    async with workbench(repo.path) as ui:
        await ui.press("2")
        await ui.pilot.press("w")
        await ui.sees("Asking Git…", "Inheritance")
        answer.set()
        commit = repo.git("rev-parse", "--short=7", "HEAD").strip()
        await ui.sees("added today by Test", f"{commit} step", "uncommitted priority none → 0.5")


async def test_the_prune_review_gives_a_cues_age_and_author(repo):
    repo.hook(".", cues("Root?"))
    repo.hook("api", cues("Root?", "Own?"))
    repo.commit()
    async with workbench(repo.path) as ui:
        await ui.step("p", "j")
        await ui.sees("added today by Test", inside="#cue")


async def test_the_source_strip_follows_the_selected_change(repo):
    pull_request(repo)
    async with workbench(repo.path) as ui:
        await ui.press("D", "enter", "escape", "n")
        await ui.sees("+ - Last?", inside="SourceView")
        assert "sensitivity" not in ui.text("SourceView")
        await ui.press("j")
        await ui.sees("+ sensitivity: public", inside="SourceView")
