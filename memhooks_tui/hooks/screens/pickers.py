"""Asking for a folder or a priority, as the panes and the review both do."""

from collections.abc import Container
from typing import NamedTuple, cast

from memhooks_engine.core.files import folders
from memhooks_tui.hooks.session import Session
from memhooks_tui.screens.picker import PickerScreen
from memhooks_tui.widgets.inputs.fields import NUMBER
from memhooks_tui.widgets.rows import Row, label

_USUAL_PRIORITIES = (0.9, 0.7, 0.5, 0.3, None)


def folder_picker(
    session: Session, title: str, selected: str, excluded: Container[str] = ()
) -> PickerScreen[str]:
    """Ask for a folder that is not `excluded`. Those above `selected` are listed first."""
    near = folders.lineage(selected)

    def search(typed: str) -> list[str]:
        session.snapshot()  # It waits until all folders are known.
        hooks = session.overview.hooks
        wanted = typed.casefold().strip("/ ").removeprefix("./")
        found = [
            name
            for name in session.live.folders
            if wanted in f"{name} {label(name)}".casefold() and not folders.is_our_own(name)
        ]
        found.sort(
            key=lambda n: (
                n.casefold() != wanted,
                n not in near,
                n not in hooks,
                folders.tree_order(n),
            )
        )
        return [name for name in found if name not in excluded]

    def look(name: str) -> Row:
        return Row(
            [label(name)], tail=[("" if name in session.overview.hooks else "new hook", "muted")]
        )

    return PickerScreen(title, "a folder", search, look)


class Priority(NamedTuple):
    """A picked priority. It is wrapped, since a cancelled picker answers None too."""

    number: float | None


def priority_picker(cues: str) -> PickerScreen[Priority]:
    """Ask for the priority of `cues`, which names them."""

    def search(typed: str) -> list[Priority]:
        if not (typed := typed.strip()):
            return list(map(Priority, _USUAL_PRIORITIES))
        if "none".startswith(typed.lower()):
            return [Priority(None)]
        return [Priority(cast("float", NUMBER.read(typed)))]

    def look(priority: Priority) -> Row:
        if priority.number is None:
            return Row(["none", ("  dropped first", "muted")])
        return Row([str(priority.number)])

    return PickerScreen(f"Priority of {cues}", "0 to 1, or none", search, look)
