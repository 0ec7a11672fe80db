"""A person's way through the review, without the screen."""

import random

import pytest

from memhooks_engine.core.writing.writer import commit
from memhooks_engine.hooks.pruning.actions import Add, Delete, Merge, Move, Reword
from memhooks_engine.hooks.pruning.clashes import clashes, why_stale
from memhooks_engine.hooks.pruning.ids import Cue
from memhooks_engine.hooks.pruning.progress import (
    END,
    ReviewProgress,
    actions_in,
    prepare_decisions,
)
from memhooks_engine.hooks.pruning.queue import QueueEntry
from memhooks_engine.hooks.pruning.steps import Decision, keeping
from tests.support.repository import cues
from tests.support.reviewing import queue_of

FOLDERS = (".", "api", "api/v2", "web")
TEXTS = (
    "Who owns the ledger schema?",
    "who owns the ledger schema",
    "How are invoices numbered?",
    "How are the invoices numbered?",
    "Finished the billing cutover on 2024-03-01",
    "Anything?",
    "{query: 'Why Perl?', resources: [{name: old.pl, kind: file}]}",
)


def test_undo_brings_back_no_step_whose_cue_has_gone(repo):
    repo.hook(".", cues(TEXTS[0], TEXTS[2]))
    progress = ReviewProgress(repo.tree())
    progress.take_queue(queue_of(repo), repo.tree())
    step = progress.steps[Cue(".", TEXTS[0])]
    progress.decide([keeping(step)])
    progress.decide([Decision(step, (Delete(step.cue),))])
    repo.hook(".", cues(TEXTS[2]))
    progress.take_queue(queue_of(repo), repo.tree())
    [notice] = progress.undo()
    assert notice.startswith("Your decision to keep was dropped")
    assert [step.cue.text for step in progress.undecided()] == [TEXTS[2]]


def review_of(repo):
    progress = ReviewProgress(repo.tree())
    progress.take_queue(queue_of(repo), repo.tree())
    return progress


def test_a_guess_is_suggested_at_its_step_but_never_accepted_in_bulk(repo):
    repo.hook(".", cues("Why does old.py retry?"))
    repo.write("old.py", "retries = 2\n")
    repo.commit()
    (repo.path / "old.py").rename(repo.path / "new.py")
    repo.commit()
    progress = review_of(repo)
    assert "new.py" in progress.suggestion(progress.step).words
    assert progress.sure_suggestions() == []


@pytest.mark.parametrize(
    ("home", "settings", "loses"),
    [(".", "", False), ("web", "", True), ("api/v2", "", True), (".", "inherits: false\n", True)],
)
def test_a_merge_loses_the_question_unless_its_folder_inherits_it(repo, home, settings, loses):
    repo.hook(home, cues(TEXTS[0]))
    repo.hook("api", settings + cues(TEXTS[2]))
    progress = review_of(repo)
    step = progress.steps[Cue("api", TEXTS[2])]
    merge = Decision(step, (Merge(step.cue, Cue(home, TEXTS[0])),))
    assert progress.loses_the_question(merge) == loses


def test_no_cue_moves_into_the_records_of_the_review(repo):
    repo.hook(".", cues(TEXTS[0]))
    repo.write(".memhooks-kept/notes")
    move = Move(review_of(repo).step.cue, ".memhooks-kept")
    assert "choose another folder" in why_stale(repo.tree(), move)


def write_a_hook(repo, rng, folder):
    repo.hook(folder, cues(*rng.choices(TEXTS, k=rng.randint(1, 4))))


def some_decision(progress, rng):
    step = progress.step
    if not isinstance(step, QueueEntry) or rng.random() < 0.4:
        return progress.suggestion(step) or keeping(step)
    action = rng.choice(
        [
            Delete(step.cue),
            Reword(step.cue, rng.choice(TEXTS[:-1])),
            Move(step.cue, rng.choice(FOLDERS)),
            Merge(step.cue, rng.choice([cue for cue in progress.cues if cue != step.cue])),
        ]
    )
    return keeping(step) if why_stale(progress.source, action) else Decision(step, (action,))


@pytest.mark.parametrize("seed", range(8))
def test_any_keys_and_outside_edits_end_in_a_change_that_can_be_written(repo, seed):
    rng = random.Random(seed)
    for folder in FOLDERS:
        write_a_hook(repo, rng, folder)
    proposed = [Add("Who pays for refunds?", "web")]
    progress = ReviewProgress(repo.tree())
    progress.take_queue(queue_of(repo, proposed), repo.tree())

    for _ in range(60):
        here = progress.key
        match rng.choices(["decide", "move", "visit", "undo", "edit"], [10, 4, 2, 3, 1])[0]:
            case "decide" if progress.step:
                progress.decide([some_decision(progress, rng)])
            case "move":
                progress.move(rng.choice([-1, 1, -99]))
            case "visit":
                progress.go_to(rng.choice(list(progress.cues)))
            case "undo" if progress.can_undo:
                progress.undo()
            case "edit":
                write_a_hook(repo, rng, rng.choice(FOLDERS))
                progress.take_queue(queue_of(repo, proposed), repo.tree())
                assert progress.key == here
        assert progress.order[-1] == END
        assert len(set(progress.order)) == len(progress.order)
        assert progress.decisions.keys() <= progress.steps.keys() <= set(progress.order)
        assert not clashes(actions_in(progress.decisions.values()))

    change = prepare_decisions(repo.tree(), list(progress.decisions.values()))
    assert not [note for note in change.notes if note.startswith("Dropped")]
    commit(change, "person")
    assert not any(hook.errors for hook in repo.tree().hooks())


def test_a_merge_into_a_cue_that_is_merged_elsewhere_loses_the_question(repo):
    places = {".": TEXTS[0], "api": TEXTS[2], "web": "Why Perl?"}
    for folder, text in places.items():
        repo.hook(folder, cues(text))
    progress = ReviewProgress(repo.tree())
    progress.take_queue(queue_of(repo), repo.tree())
    root, api, web = (Cue(*place) for place in places.items())
    into_root = Decision(progress.steps[api], (Merge(api, root),))
    assert not progress.loses_the_question(into_root)
    progress.decide([Decision(progress.steps[root], (Merge(root, web),))])
    assert progress.loses_the_question(into_root)
    progress.undo()
    assert not progress.loses_the_question(into_root)
