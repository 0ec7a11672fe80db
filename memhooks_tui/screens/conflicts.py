"""Settling the conflicts of a merge: take a side, keep both, or type the result."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import TextArea

from memhooks_engine.core.diffing import opcodes
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.merging.conflicts import Answer, Answers, ConflictingPart, Edited, Side
from memhooks_tui.screens.dialog import Dialog
from memhooks_tui.widgets.inputs.editable import Editable
from memhooks_tui.widgets.row_list import FittedPage
from memhooks_tui.widgets.rows import Row, paragraph


class ConflictScreen(Dialog[Answers]):
    """Shows one conflict at a time. The last answer closes it."""

    AUTO_FOCUS = "Page"
    TERMS = {
        "conflict": "Both sides changed this part; choose the version that stays",
        "Base": "As it was before either change",
        "Ours": "One side's version; beside it stands whose that is",
        "Theirs": "The other side's version. Lines that differ from Base are tinted",
        "1 of 2": "Which conflict this is. Nothing is written before the last is answered",
    }
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("o", "choose('ours')", "Ours"),
        Binding("t", "choose('theirs')", "Theirs"),
        Binding("b", "choose('base')", "Base"),
        Binding("a", "choose('both')", "Keep both"),
        Binding("e", "edit", "Edit"),
        Binding("left,h,backspace", "back", "Back", key_display="←"),
    ]

    def __init__(
        self,
        title: str,
        items: Sequence[ConflictingPart],
        ours: str,
        theirs: str,
        check: Callable[[Answers], object] = lambda _: None,
    ) -> None:
        """`ours` and `theirs` say whose those sides are. `check` raises for unusable answers."""
        super().__init__(title)
        self._items = items
        self._whose = ours, theirs
        self._check = check
        self._chosen: list[Answer] = []
        self._page = FittedPage()

    def contents(self) -> ComposeResult:
        yield self._page

    def on_mount(self) -> None:
        self._show()

    @property
    def _item(self) -> ConflictingPart:
        return self._items[len(self._chosen)]

    def _show(self) -> None:
        item = self._item
        self.box.border_subtitle = f"{len(self._chosen) + 1} of {len(self._items)}"
        rows = [
            paragraph(str(item), "strong"),
            *_version("b", "Base", "before either change", item.base, item.base),
            *_both_sides(item, self._whose, keys=("o", "t")),
        ]
        self._page.show(rows, restart=True)
        self.complain("")
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "back":
            return bool(self._chosen)
        return parameters != ("both",) or self._item.can_keep_both

    async def action_choose(self, side: Side) -> None:
        try:
            await self._require_usable(side)
        except EngineError as error:
            self.complain(error)
        else:
            self._take(side)

    def action_edit(self) -> None:
        self.app.push_screen(
            AnswerEditor(self._item, self._whose, self._require_usable), self._take
        )

    async def _require_usable(self, answer: Answer) -> None:
        if isinstance(answer, Edited) and self._item.is_yaml:
            answer.yaml_value()
        answers = dict(zip(self._items, [*self._chosen, answer], strict=False))
        await asyncio.to_thread(self._check, answers)

    def _take(self, answer: Answer | None) -> None:
        if answer is None:
            return
        if len(self._chosen) + 1 == len(self._items):
            self.finish(dict(zip(self._items, [*self._chosen, answer], strict=True)))
        else:
            self._chosen.append(answer)
            self._show()

    def action_back(self) -> None:
        self._chosen.pop()
        self._show()

    def unsaved(self) -> object:
        return tuple(self._chosen) or None


class AnswerEditor(Dialog[Edited]):
    """Lets a person type what takes the place of both sides of one conflict."""

    AUTO_FOCUS = "TextArea"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+s", "use", "Use this", priority=True)]

    def __init__(
        self,
        item: ConflictingPart,
        whose: tuple[str, str],
        check: Callable[[Edited], Awaitable[None]],
    ) -> None:
        super().__init__(f"Edit {item.where}")
        self.box.border_subtitle = "an empty text deletes it"
        self._check = check
        self._text = Editable(_first_draft(item))
        self._editor = TextArea(self._text.shown)
        self._editor.border_title = "Result"
        self._sides = FittedPage()
        self._rows = list(_both_sides(item, whose, keys=(" ", " ")))

    def contents(self) -> ComposeResult:
        yield self._sides
        yield self._editor

    def on_mount(self) -> None:
        self._sides.show(self._rows)

    async def action_use(self) -> None:
        answer = Edited(self._text.restore(self._editor.text))
        try:
            await self._check(answer)
        except EngineError as error:
            self.complain(error)
        else:
            self.finish(answer)

    def unsaved(self) -> object:
        return None if self._editor.text == self._text.shown else self._editor.text


def _first_draft(item: ConflictingPart) -> str:
    """Lines of text start as both sides' lines, and anything else as one side's value."""
    if item.can_keep_both and not item.missing_item:
        return f"{item.ours}{item.theirs}"
    return item.ours or item.theirs or ""


def _both_sides(
    item: ConflictingPart, whose: tuple[str, str], keys: tuple[str, str]
) -> Iterator[Row]:
    yield from _version(keys[0], "Ours", whose[0], item.ours, item.base)
    yield from _version(keys[1], "Theirs", whose[1], item.theirs, item.base)


def _version(key: str, name: str, whose: str, text: str | None, base: str | None) -> Iterator[Row]:
    """The rows of one version, with the lines that differ from the base marked."""
    title = [(name, "strong accent"), (f"  {whose}", "muted")]
    yield Row(title, [(f" {key} ", "strong warning")], gap=True)
    if text is None:
        yield Row([("not there" if base is None else "no longer here", "faint")], ["   "])
        return
    lines = text.splitlines()
    for verb, _, _, start, end in opcodes((base or "").splitlines(), lines):
        for line in lines[start:end]:
            yield Row([line], ["   "], lines=40, band="" if verb == "equal" else "added")
