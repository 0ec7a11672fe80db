"""Asking before the sentence model is downloaded."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from memhooks_engine.similarity import model
from memhooks_tui.screens.dialog import Dialog
from memhooks_tui.widgets.fitted import FittedPage
from memhooks_tui.widgets.rows import paragraph


class ModelConsentScreen(Dialog[bool]):
    AUTO_FOCUS = "FittedPage"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "agree", "Download", priority=True),
        Binding("n,q", "cancel", show=False),
    ]

    def __init__(self) -> None:
        super().__init__("Download the sentence model?")
        self.box.border_subtitle = "y downloads, Esc cancels"

    def contents(self) -> ComposeResult:
        chosen = model.chosen_model()
        page = FittedPage()
        size = f" ({model.DEFAULT_MEGABYTES} MB)" if chosen.name == model.DEFAULT_NAME else ""
        page.items = [
            paragraph("The model finds cues that ask the same in other words."),
            paragraph(
                f"{chosen.name}{size} comes once from Hugging Face, into your cache folder. "
                "It runs on this machine: no text of the repository leaves it.",
                gap=True,
            ),
        ]
        yield page

    def action_agree(self) -> None:
        self.finish(True)
