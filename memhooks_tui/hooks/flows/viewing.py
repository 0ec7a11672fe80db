"""Actions that change only what is shown."""

from memhooks_engine.core.errors import EngineError
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.hooks.screens.roles import RolesScreen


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
