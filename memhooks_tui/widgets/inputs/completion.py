"""A line of input that completes what is typed."""

from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType

from memhooks_tui.widgets.inputs.line import LineInput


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
