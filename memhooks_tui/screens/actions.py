"""The actions that every full screen has: help, marks, the theme and quitting."""

from typing import Any

from memhooks_tui import keys
from memhooks_tui.actions import Action, by_heading
from memhooks_tui.screens.help import MOVEMENT, HelpScreen, described
from memhooks_tui.screens.panes import PaneScreen
from memhooks_tui.widgets.themes import DARK, LIGHT


def rescan(screen: PaneScreen[Any]) -> None:
    screen.rescan()


def zoom(screen: PaneScreen[Any]) -> None:
    screen.zoomed = not screen.zoomed
    screen.lay_out_panes()


def toggle_theme(screen: PaneScreen[Any]) -> None:
    screen.app.theme = (LIGHT if screen.app.current_theme.dark else DARK).name


async def show_help(screen: PaneScreen[Any]) -> None:
    """Explain the focused pane, and then list the keys of the screen and of its dialogs."""
    own = keys.declared_for(type(screen))
    dialogs = [dialog for declared in own for dialog in declared.dialogs]
    groups = described(by_heading([*own, *dialogs]))
    sections = {"Move": MOVEMENT, **groups, "Symbols": screen.symbols()}
    await screen.app.push_screen(HelpScreen(sections, screen.pane_help()))


async def quit_app(screen: PaneScreen[Any]) -> None:
    await screen.app.action_quit()


def mark_range(screen: PaneScreen[Any]) -> None:
    screen.marking_list().toggle_range()


def mark_all(screen: PaneScreen[Any]) -> None:
    screen.marking_list().toggle_all()


def unmark(screen: PaneScreen[Any]) -> None:
    screen.clear_marks()


RANGE: Action[PaneScreen[Any]] = Action(
    "range", "V", "Range", "Start or end a range of marks", mark_range
)
MARK_ALL: Action[PaneScreen[Any]] = Action(
    "mark-all",
    "asterisk",
    "Mark all",
    "Mark or unmark all that match the filter, or all under a heading",
    mark_all,
)
UNMARK: Action[PaneScreen[Any]] = Action("unmark", "X", "Unmark", "Drop all marks", unmark)
RESCAN: Action[PaneScreen[Any]] = Action(
    "rescan", "R", "Rescan", "Read every file again", rescan, remedy="rescan"
)
ZOOM: Action[PaneScreen[Any]] = Action(
    "zoom", "z", "Zoom", "Show one pane at a time, or all three", zoom
)
THEME: Action[PaneScreen[Any]] = Action(
    "theme", "t", "Light or dark", "Switch between the light and dark themes", toggle_theme
)
HELP: Action[PaneScreen[Any]] = Action(
    "help",
    "question_mark",
    "Help",
    "Explain this pane; again, list every key",
    show_help,
    in_footer=True,
)
QUIT: Action[PaneScreen[Any]] = Action("quit", "q", "Quit", "Quit", quit_app, in_footer=True)
GENERAL = [RESCAN, ZOOM, THEME, HELP, QUIT]
