"""A form over plain fields. Only the fields that were changed are written."""

import asyncio
import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.events import DescendantFocus
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input, Label, TextArea

from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.merging.conflicts import Answers
from memhooks_engine.core.merging.rebasing import FieldConflict
from memhooks_engine.core.values import Fields
from memhooks_engine.hooks.search.vocabulary import Vocabulary
from memhooks_tui.screens.conflicts import ConflictScreen
from memhooks_tui.screens.preview import Outcome, ProposingDialog
from memhooks_tui.screens.workspace import Intent, State, Workspace
from memhooks_tui.widgets.inputs import fields
from memhooks_tui.widgets.inputs.field_editors import FieldEditor, Options, editor_for
from memhooks_tui.widgets.inputs.fields import FormField
from memhooks_tui.widgets.inputs.line import CompletingInput
from memhooks_tui.widgets.row_list import Page
from memhooks_tui.widgets.rows import Row, Span

_WAIT_FOR_SCAN = 2  # seconds; after that, a preview goes ahead without doubts


@dataclass
class FormEdited(Message, bubble=False):
    """Tells a form's panels what the fields hold."""

    values: Fields


class FormScreen(ProposingDialog[State]):
    """Edits `values` through the fields of `form`, and previews what `intent_for` makes of them."""

    AUTO_FOCUS = ".first Input, .first TextArea, .first Options"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", "Preview", priority=True),
        Binding("ctrl+s", "preview_text", "Preview", priority=True),
        Binding("ctrl+s", "submit", show=False, priority=True),
        Binding("tab", "advance", "Next", priority=True),
        Binding("shift+tab", "app.focus_previous", show=False, priority=True),
        Binding("down", "step(1)", show=False, priority=True),
        Binding("up", "step(-1)", show=False, priority=True),
    ]

    def __init__(
        self,
        title: str,
        workspace: Workspace[State],
        form: list[FormField],
        values: Fields,
        intent_for: Callable[[Fields], Intent[State]],
        vocabulary: Callable[[], Vocabulary],
        folder: str = folders.ROOT,
        start: str = "",
        panels: Sequence[Widget] = (),
    ) -> None:
        """`vocabulary` runs off the interface's thread. The `panels` stand below the fields."""
        super().__init__(title, workspace)
        self.form = form
        self.values = values
        self.answers: Answers = {}  # for fields that a rival changed as well
        self._intent_for = intent_for
        self._folder = folder
        self._panels = panels
        self._load = vocabulary
        self._vocabulary = Vocabulary({})
        self._editors = [
            editor_for(field, fields.value_of(field, values, form), self._complete)
            for field in form
        ]
        first = next((e for e in self._editors if e.field.path == (start,)), self._editors[0])
        first.add_class("first", update=False)
        self._labels = [Label(field.label, markup=False) for field in form]
        self._written_words = {word for editor in self._editors for word in _words(editor)}
        self._accepted: list[str] = []
        self._advice = Page("advice")
        self._advice.can_focus = False
        self._advice.styles.height = 1

    def contents(self) -> ComposeResult:
        with VerticalScroll(can_focus=False):
            for label, editor in zip(self._labels, self._editors, strict=True):
                yield Horizontal(label, editor, classes="field")
        yield self._advice
        yield from self._panels

    def on_mount(self) -> None:
        self._loading = asyncio.ensure_future(self._load_vocabulary())
        self.run_worker(self._loading)

    async def _load_vocabulary(self) -> None:
        with self.explaining("Completion"):
            self._vocabulary = await asyncio.to_thread(self._load)
        self.edited()

    def _complete(self, kind: str, typed: str) -> list[str]:
        return self._vocabulary.complete(kind, typed)

    def _doubts(self, editor: FieldEditor) -> list[str]:
        """Warnings about the newly typed words that look like typos."""
        new = (word for word in _words(editor) if word not in self._written_words)
        return list(filter(None, (self._vocabulary.doubt(*word, self._folder) for word in new)))

    @on(Input.Changed)
    @on(TextArea.Changed)
    @on(Options.Changed)
    def edited(self) -> None:
        self.advise()
        for panel in self._panels:
            with contextlib.suppress(EngineError):
                panel.post_message(FormEdited(self._edited_values()))

    @on(DescendantFocus)
    def advise(self) -> None:
        """Show completions for the focused field or, while there are none, the first warning."""
        offers = list[str]()
        offer = None
        if isinstance(focused := self.focused, CompletingInput):
            offers = [each for each in focused.offers if each != focused.word]
            offer = focused.offer
        doubts = []
        for label, editor in zip(self._labels, self._editors, strict=True):
            own = [] if offer and editor.has_focus_within else self._doubts(editor)
            if label.has_class("doubted") != bool(own):
                label.set_class(bool(own), "doubted")
                label.update(f"{editor.field.label} ⚠" if own else editor.field.label)
            doubts += own
        doubts = [doubt for doubt in doubts if doubt not in self._accepted]
        row = Row([(f"⚠ {doubts[0]}", "warning")] if doubts else [])
        if offer or (offers and not doubts):
            start = offers.index(offer) if offer in offers else 0
            shown: list[Span] = [
                (f"[{each}]  ", "accent strong") if each == offer else (f"{each}  ", "muted")
                for each in offers[start:] + offers[:start]
            ]
            keys = "Tab takes · Ctrl+N next" if offer else "Ctrl+N chooses"
            row = Row(shown, tail=[(keys, "muted")])
        self._advice.show([row])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """In a text, Enter starts a line, and the arrows leave it only at its ends."""
        if action == "step" and isinstance(text := self.focused, TextArea):
            at_top = text.navigator.is_first_wrapped_line(text.cursor_location)
            at_end = text.navigator.is_last_wrapped_line(text.cursor_location)
            return at_end if parameters == (1,) else at_top
        in_text = isinstance(self.focused, TextArea)
        return {"submit": not in_text, "preview_text": in_text}.get(action, True)

    async def action_submit(self) -> None:
        """Preview, unless a value looks like a typo: then warn, and accept it on the next Enter."""
        self.answers = {}  # Whoever comes back to the form may want to choose anew.
        await self._catch_up()
        await asyncio.wait([self._loading], timeout=_WAIT_FOR_SCAN)
        doubted = [(editor, doubt) for editor in self._editors for doubt in self._doubts(editor)]
        doubts = [doubt for _, doubt in doubted]
        if set(doubts) <= set(self._accepted):
            await self.action_preview()
            return
        self._accepted = doubts
        self.advise()
        if not doubted[0][0].has_focus_within:
            self.set_focus(doubted[0][0].stops()[0])
        sentences = map(_as_sentence, doubts)
        self.complain(f"{' '.join(sentences)} Enter again keeps it.", "⚠")

    def previewed(self, outcome: Outcome | None) -> None:
        super().previewed(outcome)
        if isinstance(outcome, FieldConflict):
            whose = "what you typed", "what another program wrote"
            asking = ConflictScreen("Changed while you typed", outcome.items, *whose)
            self.app.push_screen(asking, self._answered)

    async def _answered(self, answers: Answers | None) -> None:
        if answers:
            self.answers = {**self.answers, **answers}
            await self.action_preview()

    async def action_preview_text(self) -> None:
        await self.action_submit()

    async def _catch_up(self) -> None:
        """Wait for typed letters to arrive, since keys with priority overtake them."""
        done = asyncio.Event()
        if self.focused and self.focused.call_later(done.set):
            await done.wait()

    async def action_advance(self) -> None:
        await self._catch_up()
        if isinstance(self.focused, CompletingInput) and self.focused.offer:
            self.focused.action_complete()
        else:
            self.focus_next()

    def action_step(self, direction: int) -> None:
        stops = [stop for editor in self._editors for stop in editor.stops()]
        row = self.focused and self.focused.parent
        here = next((n for n, stop in enumerate(stops) if stop.parent is row), 0)
        self.set_focus(stops[(here + direction) % len(stops)])

    def unsaved(self) -> object:
        typed = [editor.typed() for editor in self._editors]
        return typed if any(each is not None for each in typed) else None

    def _edited_values(self, focus_fault: bool = False) -> Fields:
        values = self.values
        for editor in self._editors:
            try:
                if editor.typed() is not None:
                    values = fields.with_value(editor.field, editor.value(), values, self.form)
            except EngineError as error:
                if focus_fault and not editor.has_focus_within:
                    self.set_focus(editor.stops()[0])
                raise EngineError(f"{editor.field.label}: {error}") from None
        return values

    def intent(self) -> Intent[State]:
        return self._intent_for(self._edited_values(focus_fault=True))


def _as_sentence(text: str) -> str:
    ending = "" if text.endswith("?") else "."
    return text[0].upper() + text[1:] + ending


def _words(editor: FieldEditor) -> Iterator[tuple[str, str]]:
    with contextlib.suppress(EngineError):  # What cannot be read is refused at the preview.
        yield from editor.words()
