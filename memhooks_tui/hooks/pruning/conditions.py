"""What each action of the review needs. A function returns why that is lacking, or else None."""

from memhooks_engine.hooks.pruning.actions import Add
from memhooks_engine.hooks.pruning.queue import QueueEntry
from memhooks_engine.hooks.pruning.steps import all_fixes
from memhooks_engine.similarity import model
from memhooks_tui.hooks.pruning.screen import QueueScreen
from memhooks_tui.keys import key_of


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
