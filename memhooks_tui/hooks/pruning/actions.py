"""The actions of the review, and what each needs. One that the panes have too shares its key.

Each `needs_` function says why its action cannot be done now, or returns None.
"""

from memhooks_engine.hooks.pruning.actions import Add
from memhooks_engine.hooks.pruning.queue import QueueEntry
from memhooks_engine.hooks.pruning.steps import all_fixes
from memhooks_engine.similarity import model
from memhooks_tui import keys
from memhooks_tui.actions import Action, ScreenActions, by_heading
from memhooks_tui.hooks.pruning import deciding
from memhooks_tui.hooks.pruning.screen import QueueScreen
from memhooks_tui.keys import key_of
from memhooks_tui.screens.help import HelpScreen, described

_FEW_KEYS = {
    "prune-accept": "Accept the proposal, or else the suggested fix",
    "prune-dismiss": "Keep the cue as it is; it will not come up again",
    "prune-delete": "Delete the cue",
    "prune-reword": "Reword it",
    "prune-skip": "Skip it for now",
    "prune-many": "Decide many at once",
    "prune-undo": "Take back the last decision",
    "prune-preview": "Preview all decisions, and write them; until then nothing changes",
}
_FIXED_KEYS = {
    "g G": "Go to the first entry, or to the end",
    "PgUp PgDn": "Scroll a long entry",
    "Esc": "Close the review. Your decisions wait until you open it again",
}
_WORDS = {
    "cue": "A question that an agent asks its memory before it works in a folder",
    "hook": "A MEMHOOKS.md file: the cues of a folder and of the folders below it",
    "proposal": "What your agent suggests, left here by `memhooks propose`",
    "finding": "What a rule of the audit reports",
    "safe fix": "One that removes only what is repeated or dead",
    "automatic": "A cue that lists the files that agents worked on; nobody wrote it",
}


def needs_a_step(screen: QueueScreen) -> str | None:
    return None if screen.progress.step else "there is nothing to decide here"


def needs_a_cue(screen: QueueScreen) -> str | None:
    return None if isinstance(screen.progress.step, QueueEntry) else "this is only for cues"


def needs_a_text(screen: QueueScreen) -> str | None:
    """Allow a cue, or one that is proposed."""
    return None if isinstance(screen.progress.step, Add) else needs_a_cue(screen)


def needs_something_to_keep(screen: QueueScreen) -> str | None:
    if isinstance(screen.progress.step, Add):
        return f"this cue is not there yet; {key_of('prune-accept')} adds it"
    return needs_a_step(screen)


def needs_another_cue(screen: QueueScreen) -> str | None:
    return None if screen.other else needs_a_cue(screen) or "no other cue is like this one"


def needs_a_suggestion(screen: QueueScreen) -> str | None:
    step = screen.progress.step
    if step and not screen.progress.suggestion(step):
        return f"nothing is proposed for this; {key_of('prune-dismiss')} keeps it"
    return needs_a_step(screen)


def needs_fixes(screen: QueueScreen) -> str | None:
    progress = screen.progress
    if progress.step and any(all_fixes(progress.step, progress.source, progress.cues)):
        return None
    return "no finding here has a fix"


def needs_open_steps(screen: QueueScreen) -> str | None:
    is_open = len(screen.progress.steps) > len(screen.progress.decisions)
    return None if is_open else "nothing is left to decide"


def needs_decisions(screen: QueueScreen) -> str | None:
    return None if screen.progress.decisions else "nothing is decided yet"


def needs_undo(screen: QueueScreen) -> str | None:
    if screen.progress.can_undo:
        return None
    return f"no decision is waiting; outside the review, {key_of('undo')} undoes a written change"


def needs_a_download(screen: QueueScreen) -> str | None:
    if model.readiness() != "not downloaded" or screen.session.download.progress:
        return "there is nothing to download"
    return None


async def show_help(screen: QueueScreen) -> None:
    sections = described(by_heading(keys.declared_for(QueueScreen)))
    few_keys = {key_of(name): meaning for name, meaning in _FEW_KEYS.items()}
    first_page = {"Keys in the review": few_keys, "Words": _WORDS}
    everything = sections | {"Also": _FIXED_KEYS, "Words": _WORDS}
    await screen.app.push_screen(HelpScreen(everything, first_page))


QUEUE_ACTIONS = ScreenActions(
    QueueScreen,
    {
        "Deciding in the review": [
            Action(
                "prune-accept",
                "y",
                "Accept",
                "Accept the proposal, or else the suggested fix",
                deciding.accept,
                writes=True,
                unavailable=needs_a_suggestion,
            ),
            Action(
                "prune-dismiss",
                "K,x",
                "Keep",
                "Keep the cue, and remember that; dismiss a finding that is about no cue",
                deciding.keep,
                writes=True,
                unavailable=needs_something_to_keep,
            ),
            Action(
                "prune-delete",
                "d",
                "Delete",
                "Delete the cue, or decline a new one",
                deciding.delete,
                writes=True,
                unavailable=needs_a_text,
                same_as="delete",
            ),
            Action(
                "prune-merge",
                "J,greater_than_sign",
                "Merge",
                "Merge this cue into the other one, whose text stays",
                deciding.merge,
                writes=True,
                unavailable=needs_another_cue,
                same_as="merge",
            ),
            Action(
                "prune-absorb",
                "less_than_sign",
                "Merge the other in",
                "Merge the other cue into this one, whose text stays",
                deciding.absorb,
                writes=True,
                unavailable=needs_another_cue,
            ),
            Action(
                "prune-reword",
                "e",
                "Reword",
                "Give the cue a new text",
                deciding.reword,
                writes=True,
                unavailable=needs_a_text,
                same_as="edit",
            ),
            Action(
                "prune-move",
                "M",
                "Move",
                "Move the cue to another folder",
                deciding.move,
                writes=True,
                unavailable=needs_a_text,
                same_as="move",
            ),
            Action(
                "prune-priority",
                "P",
                "Priority",
                "Set the cue's priority",
                deciding.set_priority,
                writes=True,
                unavailable=needs_a_text,
                same_as="priority",
            ),
            Action(
                "prune-fix",
                "f",
                "Fixes",
                "Choose among all fixes of the findings",
                deciding.choose_fix,
                writes=True,
                unavailable=needs_fixes,
                same_as="fix",
            ),
            Action(
                "prune-many",
                "asterisk",
                "Many at once",
                "Accept, keep or delete many at once: all, by reason or by folder",
                deciding.decide_many,
                writes=True,
                unavailable=needs_open_steps,
                same_as="mark-all",
            ),
            Action(
                "prune-undo",
                "u",
                "Undo",
                "Take back the last decision",
                deciding.undo,
                writes=True,
                unavailable=needs_undo,
                same_as="undo",
            ),
            Action(
                "prune-preview",
                "enter",
                "Preview",
                "Preview all decisions as one change, and write it",
                deciding.preview,
                writes=True,
                unavailable=needs_decisions,
            ),
        ],
        "Looking around in the review": [
            Action(
                "prune-skip",
                "down,j,right,l,n",
                "Skip",
                "Go to the next entry without deciding",
                deciding.skip,
            ),
            Action(
                "prune-back",
                "up,k,left,h,N",
                "Back",
                "Go to the previous entry, where you can decide again",
                deciding.go_back,
            ),
            Action(
                "prune-visit",
                "tab",
                "Go to the other cue",
                "Go to the cue that is shown beside this one",
                deciding.visit_other,
                unavailable=needs_another_cue,
            ),
            Action(
                "prune-nearest",
                "tilde",
                "Next nearest",
                "Show the next nearest cue beside this one",
                deciding.next_nearest,
                unavailable=needs_a_cue,
                same_as="neighbours",
            ),
            Action(
                "prune-recall",
                "v",
                "Recall",
                "Read the memories that this cue recalls, or ask again after a failure",
                deciding.show_recalled,
                unavailable=needs_a_text,
                same_as="recall",
            ),
            Action(
                "prune-model",
                "L",
                "Get the model",
                "Download the sentence model, after asking",
                deciding.fetch_model,
                unavailable=needs_a_download,
            ),
            Action(
                "prune-help",
                "question_mark",
                "Help",
                "Show the keys of the review",
                show_help,
                same_as="help",
            ),
        ],
    },
)
