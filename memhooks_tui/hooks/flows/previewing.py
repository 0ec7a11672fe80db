"""Going from the panes straight to a preview."""

from collections.abc import Callable

from memhooks_engine.core.display import printable
from memhooks_tui.screens.panes import PaneScreen
from memhooks_tui.screens.preview import Outcome, propose
from memhooks_tui.screens.proposal import Intent
from memhooks_tui.screens.workspace import State


async def preview(
    screen: PaneScreen[State], intent: Intent[State], written: Callable[[], None] | None = None
) -> None:
    def closed(outcome: Outcome | None) -> None:
        if outcome == "written" and written:
            written()
        tell_failure(screen, outcome)

    await propose(screen, screen.workspace, intent, closed)


def tell_failure(screen: PaneScreen[State], outcome: Outcome | None) -> None:
    if outcome and outcome != "written":
        message = screen.with_key(printable(str(outcome)), outcome.remedy)
        screen.notify(message, severity="error", markup=False)
