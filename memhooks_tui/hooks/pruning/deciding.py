"""What the keys of the review do."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from memhooks_engine.core.audit.dismissals import dismiss
from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.display import counted, quoted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files.changes import Change
from memhooks_engine.hooks.pruning.actions import (
    Add,
    ApplyFix,
    Delete,
    Merge,
    Move,
    Reword,
    SetFields,
)
from memhooks_engine.hooks.pruning.clashes import why_stale
from memhooks_engine.hooks.pruning.ids import Cue
from memhooks_engine.hooks.pruning.progress import (
    actions_in,
    prepare_decisions,
    proposals_answered,
)
from memhooks_engine.hooks.pruning.proposals import settle
from memhooks_engine.hooks.pruning.queue import QueueEntry, nearness
from memhooks_engine.hooks.pruning.steps import (
    Decision,
    SafeFixes,
    Step,
    TypedFix,
    all_fixes,
    edits_in,
    keeping,
    step_key,
)
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_engine.similarity import model
from memhooks_tui.hooks.lookups import nearest_finder
from memhooks_tui.hooks.pruning import rows
from memhooks_tui.hooks.pruning.dialogs import Batch, BatchScreen, RewordScreen, model_question
from memhooks_tui.hooks.pruning.screen import OtherCue, QueueScreen
from memhooks_tui.hooks.recall_survey import request_of_step
from memhooks_tui.hooks.recalling import DraftRecall, RecallScreen
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.hooks.screens.pickers import Priority, folder_picker, priority_picker
from memhooks_tui.screens.picker import PickerScreen
from memhooks_tui.screens.preview import Outcome, propose
from memhooks_tui.screens.workspace import Intent
from memhooks_tui.widgets.diff_rows import deletion_note
from memhooks_tui.widgets.rows import Row, label, paragraph

_NEAREST_OFFERED = 12


async def open_review(main: MainScreen, cue: Cue | None = None) -> None:
    """Open the review where it was left, or at `cue`."""
    progress = main.queue.progress
    await main.queue.catch_up()
    if cue and cue not in progress.cues:
        raise EngineError("that cue has not been read yet, or its hook has an error")
    if cue:
        progress.go_to(cue)
    await main.app.push_screen(QueueScreen(main))


def skip(screen: QueueScreen) -> None:
    screen.progress.move(1)
    screen.say()


def go_back(screen: QueueScreen) -> None:
    screen.progress.move(-1)
    screen.say()


def undo(screen: QueueScreen) -> None:
    notices = screen.progress.undo()
    screen.say(paragraph("The last decision is taken back.", "muted"), notices=notices)


def _decide(screen: QueueScreen, *new: Decision) -> None:
    """Record decisions and move on. A clash is explained first, and asking again overrules it."""
    for action in actions_in(new):
        if why := why_stale(screen.session.tree, action):
            raise EngineError(why)
    clashing = screen.progress.clashing(new)
    asked = actions_in(new)
    if clashing and screen.warned_clash != asked:
        earlier = f"{clashing[0].verb} {quoted(rows.step_text(clashing[0].step))}"
        more = f" and {len(clashing) - 1:,} more" if clashing[1:] else ""
        screen.complain(
            f"That clashes with your decision to {earlier}{more}. "
            "Do the same again to take that back, or choose something else.",
            "⚠",
        )
        screen.warned_clash = asked
        return
    losses = [loss for each in new if (loss := rows.loss_through(each, screen.progress))]
    before = len(screen.progress.decisions) - len(clashing)
    screen.progress.decide(new)
    mark, style = rows.mark_of(new[0])
    lead = (f"{mark} Decided to {new[0].verb}: ", style)
    reopened = [f"Open again: {quoted(rows.step_text(each.step))}" for each in clashing]
    message = [Row([(rows.step_text(new[0].step), "muted")], [lead])]
    if (others := len(screen.progress.decisions) - before - 1) > 0:
        message.append(paragraph(f"That also decides {counted(others, 'other cue')}.", "muted"))
    screen.say(*message, *map(rows.warning_row, losses), notices=reopened)


def _step(screen: QueueScreen) -> Step:
    assert screen.progress.step
    return screen.progress.step


def accept(screen: QueueScreen) -> None:
    if suggested := screen.progress.suggestion(_step(screen)):
        _decide(screen, suggested)


async def keep(screen: QueueScreen) -> None:
    step = _step(screen)
    if isinstance(step, SafeFixes):
        await _dismiss_a_safe_fix(screen, step)
    else:
        _decide(screen, keeping(step))


def delete(screen: QueueScreen) -> None:
    step = _step(screen)
    _decide(screen, Decision(step, (Delete(step.cue),) if isinstance(step, QueueEntry) else ()))


def _other_entry(screen: QueueScreen) -> QueueEntry:
    assert screen.other
    return screen.progress.cues[screen.other.cue]


def merge(screen: QueueScreen) -> None:
    entry = screen.entry
    _decide(screen, Decision(entry, (Merge(entry.cue, _other_entry(screen).cue),)))


def absorb(screen: QueueScreen) -> None:
    """Merge the other cue into this one, which is kept with any edits that were decided."""
    entry = screen.entry
    other = _other_entry(screen)
    edits = edits_in(screen.progress.decisions.get(entry.cue))
    kept = Decision(entry, tuple(edits)) if edits else keeping(entry)
    _decide(screen, Decision(other, (Merge(other.cue, entry.cue),)), kept)


def visit_other(screen: QueueScreen) -> None:
    """Go to the other cue, with this one beside it."""
    here = screen.entry.cue
    screen.progress.go_to(_other_entry(screen).cue)
    screen.say()
    screen.chosen_other = OtherCue(here, "The cue that you came from")
    screen.show_step()


async def next_nearest(screen: QueueScreen) -> None:
    """Put the next of the nearest cues beside this one."""
    cue = screen.entry.cue
    finder = nearest_finder(screen.session)

    async def look() -> None:
        with screen.explaining("Nearest"):
            found = await asyncio.to_thread(finder.near, cue.text, _NEAREST_OFFERED, cue.folder)
            if not found:
                raise EngineError("no other cue is like this one")
            if screen.progress.key != cue:
                return
            cues = [Cue.of(*neighbour.cue) for neighbour in found]
            shown = screen.other.cue if screen.other else None
            number = (cues.index(shown) + 1) % len(cues) if shown in cues else 0
            alike = nearness(found[number].score, model.readiness() == "ready")
            title = f"Near cue {number + 1} of {len(cues)} · {alike}"
            screen.chosen_other = OtherCue(cues[number], title)
            screen.say()

    await screen.briefly(look())


def _edit(
    screen: QueueScreen, step: Step, make: Callable[[Cue], Reword | Move | SetFields]
) -> None:
    """Decide on one more edit of a cue, beside those of other kinds that were decided already."""
    assert isinstance(step, QueueEntry)
    edit = make(step.cue)
    earlier = edits_in(screen.progress.decisions.get(step.cue))
    _answer(screen, Decision(step, (*(each for each in earlier if each.do != edit.do), edit)))


def _answer(screen: QueueScreen, decision: Decision) -> None:
    """Decide what a dialog has answered. Its step may have changed while the dialog was open."""
    with screen.explaining("Not decided"):
        _decide(screen, decision)


def _addition(screen: QueueScreen, step: Add) -> Add:
    """A proposed cue, with the changes that the person has made to it."""
    decision = screen.progress.decisions.get(step_key(step))
    return next((a for a in (decision.actions if decision else ()) if isinstance(a, Add)), step)


async def show_recalled(screen: QueueScreen) -> None:
    if request := request_of_step(screen.progress.source, _step(screen)):
        await screen.app.push_screen(RecallScreen(screen.session.recall, request))


def _reword_dialog(screen: QueueScreen, step: Step, draft: str) -> RewordScreen:
    text = rows.step_text(step)
    request = request_of_step(screen.progress.source, step)
    recalled = DraftRecall(screen.session.recall, request, text) if request else None
    return RewordScreen(text, draft, recalled)


async def reword(screen: QueueScreen) -> None:
    step = _step(screen)
    text = rows.step_text(step)
    decided = screen.progress.decisions.get(step_key(step)) or screen.progress.suggestion(step)
    actions = decided.actions if decided else ()
    draft = next((each.text for each in actions if isinstance(each, Reword | Add)), text)

    def typed(new: str | None) -> None:
        if new and isinstance(step, Add):
            _answer(screen, Decision(step, (replace(_addition(screen, step), text=new),)))
        elif new:
            _edit(screen, step, lambda cue: Reword(cue, new))

    await screen.app.push_screen(_reword_dialog(screen, step, draft), typed)


async def move(screen: QueueScreen) -> None:
    step = _step(screen)
    folder = step.to if isinstance(step, Add) else screen.entry.folder

    def picked(to: str | None) -> None:
        if to and isinstance(step, Add):
            _answer(screen, Decision(step, (replace(_addition(screen, step), to=to),)))
        elif to:
            _edit(screen, step, lambda cue: Move(cue, to))

    await screen.app.push_screen(folder_picker(screen.session, "Move to", folder, [folder]), picked)


async def set_priority(screen: QueueScreen) -> None:
    step = _step(screen)

    def picked(choice: Priority | None) -> None:
        if choice and isinstance(step, Add):
            addition = _addition(screen, step)
            values = {**addition.values, "priority": choice.number}
            _answer(screen, Decision(step, (replace(addition, values=values),)))
        elif choice:
            _edit(screen, step, lambda cue: SetFields(cue, {"priority": choice.number}))

    await screen.app.push_screen(priority_picker(f"cue {quoted(rows.step_text(step))}"), picked)


async def choose_fix(screen: QueueScreen) -> None:
    step = _step(screen)
    fixes = list(all_fixes(step, screen.progress.source, screen.progress.cues))

    def title(fix: Decision | TypedFix) -> str:
        if isinstance(fix, TypedFix):
            return fix.fix.title
        loss = rows.loss_through(fix, screen.progress)
        return f"{fix.words}. {loss}" if loss else fix.words

    def matching(typed: str) -> list[Decision | TypedFix]:
        return [fix for fix in fixes if typed.casefold() in title(fix).casefold()]

    def filled(choice: TypedFix, text: str | None) -> None:
        if text:
            fix = ApplyFix(choice.finding.choosing(choice.fix.title, text))
            _answer(screen, Decision(step, (fix,)))

    async def picked(choice: Decision | TypedFix | None) -> None:
        if isinstance(choice, Decision):
            _answer(screen, choice)
        elif choice and choice.fix.blank:
            dialog = _reword_dialog(screen, step, choice.fix.blank.draft)
            await screen.app.push_screen(dialog, partial(filled, choice))

    picker = PickerScreen("Fixes", "choose a fix", matching, lambda f: Row([title(f)], lines=3))
    await screen.app.push_screen(picker, picked)


async def _dismiss_a_safe_fix(screen: QueueScreen, step: SafeFixes) -> None:
    """Preview dismissing one. That is a change of its own, so that the others can be applied."""

    def matching(typed: str) -> list[Finding]:
        wanted = typed.casefold()
        return [
            f for f in step.findings if wanted in f"{f.owner} {f.diagnostic.message}".casefold()
        ]

    def look(finding: Finding) -> Row:
        return Row([finding.diagnostic.message], tail=[(label(finding.owner), "muted")], lines=2)

    async def closed(outcome: Outcome | None) -> None:
        if outcome == "written":
            await screen.follower.catch_up()
        elif outcome:
            screen.complain(outcome)

    async def picked(finding: Finding | None) -> None:
        if finding:
            intent = Intent[WorkingTree](lambda source: dismiss(source.root, [finding.key]))
            with screen.explaining("Dismiss"):
                await propose(screen, screen.session, intent, closed)

    picker = PickerScreen("Never apply this safe fix", "type to narrow", matching, look)
    await screen.app.push_screen(picker, picked)


async def decide_many(screen: QueueScreen) -> None:
    progress = screen.progress

    def picked(batch: Batch | None) -> None:
        if not batch or not batch.decisions:
            return
        # The queue may have changed while the list was open.
        fresh = [
            decision
            for decision in batch.decisions
            if step_key(decision.step) in progress.steps
            and not any(why_stale(progress.source, action) for action in decision.actions)
        ]
        if chosen := progress.without_clashes(fresh):
            progress.decide(chosen)
        made = {step_key(decision.step) for decision in chosen}
        current = {step_key(decision.step) for decision in fresh}
        notices = []
        for decision in batch.decisions:
            if (key := step_key(decision.step)) not in made:
                why = "another decision needs it" if key in current else "its hook has changed"
                notices.append(f"Left open, as {why}: {quoted(rows.step_text(decision.step))}")
        done = paragraph(f"✔ {counted(len(chosen), 'decision')} made at once", "success")
        screen.say(done, notices=notices)

    await screen.app.push_screen(BatchScreen(progress), picked)


class _NothingToWrite(EngineError):
    """The decisions only turn proposals down, or keep what is kept already."""


async def preview(screen: QueueScreen) -> None:
    """Preview all decisions as one change. Once it is written, the review starts afresh."""
    session = screen.session
    decisions = list(screen.progress.decisions.values())
    deleted = ""

    def prepare(source: WorkingTree) -> Change:
        nonlocal deleted
        change = prepare_decisions(source, decisions)
        deleted = deletion_note(change.files)
        if not change.files:
            raise _NothingToWrite(" ".join(["No file needs to change.", *change.notes]))
        return change

    async def closed(outcome: Outcome | None) -> None:
        if outcome == "written":
            # The preview's toast, which is on its way, would cover the next cue.
            screen.app.call_later(screen.app.clear_notifications)
            lines = [f"✔ {counted(len(decisions), 'decision')} written"]
            if deleted:
                lines.append(deleted)
            if screen.progress.undecided():
                lines.append("the review goes on with the undecided ones")
            await _start_afresh(screen, decisions, paragraph("; ".join(lines), "success"))
        elif isinstance(outcome, _NothingToWrite):
            await _start_afresh(screen, decisions, paragraph(str(outcome), "muted"))
        elif outcome:
            screen.complain(outcome)

    try:
        await propose(screen, session, Intent(prepare), closed)
    except _NothingToWrite as outcome:
        await closed(outcome)


async def _start_afresh(screen: QueueScreen, done: list[Decision], *message: Row) -> None:
    """Take what is `done` out of the waiting proposal, and show what is left to review."""
    screen.progress.clear()
    screen.say(*message)
    screen.is_settling = True
    with screen.explaining("The proposal"):
        answered = proposals_answered(done)
        dropped = await asyncio.to_thread(lambda: settle(screen.session.snapshot(), answered))
        screen.add_notices(dropped)
    await screen.follower.catch_up()
    screen.is_settling = False


async def fetch_model(screen: QueueScreen) -> None:
    def answered(agreed: bool | None) -> None:
        if agreed:
            screen.session.download.start()

    await screen.app.push_screen(model_question(), answered)
