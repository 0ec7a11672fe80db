"""Choosing a side for each item that a merge has left open."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from memhooks_engine.core.diffing import opcodes
from memhooks_engine.core.merging.conflicts import Answers, OpenItem, Side
from memhooks_tui.screens.dialog import Dialog
from memhooks_tui.widgets.fitted import FittedPage
from memhooks_tui.widgets.rows import Row, paragraph


class ConflictScreen(Dialog[Answers]):
    """One item at a time. The last choice closes it."""

    AUTO_FOCUS = "Page"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("o", "choose('ours')", "Ours"),
        Binding("t", "choose('theirs')", "Theirs"),
        Binding("b", "choose('base')", "Base"),
        Binding("a", "choose('both')", "Both"),
        Binding("left,h,backspace", "back", "Back", key_display="←"),
    ]

    def __init__(self, title: str, items: Sequence[OpenItem], ours: str, theirs: str) -> None:
        """`ours` and `theirs` say whose those sides are."""
        super().__init__(title)
        self._items, self._whose = items, (ours, theirs)
        self._chosen: list[Side] = []
        self._page = FittedPage()

    def contents(self) -> ComposeResult:
        yield self._page

    def on_mount(self) -> None:
        self._show()

    @property
    def _item(self) -> OpenItem:
        return self._items[len(self._chosen)]

    def _show(self) -> None:
        item, (ours, theirs) = self._item, self._whose
        self.box.border_subtitle = f"{len(self._chosen) + 1} of {len(self._items)}"
        rows = [
            paragraph(str(item), "strong"),
            *_version("b", "Base", "before either change", item.base, item.base),
            *_version("o", "Ours", ours, item.ours, item.base),
            *_version("t", "Theirs", theirs, item.theirs, item.base),
        ]
        self._page.show(rows, restart=True)
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "back":
            return bool(self._chosen)
        return parameters != ("both",) or self._item.can_keep_both

    def action_choose(self, side: Side) -> None:
        if len(self._chosen) + 1 == len(self._items):
            self.finish(dict(zip(self._items, [*self._chosen, side], strict=True)))
        else:
            self._chosen.append(side)
            self._show()

    def action_back(self) -> None:
        self._chosen.pop()
        self._show()

    def unsaved(self) -> object:
        return tuple(self._chosen) or None


def _version(key: str, name: str, whose: str, text: str | None, base: str | None) -> Iterator[Row]:
    title = [(name, "strong accent"), (f"  {whose}", "muted")]
    yield Row(title, [(f" {key} ", "strong warning")], gap=True)
    if text is None:
        yield Row([("not there" if base is None else "deleted", "faint")], ["   "])
        return
    old, lines = (base or "").splitlines(), text.splitlines()
    for verb, _, _, start, end in opcodes(old, lines):
        for line in lines[start:end]:
            yield Row([line], ["   "], lines=40, band="" if verb == "equal" else "added")
