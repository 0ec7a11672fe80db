"""The review's questions: a cue's new text, which steps to decide at once, and the download."""

from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import TextArea

from memhooks_engine.core.display import counted
from memhooks_engine.core.values import trim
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
)
from memhooks_engine.similarity import model
from memhooks_tui.hooks.recalling import DraftRecall
from memhooks_tui.screens.dialog import Dialog, QuestionScreen
from memhooks_tui.screens.picker import PickerScreen
from memhooks_tui.widgets.inputs.editable import Editable
from memhooks_tui.widgets.row_list import FittedPage
from memhooks_tui.widgets.rows import Row, label, paragraph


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

    title: str
    selection: str  # which steps they are for
    decisions: list[Decision]


def _batches(progress: ReviewProgress) -> Iterator[Batch]:
    """The ways to decide many open steps: all of a kind, then by reason, then by folder."""
    steps = progress.undecided()
    proposed = [step for step in steps if is_proposed(step)]
    safe = [step for step in steps if isinstance(step, SafeFixes)]

    def accepting(some: Sequence[Step], selection: str) -> Batch:
        decisions = [decision for step in some if (decision := progress.suggestion(step))]
        return Batch(f"Accept {counted(len(decisions), 'suggestion')}", selection, decisions)

    def kept(some: Sequence[Step], selection: str) -> Batch:
        decisions = [keeping(step) for step in some if isinstance(step, QueueEntry)]
        return Batch(f"Keep {counted(len(decisions), 'cue')}", selection, decisions)

    if proposed:
        everything = "all that your agent proposes" + (", and the safe fixes" if safe else "")
        yield accepting([*safe, *proposed], everything)
    unsuggested = [step for step in steps if not progress.suggestion(step)]
    unsuspected = [step for step in unsuggested if not progress.open_findings(step)]
    yield kept(unsuspected, "all with no proposal or open finding")
    yield accepting(steps, "all proposals and fixes")
    yield kept(steps, "all that are left")

    by_reason: dict[str, list[Step]] = {}
    by_folder: dict[str, list[Step]] = {}
    for step in steps:
        for title in reason_titles(step):
            by_reason.setdefault(f"reason: {title}", []).append(step)
        if folder := folder_of_step(step):
            by_folder.setdefault(f"folder: {label(folder)}", []).append(step)
    for selection, some in [*by_reason.items(), *sorted(by_folder.items())]:
        yield accepting(some, selection)
        yield kept(some, selection)


def batch_picker(progress: ReviewProgress) -> PickerScreen[Batch]:
    """Offer to accept or keep many steps. It answers with the steps as they were when it opened."""
    batches = [batch for batch in _batches(progress) if batch.decisions]

    def matching(typed: str) -> list[Batch]:
        words = typed.casefold().split()
        return [
            batch
            for batch in batches
            if all(word in f"{batch.title} {batch.selection}".casefold() for word in words)
        ]

    def look(batch: Batch) -> Row:
        style = "success" if batch.title.startswith("Keep") else "accent"
        return Row([batch.selection], [(f"{batch.title:<24}", style)])

    hint = "type to narrow: accept, keep, a reason or a folder"
    return PickerScreen("Decide many at once", hint, matching, look)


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
