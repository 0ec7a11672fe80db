"""Moving, copying and merging cues."""

from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.edits.moves import merge_into_first, move_cues
from memhooks_tui.hooks.flows.marking import chosen_cues
from memhooks_tui.hooks.flows.previewing import preview
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.screens.picker import PickerScreen
from memhooks_tui.screens.proposal import Intent
from memhooks_tui.widgets.rows import Row, label


async def move(main: MainScreen, copy: bool = False) -> None:
    session, refs = main.session, chosen_cues(main)
    near = folders.lineage(session.folder)[::-1]

    def search(typed: str) -> list[str]:
        hooks, wanted = session.overview.hooks, typed.casefold().strip("/ ").removeprefix("./")
        found = [name for name in session.live.folders if wanted in name.casefold()]
        found.sort(
            key=lambda n: (
                n.casefold() != wanted,
                n not in near,
                n not in hooks,
                folders.tree_order(n),
            )
        )
        return [name for name in found if any(ref.folder != name for ref in refs)]

    def look(name: str) -> Row:
        return Row(
            [label(name)], tail=[("" if name in session.overview.hooks else "new hook", "muted")]
        )

    async def picked(destination: str | None) -> None:
        if destination:
            intent = Intent(move_cues, refs=refs, destination=destination, copy=copy)
            with main.explaining("Copy" if copy else "Move"):
                await preview(main, intent, main.clear_marks)

    title = f"{'Copy' if copy else 'Move'} to"
    await main.app.push_screen(PickerScreen(title, "a folder", search, look), picked)


async def copy(main: MainScreen) -> None:
    await move(main, copy=True)


async def merge(main: MainScreen) -> None:
    refs = chosen_cues(main) if main.session.marks else []
    if len(refs) < 2:
        raise EngineError("mark two or more cues with Space; the first marked keeps its text")
    await preview(main, Intent(merge_into_first, refs=refs), main.clear_marks)
