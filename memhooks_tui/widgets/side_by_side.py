"""Two versions of a text in aligned rows."""

from itertools import zip_longest

from memhooks_engine.core.diffing import opcodes
from memhooks_tui.widgets.row_list import Page
from memhooks_tui.widgets.rows import Row, Span


class Side(Page):
    """One of two pages that scroll together."""

    twin: "Side | None" = None

    def scrolled(self, top: int) -> None:
        if self.twin:
            self.twin.go_to(top)


def aligned(old: str, new: str) -> tuple[list[Row], list[Row]]:
    texts = [text.replace("\r\n", "\n").removesuffix("\n").split("\n") for text in (old, new)]
    sides: tuple[list[Row], list[Row]] = [], []
    for verb, *bounds in opcodes(*texts):
        for numbers in zip_longest(range(*bounds[:2]), range(*bounds[2:])):
            for side, number in enumerate(numbers):
                sides[side].append(_row(texts[side], number, None if verb == "equal" else side))
    return sides


def _row(lines: list[str], number: int | None, changed_side: int | None) -> Row:
    if number is None:
        return Row([])
    sign, style, band = {
        None: (" ", "", ""),
        0: ("-", "error", "removed"),
        1: ("+", "success", "added"),
    }[changed_side]
    lead: list[Span] = [(f"{number + 1:>3}", "muted"), (f"{sign} ", style)]
    return Row([(lines[number], style)], lead, band=band)
