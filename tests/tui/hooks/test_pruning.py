"""The review: its keys, and the one change that they add up to."""

import json
import os
import subprocess
import sys
import threading

import pytest

from memhooks_engine.hooks.pruning.ids import cue_id
from memhooks_engine.hooks.review.cue_history import CueHistory
from memhooks_engine.similarity import model as sentence_model
from memhooks_tui.demo import leave_demo_proposal
from tests.support.driver import workbench
from tests.support.model import model_folder
from tests.support.repository import cues, hook_text
from tests.tui.test_preferences import write_keys

ASKED = "Why are refunds rounded per ticket?"
REWORDED = "Why do we round refunds for each ticket?"
AGAIN = "What is the reason for rounding refunds on each ticket?"
TIDES = "How do tides move a sailing?"
DECK = "Who may overbook the car deck?"
NOTE = "Seat map redesign half done"
SMALL = (80, 24)


@pytest.fixture
def reworded(repo):
    repo.hook(".", "scope: ferries\n")
    repo.hook("a", "scope: a\n" + cues(f"query: {ASKED}\n    priority: 0.9"))
    repo.hook("b", "scope: b\n" + cues(f"query: {REWORDED}\n    tags: [money]"))
    repo.hook("c", "scope: c\n" + cues(AGAIN))
    return repo


@pytest.fixture
def three(repo):
    """The review shows NOTE, TIDES and DECK, in that order."""
    repo.hook(".", cues(NOTE, TIDES, DECK))
    repo.write("web/app.js")
    repo.commit()
    return repo


def propose(repo, *actions):
    file = repo.path.parent / "proposal.json"
    file.write_text(json.dumps([{"reason": "It says so."} | action for action in actions]))
    result = repo.run("propose", str(file))
    assert result.returncode == 0, result.stderr


def texts(repo, folder="."):
    return [cue.text for cue in repo.tree().hook(folder).queries]


async def test_a_proposed_action_that_the_written_change_makes_stale_is_told(three):
    ids = {text: cue_id(".", text) for text in (TIDES, DECK)}
    propose(three, {"do": "merge", "cue": ids[TIDES], "into": ids[DECK]})
    async with workbench(three.path, SMALL) as ui:
        await ui.step("p", "G", "k")
        await ui.sees(DECK, inside="#cue")
        await ui.step("d", "enter", "y")
        await ui.sees("Dropped a `merge`", inside="#notices")


async def test_the_review_explains_its_length_and_names_the_proposed_field(three):
    three.hook("web", cues(ASKED, ASKED))
    propose(three, {"do": "set", "cue": cue_id(".", DECK), "priority": 0.5})
    async with workbench(three.path, (120, 36)) as ui:
        await ui.sees("4 cues to review", inside="StatusBar")
        await ui.step("p")
        await ui.sees("1 of 5", "4 cues + safe fixes", "Proposed: change priority")
        await ui.sees("4 of the 5 cues are to review. Left out: 1 removed by the safe fixes.")


async def test_a_long_cue_pushes_nothing_out_of_view_until_it_is_unfolded(repo):
    long = "Why " + "do we " * 600 + "wait?"
    repo.hook(".", cues(long, "Why do we wait?"))
    propose(repo, {"do": "delete", "cue": cue_id(".", long)})
    async with workbench(repo.path, SMALL) as ui:
        await ui.step("p")
        await ui.sees("Your agent proposes · y accepts", "It says so.", "No memories to recall")
        await ui.sees("PgDn shows all", "MEMHOOKS.md (root)", inside="#cue")
        await ui.step(*["pagedown"] * 6)
        await ui.sees("do we wait?", inside="#cue")


@pytest.fixture
def bloated(repo):
    """150 cues in 10 hooks, and a proposal for 80 of them. Returns the texts that should stay."""
    actions = []
    staying = set()
    for area in range(10):
        folder = f"area{area}"
        own = [f"Why does check {area * 15 + number} wait?" for number in range(15)]
        repo.hook(folder, cues(*own, own[-1]))
        ids = [cue_id(folder, text) for text in own]
        better = f"Which timeout applies to port {area}?"
        actions += [{"do": "delete", "cue": each} for each in ids[:4]]
        actions.append({"do": "merge", "cue": ids[4], "into": ids[8]})
        actions.append({"do": "reword", "cue": ids[5], "text": better})
        actions.append({"do": "move", "cue": ids[6], "to": f"area{(area + 1) % 10}"})
        actions.append({"do": "set", "cue": ids[7], "priority": 0.4})
        staying |= {better, *own[6:]}
    repo.commit()
    propose(repo, *actions)
    return staying


@pytest.mark.parametrize(
    ("keys", "most"),
    [
        (["p", "asterisk", "enter", "asterisk", "enter", "enter", "y"], 19),
        (["p", "y", *"y" * 80, *"K" * 70, "enter", "y"], 155),
    ],
    ids=["accepting it", "reading each"],
)
async def test_150_cues_with_a_proposal_are_cleaned_in_few_keys(repo, bloated, keys, most):
    assert len(keys) <= most
    before = repo.snapshot()
    async with workbench(repo.path, SMALL) as ui:
        await ui.sees("150 cues to review")
        await ui.step(*keys)
        await ui.sees("No cues to review", "Checked", "Not checked")
        left = [text for area in range(10) for text in texts(repo, f"area{area}")]
        assert sorted(left) == sorted(bloated)
        assert not (repo.path / ".memhooks-proposal").exists()
        await ui.step("escape", "u", "y")
    hooks = {name: data for name, data in before.items() if "proposal" not in name}
    assert repo.snapshot() == hooks


async def test_the_demo_is_clean_in_under_twenty_keys(demo):
    leave_demo_proposal(demo.path)
    keys = "p asterisk enter asterisk l e f t enter y enter y".split()
    async with workbench(demo.path) as ui:
        await ui.step(*keys[:-1])
        await ui.sees("y writes")
        assert "Do not edit" not in ui.text("#diff")  # The kept file's hashes are left out.
        await ui.step(keys[-1])
        await ui.sees("No cues to review", "hooks with errors")
        assert "Dropped" not in ui.text()


async def test_an_entry_shows_the_cue_its_origin_reasons_proposal_and_nearest(repo):
    long = "Refunds " + "were discussed at length and " * 9 + "settled in PR 412"
    repo.hook("web", cues(long, ASKED))
    repo.commit()
    propose(repo, {"do": "delete", "cue": cue_id("web", long), "reason": "[/x] \x1b]0;t\a done"})
    async with workbench(repo.path, SMALL) as ui:
        await ui.step("p")
        await ui.sees(long, "web/MEMHOOKS.md", "added today by", inside="#cue")
        await ui.sees(ASKED, inside="#other")
        await ui.sees("Delete", "[/x]", "done", inside="#suggestion")
        assert "\x1b" not in ui.screen()
        await ui.step("pagedown")
        await ui.sees("Is not a question", "Names a pull request", "1 of 2")


async def test_no_key_waits_for_a_slow_git(three, monkeypatch):
    answered = threading.Event()
    record_of = CueHistory.of

    def slowly(*arguments):
        answered.wait(30)
        return record_of(*arguments)

    monkeypatch.setattr(CueHistory, "of", slowly)
    async with workbench(three.path) as ui:
        await ui.press("p", "d")
        await ui.sees(TIDES, inside="#cue")
        assert "added today" not in ui.text()
        answered.set()
        await ui.sees(TIDES, "added today", inside="#cue")


async def test_edits_of_one_cue_add_up_and_a_kept_cue_stays_away(three):
    async with workbench(three.path) as ui:
        await ui.step("p", "e", "ctrl+u")
        await ui.type("Why was the seat map redesigned?\n")
        await ui.step("k", "M")
        await ui.type("web\n")
        await ui.idle()
        await ui.step("k", "P", "enter", "K", "j", "enter", "y")
        await ui.sees("1 of 1", DECK)
    moved = "query: Why was the seat map redesigned?\n    priority: 0.9"
    assert three.text("web") == hook_text(cues(moved))
    assert texts(three) == [TIDES, DECK]


@pytest.mark.parametrize(("key", "stays"), [("J", ASKED), ("less_than_sign", "refunds rounded")])
async def test_a_pair_merges_either_way(repo, key, stays):
    repo.hook(".", cues(f"{{query: '{ASKED}', tags: [a]}}", "{query: refunds rounded, tags: [b]}"))
    async with workbench(repo.path) as ui:
        await ui.step("p", key, "enter", "y")
        await ui.sees("No cues to review")
    [cue] = repo.tree().hook(".").queries
    assert (cue.text, sorted(cue.fields["tags"])) == (stays, ["a", "b"])


async def test_a_clash_is_explained_at_once_and_can_be_overruled(repo):
    repo.hook(".", cues(ASKED, "refunds rounded"))
    async with workbench(repo.path) as ui:
        await ui.step("p", "J", "d")
        await ui.sees("clashes with your decision to merge `refunds rounded`", "1 decided")
        await ui.step("d")
        await ui.sees("Open again: `refunds rounded`", "1 to delete")
        await ui.step("u", "enter", "y")
    assert texts(repo) == [ASKED]


async def test_decisions_outlast_escape_a_rescan_and_an_agents_write(three):
    async with workbench(three.path) as ui:
        await ui.step("p", "d", "escape", "R")
        await ui.sees("1 unwritten decision")
        three.hook(".", cues("Fresh note", NOTE, TIDES, DECK))
        await ui.sees("4 cues to review")
        await ui.step("p")
        await ui.sees(TIDES, inside="#cue")
        await ui.step("enter", "y")
    assert texts(three) == ["Fresh note", TIDES, DECK]


async def test_a_changed_cue_loses_its_decision_and_a_gone_one_takes_none(three):
    async with workbench(three.path) as ui:
        await ui.step("p", "d")
        three.hook(".", cues(f"{{query: {NOTE}, priority: 1}}", DECK))
        await ui.sees("Your decision to delete was dropped", "changed or removed on disk")
        await ui.step("d", "enter")
        await ui.sees("nothing is decided yet")
        await ui.step("j")
        await ui.sees(DECK, inside="#cue")
        await ui.sees("2 of 2")


async def test_a_proposal_shows_at_once_and_leaves_the_cursor_alone(three):
    async with workbench(three.path) as ui:
        await ui.step("p")
        propose(three, {"do": "delete", "cue": cue_id(".", DECK)})
        await ui.sees("Proposed: delete")
        await ui.sees(NOTE, inside="#cue")
        await ui.step("j")
        await ui.sees(DECK, inside="#cue")
        await ui.step("escape")
        await ui.sees("3 cues to review, with a proposal")


async def test_a_new_cue_can_be_changed_or_declined(repo):
    repo.hook(".", "scope: ferries\n")
    propose(repo, *({"do": "add", "text": text, "to": "."} for text in (TIDES, DECK, ASKED)))
    async with workbench(repo.path) as ui:
        await ui.step("p", "d", "enter")
        await ui.sees("No file needs to change", "1 of 2")
        await ui.step("P", "enter", "enter", "y")
        await ui.sees("1 of 1", ASKED)
    assert repo.text() == hook_text("scope: ferries\n" + cues(f"query: {DECK}\n    priority: 0.9"))


@pytest.mark.parametrize(("key", "stays"), [("y", False), ("K", True)], ids=["fix", "dismiss"])
async def test_a_finding_about_no_cue_has_a_step(repo, key, stays):
    repo.hook(".", "scope: a\nresources: [{name: a/notes.md, kind: file}]\n")
    async with workbench(repo.path) as ui:
        await ui.step("p")
        await ui.sees("A problem in a hook", "MX205")
        await ui.step(key, "enter", "y")
        await ui.sees("No cues to review")
    assert ("notes.md" in repo.text()) == stays == (repo.path / ".memhooks-dismissed").exists()


async def test_a_safe_fix_can_be_dismissed(repo):
    repo.hook(".", "tags: [t, t]\n")
    async with workbench(repo.path) as ui:
        await ui.step("p", "x", "enter")
        await ui.sees("y writes", ".memhooks-dismissed")
        await ui.step("y")
        await ui.sees("No cues to review")
    assert '["MX104",".","tag t"]' in (repo.path / ".memhooks-dismissed").read_text()


@pytest.mark.parametrize(("typed", "left"), [("keep web", NOTE), ("keep not a question", TIDES)])
async def test_many_are_kept_by_folder_or_reason(repo, typed, left):
    repo.hook(".", cues(NOTE))
    repo.hook("web", cues(TIDES, "Kiosk rollout paused"))
    async with workbench(repo.path) as ui:
        await ui.step("p", "asterisk")
        await ui.type(typed + "\n")
        await ui.sees("2 decided")
        await ui.step("enter", "y")
        await ui.sees("1 of 1", left)


async def test_the_preselected_choice_never_keeps_a_suspect_cue(repo):
    alike = [f"Why do sessions expire after {minutes} minutes?" for minutes in (30, 60)]
    repo.hook(".", cues(NOTE, TIDES, *alike))
    async with workbench(repo.path, SMALL) as ui:
        await ui.step("p", "asterisk")
        await ui.sees(TIDES, inside="#covered")
        assert NOTE not in ui.text("#covered")
        await ui.step("enter", "asterisk")
        await ui.sees("all that are left are suspect")
        await ui.step("enter", "enter", "y")
        await ui.sees("1 decision written; the review goes on", "1 of 3")
        assert "Review cues: 1 kept" not in ui.text()  # No toast covers the next cue.
        await ui.step("M")
        await ui.sees("Move to")
        assert ".memhooks-kept" not in ui.text() and "K Keep" not in ui.text()


@pytest.mark.parametrize(
    ("reason", "left"),
    [("not a question", [TIDES, TIDES.replace("How", "how")]), ("duplicate", [NOTE, TIDES])],
)
async def test_a_suspect_group_is_deleted_at_once_but_never_with_its_originals(repo, reason, left):
    repo.hook(".", cues(NOTE, TIDES, TIDES.replace("How", "how")))
    async with workbench(repo.path, SMALL) as ui:
        await ui.step("p", "asterisk")
        await ui.type(f"delete {reason}\n")
        await ui.sees("1 decided")
        await ui.step("enter", "y")
    assert texts(repo) == left


async def test_a_proposal_wins_over_the_fix_that_it_clashes_with(repo):
    copy = TIDES.replace("How", "how")
    repo.hook(".", cues(TIDES, copy))
    propose(repo, {"do": "delete", "cue": cue_id(".", copy)})
    async with workbench(repo.path, SMALL) as ui:
        await ui.step("p", "asterisk")
        await ui.type("accept fixes\n")
        await ui.sees("1 decision made at once")
        assert "Left open" not in ui.text()
        await ui.step("enter", "y")
    assert texts(repo) == [TIDES]


async def test_a_fix_says_that_it_decides_other_cues_too(repo):
    repo.hook(".", cues(TIDES, TIDES.replace("How", "how")))
    async with workbench(repo.path, SMALL) as ui:
        await ui.step("p", "y")
        await ui.sees("2 decided", "That also decides 1 other cue")


async def test_a_deleted_hook_is_named_before_and_after_the_write(repo):
    repo.hook(".", cues(TIDES))
    repo.hook("docs", cues(NOTE))
    async with workbench(repo.path, SMALL) as ui:
        await ui.step("p", "d", "enter")
        await ui.sees("1 file deleted: docs/MEMHOOKS.md", inside="#effects")
        await ui.step("y")
        await ui.sees("1 file deleted: docs/MEMHOOKS.md", inside="#notices")


@pytest.mark.parametrize("keys", [("escape", "q"), ("ctrl+q",)])
async def test_quitting_with_decisions_asks_first(three, keys):
    async with workbench(three.path) as ui:
        await ui.step("p", "d", *keys)
        await ui.sees("Quit without writing?", "1 unwritten decision")
        await ui.step("escape", keys[-1])
        await ui.press("y")
        await ui.until(lambda: ui.app.return_code == 0)
    assert NOTE in three.text()


async def test_a_read_only_session_looks_but_does_not_decide(three):
    async with workbench(three.path, read_only=True) as ui:
        await ui.step("p", "j", "d")
        await ui.sees("this session is read-only", "2 of 3")
        assert "d Delete" not in ui.text() and "decided" not in ui.text()


async def test_inflated_priorities_are_mentioned(repo):
    repo.hook(".", cues(*(f"{{query: 'Why port {n}?', priority: 0.9}}" for n in range(6))))
    async with workbench(repo.path, SMALL) as ui:
        await ui.step("p", "G")
        await ui.sees("6 of 6 priorities are 0.8 or more")


async def test_keys_of_earlier_releases_open_and_mean_the_same_here(three, private_home):
    write_keys(three, private_home, 'delete = "x"\ngroup-drop = "x"\nprune-open = "K"\n')
    async with workbench(three.path) as ui:
        await ui.step("p", "x", "K")
        await ui.sees("x Delete", "K Keep")
        await ui.step("enter", "y")
    assert texts(three) == [TIDES, DECK]


async def test_three_paraphrases_merge_in_five_keys(model, reworded):
    async with workbench(reworded.path, SMALL) as ui:
        await ui.step("p")
        await ui.sees("Asks the same", ASKED)
        assert "y Accept" not in ui.text()  # The merge would take the question from a folder.
        await ui.step("J")
        await ui.sees("will no longer be asked this", inside="#notices")
        await ui.step("J", "enter", "y")
        await ui.sees("No cues to review")
    assert all(part in reworded.text("a") for part in (ASKED, "priority: 0.9", "money"))
    assert not any("refunds" in reworded.text(folder) for folder in ".bc")


async def test_a_merge_can_move_the_survivor_above_all(model, reworded):
    async with workbench(reworded.path) as ui:
        await ui.step("p", "f", "down", "enter", "y", "enter", "y")
        await ui.sees("No cues to review")
    assert all(part in reworded.text() for part in (ASKED, "priority: 0.9", "money"))
    assert not any("refunds" in reworded.text(folder) for folder in "abc")


async def test_a_merge_that_widens_the_roles_says_so(repo):
    repo.hook(".", "scope: ferries\n")
    for folder, role in ("a", "security"), ("b", "docs"):
        repo.hook(folder, cues(f"{{query: '{ASKED}', when: {{roles: [{role}]}}}}"))
    async with workbench(repo.path) as ui:
        await ui.step("p", "J", "enter")
        await ui.sees("security, docs", inside="#effects")


async def test_opposites_open_together_from_the_diagnostics(repo):
    repo.hook(".", cues("Why do we retry refunds?", "Why don't we retry refunds?"))
    async with workbench(repo.path) as ui:
        await ui.step("3", "f")
        await ui.sees("Why do we retry refunds?", "Why don't we retry refunds?", inside="#cards")
        assert "Accept" not in ui.text()
        await ui.step("tab", "d", "enter", "y")
    assert texts(repo) == ["Why don't we retry refunds?"]


@pytest.mark.parametrize("pane", ["2", "T"], ids=["plan", "table"])
async def test_a_kept_cue_opens_beside_its_nearest_ones(model, reworded, pane):
    async with workbench(reworded.path / "a") as ui:
        await ui.step("p", "K", "K", "K", "enter", "y")
        await ui.sees("No cues to review")
        await ui.step("escape", pane, "tilde")
        await ui.sees(ASKED, inside="#cue")
        first = ui.text("#other")
        await ui.step("tilde")
        assert all(text in first + ui.text("#other") for text in (REWORDED, AGAIN))


async def test_the_nearest_cues_are_listed_while_one_is_typed(model, reworded):
    async with workbench(reworded.path / "a") as ui:
        await ui.step("a")
        await ui.type("How is money paid back rounded?")
        await ui.sees(ASKED, inside="#neighbours")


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
        await ui.step("p", "L", "escape")
        await ui.sees("Similar wordings are not checked: L downloads")
        assert not calls
        await ui.press("L", "y")
        await ui.sees("The download failed; L tries again", "there is no network")
        await ui.press("L", "y")
        await ui.sees("sentence model 25%")
        arrived.set()
        await ui.sees("Asks the same")
        await ui.stops_seeing("sentence model 25%")
        assert "not checked" not in ui.text()


def test_the_model_is_not_imported_to_make_the_app(model, repo):
    program = (
        "import sys, memhooks_tui.app, memhooks_tui.loading as loading\n"
        "from memhooks_engine.core.files.roots import locate\n"
        "loading.load_main_screen(loading.LaunchOptions(locate(sys.argv[1])))\n"
        "print({'numpy', 'onnxruntime', 'tokenizers', 'huggingface_hub'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", program, repo.path], text=True)
    assert printed == "set()\n"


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
        await ui.sees("cues to review")
        await ui.press("o")
        await ui.sees("largest plan first", "Plan backend/auth")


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


async def test_a_reason_that_another_decision_has_settled_says_so(repo):
    repo.hook(".", cues("Why do we retry refunds?", "Why don't we retry refunds?"))
    async with workbench(repo.path, SMALL) as ui:
        await ui.step("p")
        assert "has settled this" not in ui.text()
        await ui.step("d")
        await ui.sees("Your decision about the other cue has settled this")
