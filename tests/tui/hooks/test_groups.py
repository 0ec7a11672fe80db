"""Cues that ask the same or the opposite, their neighbours, and getting the model."""

import os
import subprocess
import sys
import threading

import pytest

from memhooks_engine.similarity import model as sentence_model
from tests.support.driver import workbench
from tests.support.model import model_folder
from tests.support.repository import cues, hook_text

ASKED = "Why are refunds rounded per ticket?"
REWORDED = "Why do we round refunds for each ticket?"
AGAIN = "What is the reason for rounding refunds on each ticket?"


@pytest.fixture
def reworded(repo):
    repo.hook(".", "scope: ferries\n")
    repo.hook("a", "scope: a\n" + cues(f"query: {ASKED}\n    priority: 0.9"))
    repo.hook("b", "scope: b\n" + cues(f"query: {REWORDED}\n    tags: [money]"))
    repo.hook("c", "scope: c\n" + cues(AGAIN))
    return repo


async def test_three_paraphrases_merge_in_five_keys(model, reworded):
    async with workbench(reworded.path, (80, 24)) as ui:
        await ui.step("p")
        await ui.sees("0 of 1 finding ticked")
        await ui.step("o")
        await ui.sees("priority 0.9", "tags: money", "1 plan", "Loses b, c")
        await ui.step("m", "enter")
        await ui.sees("Newly asked the question: the root")
        await ui.step("y")
        await ui.sees("Nothing to prune")
    assert all(part in reworded.text() for part in (ASKED, "priority: 0.9", "money"))
    assert not any("refunds" in reworded.text(folder) for folder in "abc")


async def test_a_ticked_group_stays_low_and_names_who_loses_it(model, reworded):
    async with workbench(reworded.path, (80, 24)) as ui:
        await ui.step("p", "down", "space")
        await ui.sees("A tick takes the question from b, c.")
        await ui.step("enter")
        await ui.sees("No longer asked a merged question: b, c")
        await ui.step("y")
        await ui.sees("T All cues")
    assert "money" in reworded.text("a") and "refunds" not in reworded.text()


async def test_a_number_picks_the_survivor_and_a_dropped_cue_is_remembered(model, reworded):
    async with workbench(reworded.path) as ui:
        await ui.step("p", "o", "d", "3", "enter")
        await ui.sees("No longer asked the question: b")
        await ui.step("y")
        await ui.sees("Nothing to prune")
    assert ASKED in reworded.text("a") and "refunds" not in reworded.text("b")
    assert AGAIN in reworded.text("c") and "money" in reworded.text("c")
    assert reworded.run("audit", "--strict").returncode == 0


async def test_a_group_wider_than_the_terminal_slides_and_can_be_kept_whole(repo):
    for name in "abcde":
        repo.hook(f"{name}/inner", cues(ASKED))
    async with workbench(repo.path, (80, 24)) as ui:
        await ui.step("p", "o", "left")
        await ui.sees("e/inner", "5 of 5")
        await ui.step("x", "y")
        await ui.sees("Nothing to prune")
    assert all(ASKED in repo.text(f"{name}/inner") for name in "abcde")


async def test_opposites_are_shown_together_and_never_merged(repo):
    repo.hook(".", cues("Why do we retry refunds?", "Why don't we retry refunds?"))
    async with workbench(repo.path) as ui:
        await ui.step("3", "f", "enter", "m")
        await ui.sees("Why do we retry refunds?", "Why don't we retry refunds?", inside="Cards")
        await ui.step("d", "y")
    assert repo.text().count("retry refunds") == 1


async def test_neighbours_are_listed_for_a_cue_and_while_one_is_typed(model, reworded):
    async with workbench(reworded.path / "a") as ui:
        await ui.step("2", "tilde")
        await ui.sees(REWORDED, AGAIN, inside="Results")
        assert ASKED not in ui.text("Results")
        await ui.step("enter")
        assert ui.app.session.folder in ("b", "c")
        await ui.step("a")
        await ui.type("How is money paid back rounded?")
        await ui.sees(ASKED, inside="#neighbours")


async def test_neighbours_are_listed_from_the_table(model, reworded):
    async with workbench(reworded.path) as ui:
        await ui.step("T")
        await ui.sees(ASKED)
        await ui.step("tilde")
        await ui.sees(REWORDED, AGAIN, inside="Results")
        assert ASKED not in ui.text("Results")
        await ui.step("enter")
        assert ui.app.session.folder in ("b", "c")


async def test_the_model_is_fetched_only_when_agreed_and_the_review_goes_on(reworded, monkeypatch):
    weights, arrived, calls = model_folder(), threading.Event(), []

    def download(progress):
        calls.append(progress(1, 4))
        if len(calls) == 1:
            raise sentence_model.NoModel("there is no network")
        arrived.wait(20)
        folder = sentence_model.chosen_model().folder
        folder.parent.mkdir(parents=True)
        os.symlink(weights, folder)

    monkeypatch.delenv("MEMHOOKS_MODEL")
    monkeypatch.setattr(sentence_model, "download", download)
    async with workbench(reworded.path) as ui:
        await ui.step("p", "D", "escape")
        await ui.sees("Paraphrases were not checked: D downloads")
        assert not calls and "Nothing to prune" not in ui.text()
        await ui.press("D", "y")
        await ui.sees("the download failed; D tries again", "there is no network")
        await ui.press("D", "y")
        await ui.sees("sentence model 25%")
        arrived.set()
        await ui.sees("Asks the same")
        await ui.stops_seeing("sentence model 25%")
        assert "not checked" not in ui.text()


async def test_one_key_deletes_every_vague_cue(repo):
    repo.hook(".", cues("What do I need to know?", "Are there any gotchas?", ASKED))
    async with workbench(repo.path) as ui:
        await ui.step("p", "d", "y")
        await ui.sees("Nothing to prune")
    assert repo.text() == hook_text(cues(ASKED))


async def test_ticking_all_passes_over_hints(model, reworded):
    reworded.hook("d", cues("Who calls v1?", "Who calls v1?"))
    async with workbench(reworded.path) as ui:
        await ui.step("p", "space", "a")
        await ui.sees("1 of 2 findings ticked")
        await ui.step("G", "space", "a")
        await ui.sees("0 of 2 findings ticked")


def test_the_model_is_not_imported_to_make_the_app(model, repo):
    program = (
        "import sys, memhooks_tui.app as app, memhooks_tui.hooks.session as session\n"
        "from memhooks_engine.core.files.roots import locate\n"
        "app.Workbench(session.Session(locate(sys.argv[1])))\n"
        "print({'numpy', 'onnxruntime', 'tokenizers', 'huggingface_hub'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", program, repo.path], text=True)
    assert printed == "set()\n"


async def test_a_merge_that_widens_the_roles_says_so(repo):
    repo.hook(".", "scope: ferries\n")
    for folder, role in ("a", "security"), ("b", "docs"):
        repo.hook(folder, cues(f"{{query: '{ASKED}', when: {{roles: [{role}]}}}}"))
    async with workbench(repo.path, (80, 24)) as ui:
        await ui.step("p", "o")
        await ui.sees("security → security, docs")
