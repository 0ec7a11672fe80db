"""The review's questions: a cue's new text, which steps to decide at once, and the download."""

from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import TextArea

from memhooks_engine.core.display import counted
from memhooks_engine.core.values import trim
from memhooks_engine.hooks.pruning.actions import Delete
from memhooks_engine.hooks.pruning.progress import ReviewProgress
from memhooks_engine.hooks.pruning.queue import QueueEntry
from memhooks_engine.hooks.pruning.steps import (
    Decision,
    SafeFixes,
    Step,
    folder_of_step,
    is_proposed,
    keeping,
    reason_titles,
    step_key,
)
from memhooks_engine.similarity import model
from memhooks_tui.hooks.pruning import rows
from memhooks_tui.hooks.recalling import DraftRecall
from memhooks_tui.screens.dialog import Dialog, QuestionScreen
from memhooks_tui.screens.picker import PickerScreen
from memhooks_tui.widgets.inputs.editable import Editable
from memhooks_tui.widgets.row_list import FittedPage, Page
from memhooks_tui.widgets.rows import Row, label, paragraph

_BATCH_STYLES = {"Accept": "accent", "Keep": "success", "Delete": "error", "Go back": "muted"}


class RewordScreen(Dialog[str]):
    """Asks for a cue's new text, with the present one above it, and what it recalls below."""

    AUTO_FOCUS = "TextArea"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "confirm", "Reword", priority=True)]

    def __init__(self, present: str, draft: str, recalled: DraftRecall | None) -> None:
        super().__init__("Reword the cue")
        self.box.border_subtitle = "Ctrl+U clears the text"
        self._present = FittedPage()
        self._present.can_focus = False
        self._present.show([Row([present], [("Now  ", "muted")], lines=5)])
        self._recalled = recalled
        self._draft = Editable(draft, one_line=True)
        self._editor = TextArea(self._draft.shown, compact=True, highlight_cursor_line=False)

    def contents(self) -> ComposeResult:
        yield self._present
        yield self._editor
        if self._recalled:
            yield self._recalled

    def on_mount(self) -> None:
        self._editor.move_cursor(self._editor.document.end)
        self.on_text_area_changed()

    def on_text_area_changed(self) -> None:
        if self._recalled:
            self._recalled.retype(self._draft.restore(self._editor.text))

    def unsaved(self) -> str | None:
        return None if self._editor.text == self._draft.shown else self._editor.text

    def action_confirm(self) -> None:
        if text := trim(self._draft.restore(" ".join(self._editor.text.splitlines()))):
            self.finish(text)
        else:
            self.complain("type the new text first")


class Batch(NamedTuple):
    """Decisions that are made at once."""

    verb: str  # a key of `_BATCH_STYLES`
    selection: str  # which steps they are for
    decisions: list[Decision]

    @property
    def title(self) -> str:
        noun = "suggestion" if self.verb == "Accept" else "cue"
        return f"{self.verb} {counted(len(self.decisions), noun)}" if self.decisions else self.verb


def _batches(progress: ReviewProgress) -> Iterator[Batch]:
    """The ways to decide many open steps. The first is preselected, so it is always a safe one."""
    steps = progress.undecided()
    sure = {step_key(decision.step): decision for decision in progress.sure_suggestions()}

    def accepting(some: Sequence[Step], selection: str) -> Batch:
        return Batch("Accept", selection, [sure[key] for key in map(step_key, some) if key in sure])

    def kept(some: Sequence[Step], selection: str) -> Batch:
        return Batch("Keep", selection, [keeping(step) for step in _cues_among(some)])

    def deleting(some: Sequence[Step], selection: str) -> Batch:
        decisions = [Decision(step, (Delete(step.cue),)) for step in _cues_among(some)]
        return Batch("Delete", selection, decisions)

    safe = []
    if proposed := [step for step in steps if is_proposed(step)]:
        fixes = [step for step in steps if isinstance(step, SafeFixes)]
        everything = "all that your agent proposes" + (", and the safe fixes" if fixes else "")
        safe.append(accepting([*fixes, *proposed], everything))
    unflagged = [step for step in _cues_among(steps) if not progress.is_flagged(step)]
    safe.append(kept(unflagged, "all that nothing marks as suspect"))
    safe.append(accepting(steps, "all proposals and fixes, but no guesses"))
    yield from safe
    if not any(batch.decisions for batch in safe):
        yield Batch("Go back", "to decide one by one: all that are left are suspect", [])
    if len(unflagged) < len(_cues_among(steps)):
        yield kept(steps, "all that are left, the suspect ones too")

    by_reason: dict[str, list[Step]] = {}
    by_folder: dict[str, list[Step]] = {}
    for step in steps:
        for title in reason_titles(step):
            by_reason.setdefault(title, []).append(step)
        if folder := folder_of_step(step):
            by_folder.setdefault(f"folder: {label(folder)}", []).append(step)
    for title, some in by_reason.items():
        selection = f"reason: {title}"
        yield accepting(some, selection)
        yield kept(some, selection)
        suspects = [step for step in _cues_among(some) if step.is_dispensable_for(title)]
        yield deleting(suspects, selection)
    for selection, some in sorted(by_folder.items()):
        yield accepting(some, selection)
        yield kept(some, selection)
        yield deleting(some, selection)


def _cues_among(steps: Sequence[Step]) -> list[QueueEntry]:
    return [step for step in steps if isinstance(step, QueueEntry)]


class BatchScreen(PickerScreen[Batch]):
    """Offers to decide many steps, as they were when it opened, and lists what a choice covers."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "pagedown", "scroll_covered(1)", "Scroll the cues", key_display="PgDn", priority=True
        ),
        Binding("pageup", "scroll_covered(-1)", show=False, priority=True),
    ]

    def __init__(self, progress: ReviewProgress) -> None:
        hint = "type to narrow: accept, keep, delete, a reason or a folder"
        super().__init__("Decide many at once", hint, self._matching, _batch_row)
        self._progress = progress
        self._batches = [b for b in _batches(progress) if b.decisions or b.verb == "Go back"]
        self._covered = Page("covered")
        self._covered.can_focus = False

    def contents(self) -> ComposeResult:
        yield from super().contents()
        yield self._covered

    def _matching(self, typed: str) -> list[Batch]:
        words = typed.casefold().split()
        return [
            batch
            for batch in self._batches
            if all(word in f"{batch.title} {batch.selection}".casefold() for word in words)
        ]

    def highlighted(self, item: Batch | None) -> None:
        decisions = item.decisions if item else []
        self._covered.border_title = " What this choice covers "
        self._covered.display = bool(decisions)
        covered = [rows.covered_row(decision, self._progress) for decision in decisions]
        self._covered.show(covered, restart=True)

    def action_scroll_covered(self, direction: int) -> None:
        self._covered.action_page(direction)


def _batch_row(batch: Batch) -> Row:
    return Row([batch.selection], [(f"{batch.title:<24}", _BATCH_STYLES[batch.verb])])


def model_question() -> QuestionScreen:
    """Ask before the sentence model is downloaded."""
    chosen = model.chosen_model()
    size = f" ({model.DEFAULT_MEGABYTES} MB)" if chosen.name == model.DEFAULT_NAME else ""
    explanation = [
        paragraph("The model finds cues that ask the same in other words."),
        paragraph(
            f"{chosen.name}{size} comes once from Hugging Face, into your cache folder. "
            "It runs on this machine: no text of the repository leaves it.",
            gap=True,
        ),
    ]
    return QuestionScreen("Download the sentence model?", explanation, "y downloads")
