"""Actions that change only what is shown."""

from memhooks_engine.core.errors import EngineError
from memhooks_engine.live.follower import News
from memhooks_tui.actions.catalog import TABLES, groups_in
from memhooks_tui.actions.keys import key_of
from memhooks_tui.actions.legend import MOVEMENT, symbols
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.hooks.screens.roles import RolesScreen
from memhooks_tui.screens.following import FollowingScreen
from memhooks_tui.screens.help import HelpScreen
from memhooks_tui.screens.panes import PaneScreen
from memhooks_tui.screens.workspace import State
from memhooks_tui.themes import DARK, LIGHT


async def pick_roles(main: MainScreen) -> None:
    session = main.session
    in_use = session.overview.roles()
    if not in_use and not session.roles:
        raise EngineError("no cue names a role")

    def picked(roles: list[str] | None) -> None:
        if roles is not None:
            session.roles = roles
            main.view_changed()

    await main.app.push_screen(RolesScreen(in_use, session.roles), picked)


def toggle_reach(main: MainScreen) -> None:
    main.diagnostics.whole_repository = not main.diagnostics.whole_repository
    main.diagnostics.update()


def zoom(screen: PaneScreen[State]) -> None:
    screen.zoomed = not screen.zoomed
    screen.lay_out_panes()


def rescan(screen: FollowingScreen[State, News]) -> None:
    screen.rescan()


def toggle_theme(screen: PaneScreen[State]) -> None:
    screen.app.theme = (LIGHT if screen.app.current_theme.dark else DARK).name


async def show_help(screen: PaneScreen[State]) -> None:
    name = screen.table_name()
    groups = groups_in(table for table in TABLES if name in (*table.screens, table.opened_from))
    sections = {
        "Move": MOVEMENT,
        **{title: {key_of(a.id): a.help for a in group} for title, group in groups.items()},
        "Symbols": symbols(),
    }
    await screen.app.push_screen(HelpScreen(sections))


def quit_app(screen: PaneScreen[State]) -> None:
    screen.app.exit()
