"""Showing what a cue recalls: a list that asks the backend, and the dialog around it."""

import asyncio
import contextlib
import threading
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from operator import attrgetter
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message

from memhooks_engine.core.display import counted, quoted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.values import text_or_empty
from memhooks_engine.live.recall import LiveRecall
from memhooks_engine.memories.reading.locations import NoStore
from memhooks_engine.recall.interface import (
    Answer,
    RecalledMemory,
    RecallRequest,
    closeness,
    skipped_warning,
)
from memhooks_engine.recall.signs import why_nothing
from memhooks_engine.similarity.model import Progress, unreported
from memhooks_tui.screens.dialog import Dialog, ReadingScreen
from memhooks_tui.screens.form import FormEdited
from memhooks_tui.widgets.inputs.editable import Editable
from memhooks_tui.widgets.inputs.line import LineInput
from memhooks_tui.widgets.row_list import Page, RowList
from memhooks_tui.widgets.rows import Row, Span, paragraph, plain
from memhooks_tui.widgets.themes import FOCUSED_CURSOR

Result = TypeVar("Result")

# In seconds. A remote backend is asked only once the cursor or the typing has come to rest.
_CURSOR_REST = 0.2
_TYPING_REST = 0.8
_WAIT_FOR_MODEL = 1.5  # After that, the local store answers by words until the model is ready.
_POLL = 0.25
_WHOLE = 400  # lines


def in_daemon_thread(work: Callable[[], Result]) -> asyncio.Future[Result]:
    """Run `work` in a daemon thread. Quitting would wait for one of `asyncio.to_thread`."""
    outcome: Future[Result] = Future()

    def run() -> None:
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(work())
            except Exception as error:  # Whoever awaits the outcome gets it.
                outcome.set_exception(error)

    threading.Thread(target=run, name="recall", daemon=True).start()
    return asyncio.wrap_future(outcome)


async def answers_to(
    recall: LiveRecall, requests: Sequence[RecallRequest], progress: Progress = unreported
) -> AsyncIterator[list[Answer]]:
    """Yield the answers, and before them answers by words if the sentence model is slow.

    Raises the backend's failure.
    """
    recall.connect()
    ask = partial(recall.ask_all, requests, progress)
    prepared = in_daemon_thread(recall.prepare)
    try:
        await asyncio.wait([prepared], timeout=_WAIT_FOR_MODEL)
        if not prepared.done():
            yield await in_daemon_thread(ask)
        await prepared
    finally:
        prepared.cancel()
    yield await in_daemon_thread(ask)


def memory_row(memory: RecalledMemory) -> Row:
    """One line: how close the memory is, its headline, and a word for each caveat."""
    marks: list[Span] = []
    style = ""
    if memory.distant:
        marks.append((" poor match", "muted"))
        style = "muted"
    if memory.is_successor:
        marks.append((" replaces one below", "muted"))
    if memory.outdated:
        marks.append((f" {memory.outdated.split()[0]}", "warning"))  # "superseded" or "expired"
    if memory.excluded_by:
        marks = [(" hidden from agents", "warning")]
        style = "muted struck"
    score = (f"{closeness(memory.score):>10}  ", "muted" if style else "accent")
    return Row([(memory.headline, style)], [score], marks)


def memory_text(memory: RecalledMemory) -> Iterator[Row]:
    """A memory's caveats in full, and its whole text."""
    if memory.excluded_by:
        exclusion = quoted(memory.excluded_by)
        yield paragraph(f"Agents do not get it: it matches the exclusion {exclusion}", "warning")
    if memory.outdated:
        yield paragraph(f"Out of date: {memory.outdated}", "warning")
    for line in memory.text.removeprefix(f"# {memory.title}\n").strip().splitlines():
        yield Row([line], lines=_WHOLE)


def failure_row(failure: EngineError, retry: str) -> Row:
    """A backend's failure. `retry` says how to try again, and comes first so it is never cut."""
    if isinstance(failure, NoStore):
        return paragraph(f"Cues are answered from a store of memories, but {failure}.")
    return Row([(f"Not known; {retry}: ", "error strong"), (str(failure), "error")], lines=12)


class RecallList(RowList[RecalledMemory | Row], can_focus=False):
    """The memories that one request recalls, or why that is not known. It asks by itself.

    Without any store it has the class `no-store`, with which a screen can make it small.
    """

    has_cursor = False
    WITHOUT_REQUEST = "Select a cue to see the memories that it recalls."

    class StoreChanged(Message):
        """The class `no-store` has come or gone."""

    def __init__(
        self, recall: LiveRecall, retry: str, heading: str = "Recalled from", key: str = ""
    ) -> None:
        """`retry` tells how to try again after a failure. `key` opens the `RecallScreen`."""
        super().__init__("recalled")
        self.recall = recall
        self.request: RecallRequest | None = None
        self._retry = retry
        self._heading = heading
        self._key = key
        self._rest = _CURSOR_REST
        self._is_asking = False
        self._answer: Answer | None = None
        self._connection = recall.connection  # that gave the answer
        self._title = ""

    def draw(self, item: RecalledMemory | Row) -> Row:
        return item if isinstance(item, Row) else memory_row(item)

    def can_select(self, item: RecalledMemory | Row) -> bool:
        return not isinstance(item, Row)

    def on_mount(self) -> None:
        # The store's files may change, and another screen may ask, fail or try again.
        self.set_interval(_POLL, self.catch_up)

    def on_show(self) -> None:
        self.catch_up()

    def follow(self, request: RecallRequest | None, typed: bool = False) -> None:
        """Show what `request` recalls. A `typed` one is tried even after a failure."""
        if request != self.request:
            self.request = request
            self._rest = _TYPING_REST if typed else _CURSOR_REST
            self._answer = None
            self._is_asking = False
            self.workers.cancel_group(self, "recall")
            if typed and self.recall.failure:
                self.recall.try_again()
        self.catch_up()

    def catch_up(self) -> None:
        """Draw what is known, and start asking for what is not."""
        recall = self.recall
        request = self.request
        if request:
            recall.connect()
            if self._connection != recall.connection:
                self._connection = recall.connection
                self._answer = None
            known = recall.known(request)
            # An outdated answer stays until the next, unless there will be none.
            self._answer = known or (None if recall.failure else self._answer)
            # A cue that nobody is looking at is not sent away.
            is_wanted = not recall.is_remote or (self.screen.is_active and self.region)
            if is_wanted and not (known or recall.failure or self._is_asking):
                self._is_asking = True
                self.run_worker(partial(self._ask, request), group="recall")  # type: ignore[arg-type]
        self._draw()

    async def _ask(self, request: RecallRequest) -> None:
        if self.recall.is_remote:
            await asyncio.sleep(self._rest)
        with contextlib.suppress(EngineError):  # It is kept as `recall.failure`.
            async for (answer,) in answers_to(self.recall, [request]):
                self._answer = answer
                self._draw()
        self._is_asking = False
        self.catch_up()

    def _draw(self) -> None:
        items = list(self._items())
        if items != self.items:
            self.show(items, restart=True)
            self.cursor_moved()
        no_store = isinstance(self.recall.failure, NoStore)
        if no_store != self.has_class("no-store"):
            self.set_class(no_store, "no-store")
            self.post_message(self.StoreChanged())
        title = f"{self._heading} {self.recall.source}"
        if self._answer and self._answer.ranked_by in ("meaning", "words"):
            title += f", by {self._answer.ranked_by}"
        elif self._answer and self._is_asking:
            title += ", asking again…"
        if self._answer and self._answer.skipped:
            title += f"; {counted(len(self._answer.skipped), 'unreadable file')} skipped"
        if no_store:
            title = "No memories to recall"
        if no_store and self._key:
            title += f"; {self._key} says why"
        if title != self._title:
            self._title = title
            is_boxed = self.styles.border_left[0]  # Textual pads a title only between corners.
            self.border_title = plain(title if is_boxed else f" {title} ")

    def _items(self) -> Iterator[RecalledMemory | Row]:
        answer = self._answer
        if not self.request:
            yield paragraph(self.WITHOUT_REQUEST, "faint")
        elif answer and answer.not_asked:
            yield paragraph(f"Not asked: {answer.not_asked}", "warning")
        elif answer:
            if not answer.memories:
                yield paragraph(f"It {why_nothing(answer)}.", "muted")
            yield from sorted([*answer.memories, *answer.withheld], key=attrgetter("distant"))
        elif failure := self.recall.failure:
            yield failure_row(failure, self._retry)
        else:
            yield paragraph("Asking…", "muted")

    def cursor_moved(self) -> None:
        if self.has_cursor:  # The pane or screen around it has a list and a cursor of its own.
            super().cursor_moved()


class DraftRecall(RecallList):
    """What a cue would recall with the text that is being typed for it."""

    WITHOUT_REQUEST = "Type the cue to see the memories that it would recall."

    def __init__(self, recall: LiveRecall, request: RecallRequest, text: str) -> None:
        """`request` is that of the cue as it is written, with `text`. A new cue has no text."""
        super().__init__(recall, "typing tries again", "Would recall from")
        self._written = request
        self._written_text = text

    def on_mount(self) -> None:
        if not self.request:
            self.retype(self._written_text)

    def retype(self, text: str) -> None:
        if not text.strip():
            self.follow(None)
        elif text.split() == self._written_text.split():
            self.follow(self._written)
        else:
            self.follow(self._written.reworded(text.strip()), typed=True)

    def on_form_edited(self, message: FormEdited) -> None:
        self.retype(text_or_empty(message.values.get("query")))


class _Choices(RecallList):
    """Has a cursor, and also names the settings that had no effect and the skipped memories."""

    has_cursor = True
    UNFOCUSED = FOCUSED_CURSOR  # The keys move it while the text box has the focus.

    def _items(self) -> Iterator[RecalledMemory | Row]:
        yield from super()._items()
        for note in self._answer.unhonoured if self._answer else ():
            yield paragraph(f"⚠ {note}", "warning")
        if self._answer and self._answer.skipped:
            yield paragraph(f"⚠ {skipped_warning([self._answer])}", "warning")


class RecallScreen(Dialog[RecalledMemory]):
    """A question to change freely, what it recalls, and the text of the selected memory.

    With `opens_local`, Enter on a memory of the local store closes it with that memory.
    """

    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Open the memory", priority=True),
        Binding("down,ctrl+n", "move(1)", "Next", priority=True),
        Binding("up", "move(-1)", show=False, priority=True),
        Binding("escape", "cancel", "Close", priority=True),
    ]

    def __init__(
        self, recall: LiveRecall, request: RecallRequest, opens_local: bool = False
    ) -> None:
        super().__init__("What this cue recalls")
        self.box.border_subtitle = "type to try other words; nothing is written"
        self._recall = recall
        self._request = request
        self._opens_local = opens_local
        self._written = Editable(" ".join(request.text.split()) or request.query, one_line=True)
        self._input = LineInput(self._written.shown, "a question", compact=True)
        self._choices = _Choices(recall, "Enter tries again")
        self._text = Page("memory-text")
        self._text.can_focus = False

    def contents(self) -> ComposeResult:
        yield from (self._input, self._choices, self._text)

    def on_mount(self) -> None:
        self._recall.try_again()
        self._choices.follow(self._request)

    def on_input_changed(self) -> None:
        typed = self._input.value
        if typed == self._written.shown:
            self._choices.follow(self._request)
        else:
            self._choices.follow(replace(self._request, text=typed.strip(), names=()), typed=True)

    def on_row_list_highlighted(self) -> None:
        memory = self._choices.selected
        rows = list(memory_text(memory)) if isinstance(memory, RecalledMemory) else []
        self._text.display = bool(rows)
        self._text.border_title = plain(" Text of the selected memory ")
        self._text.show(rows, restart=True)

    def action_move(self, step: int) -> None:
        self._choices.action_move(step)

    async def action_open(self) -> None:
        memory = self._choices.selected
        if not isinstance(memory, RecalledMemory):
            self._recall.try_again()
            self._choices.catch_up()
        elif self._opens_local and not self._recall.is_remote:
            self.finish(memory)
        else:
            title = f"A memory from {self._recall.source}"
            await self.app.push_screen(ReadingScreen(title, list(memory_text(memory))))

    async def on_row_list_opened(self) -> None:
        await self.action_open()
