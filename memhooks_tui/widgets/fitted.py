"""Lists that are as tall as their rows, for dialogs."""

from collections.abc import Hashable, Sequence

from rich.style import Style
from textual.geometry import Size

from memhooks_tui.widgets.row_list import Item, Page, RowList
from memhooks_tui.widgets.rows import Row, lay_out


class Fitted(RowList[Item]):
    """A list as tall as its rows. Give it `height: auto`; it scrolls past its `max-height`."""

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        height, room = 0, max(width - 2, 4)  # less the cursor's mark and the scrollbar
        # Textual leaves a relative `max-height` out when it measures the dialog around the list.
        limit = self.styles.max_height
        most = int(limit.resolve(container, viewport)) if limit else viewport.height
        most -= self.styles.gutter.height
        for number, item in enumerate(self.items):
            row = self.draw(item)
            height += len(lay_out(row, room, lambda _: Style(), self.app.console))
            height += row.gap and number > 0
            if height > most:
                break
        return max(min(height, most), 1)

    def show(self, items: Sequence[Item], key: Hashable = None, restart: bool = False) -> None:
        super().show(items, key, restart)
        self.refresh(layout=True)


class FittedPage(Page, Fitted[Row]):
    """Rows to read, as tall as they need."""
