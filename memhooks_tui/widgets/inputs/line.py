"""One-line text boxes: a plain one, one that completes, and one that searches an editor."""

import re
from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.keys import REPLACED_KEYS
from textual.widgets import Input, TextArea
from textual.widgets.text_area import Selection


class LineInput(Input):
    """A one-line text box that keeps typed characters from the screen's key bindings."""

    def check_consume_key(self, key: str, character: str | None) -> bool:
        """Textual finds no character for the keys that it renames, such as `slash` and `minus`."""
        if key == "question_mark" and self.restrict and not re.fullmatch(self.restrict, "?"):
            return False  # It cannot be typed here, so it is free to ask for help.
        return key in REPLACED_KEYS or super().check_consume_key(key, character)


class CompletingInput(LineInput):
    """Offers completions: Tab takes `offer`, and Ctrl+N goes on to the next of `offers`."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "complete", "Complete"),
        Binding("ctrl+n", "next_offer", show=False),
    ]

    def __init__(
        self,
        value: str = "",
        placeholder: str = "",
        complete: Callable[[str], list[str]] = lambda typed: [],
        separated: bool = False,
    ) -> None:
        """With `separated`, it holds several values with commas between them."""
        super().__init__(value, placeholder, compact=True, select_on_focus=False)
        self._complete = complete
        self._separated = separated
        self._settled = value  # Tab leaves a value alone that was not just typed.
        self._chosen = value, -1

    @property
    def word(self) -> str:
        """The value that is being typed."""
        return (self.value.rpartition(",")[2] if self._separated else self.value).lstrip()

    @property
    def offers(self) -> list[str]:
        taken = {word.strip() for word in self.value.split(",")[:-1] if self._separated}
        return [
            offer
            for offer in self._complete(self.word)
            if offer not in taken and offer.isprintable() and not (self._separated and "," in offer)
        ]

    @property
    def offer(self) -> str | None:
        offers = self.offers
        if offers and (steps := self._steps()) >= 0:
            return offers[steps % len(offers)]
        fresh = self.word and self.value != self._settled
        return offers[0] if fresh and offers and self._is_continued_by(offers[0]) else None

    def _is_continued_by(self, offer: str) -> bool:
        word = self.word.casefold()
        starts = (offer.casefold(), offer.casefold().rpartition("/")[2])
        return offer != self.word and any(start.startswith(word) for start in starts)

    def _steps(self) -> int:
        return self._chosen[1] if self._chosen[0] == self.value else -1

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "complete" or self.offer is not None

    def action_complete(self) -> None:
        if offer := self.offer:
            self._settled = self.value = self.value.removesuffix(self.word) + offer
            self._chosen = "", -1
            self.cursor_position = len(self.value)

    def action_next_offer(self) -> None:
        offer = self.offer
        self._chosen = self.value, self.offers.index(offer) + 1 if offer else 0
        self.post_message(self.Changed(self, self.value))

    def on_blur(self) -> None:
        self._settled = self.value

    def on_paste(self, event: events.Paste) -> None:
        event.text = " ".join(event.text.splitlines())  # Input would keep only the first line.


class TextSearch(LineInput):
    """Selects matches in an editor. Case counts only once a capital is typed."""

    def __init__(self, editor: TextArea) -> None:
        super().__init__(placeholder="search", id="search", compact=True)
        self._editor = editor
        self.display = False

    def step(self, direction: int) -> str:
        """Go to the next match, the previous or, with 0, the nearest. Says which it is."""
        editor = self._editor
        here = min(editor.selection)
        flags = re.IGNORECASE if self.value == self.value.lower() else re.NOFLAG
        pattern = re.compile(re.escape(self.value), flags)
        matches = [
            Selection((row, found.start()), (row, found.end()))
            for row, line in enumerate(editor.document.lines if self.value else ())
            for found in pattern.finditer(line)
        ]
        if not matches:
            editor.selection = Selection.cursor(here)
            return "no match" if self.value else ""
        number = sum(match.start < here for match in matches)
        if direction < 0 or (direction and editor.selection in matches):
            number += direction
        number %= len(matches)
        editor.selection = matches[number]
        editor.scroll_cursor_visible(center=True)
        return f"match {number + 1:,} of {len(matches):,}"
