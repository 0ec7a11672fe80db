"""Setting the priority, roles or tags of many cues, and renaming everywhere."""

import functools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple, get_args

from memhooks_engine.core.display import counted, quoted
from memhooks_engine.hooks.edits import bulk
from memhooks_engine.hooks.edits.bulk import Label, Relabelling
from memhooks_engine.hooks.edits.refs import named_cues
from memhooks_engine.hooks.reading.model import name_of
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_tui.hooks.flows.marking import chosen_cues
from memhooks_tui.hooks.lookups import vocabulary_of
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.hooks.screens.pickers import Priority, priority_picker
from memhooks_tui.screens.picker import PickerScreen
from memhooks_tui.screens.preview import preview
from memhooks_tui.screens.workspace import Intent
from memhooks_tui.widgets.rows import Row


class OfferedChange(NamedTuple):
    """One line of a picker, and the change that it stands for."""

    text: str
    note: str
    intent: Intent[WorkingTree]


async def _choose(
    main: MainScreen,
    title: str,
    hint: str,
    choices: Callable[[str], Iterable[OfferedChange]],
    written: Callable[[], None] | None = None,
) -> None:
    """Open a picker of changes, and preview the one that is picked."""

    async def picked(choice: OfferedChange | None) -> None:
        if choice:
            with main.explaining(title):
                await preview(main, choice.intent, written)

    def look(choice: OfferedChange) -> Row:
        return Row([choice.text, (f"  {choice.note}", "muted")])

    picker = PickerScreen(title, hint, lambda typed: list(choices(typed.strip())), look)
    await main.app.push_screen(picker, picked)


def _offered(main: MainScreen, kind: Label, typed: str) -> dict[str, str]:
    """What was typed, with any doubt about it, then the names in use that complete it."""
    vocabulary = vocabulary_of(main.session)
    offered = {typed: vocabulary.doubt(kind, typed)} if typed else {}
    return offered | dict.fromkeys(vocabulary.complete(kind, typed), "")


async def priority(main: MainScreen) -> None:
    """Ask for a priority, and preview giving it to the chosen cues."""
    refs = chosen_cues(main)

    async def picked(choice: Priority | None) -> None:
        if choice:
            with main.explaining("Priority"):
                intent = Intent(bulk.set_priority, refs, choice.number)
                await preview(main, intent, main.clear_marks)

    await main.app.push_screen(priority_picker(named_cues(refs)), picked)


async def _relabel(main: MainScreen, kind: Literal["role", "tag"]) -> None:
    """Offer to add, replace or remove a role or tag of the chosen cues."""
    refs = chosen_cues(main)

    @functools.cache
    def names_held() -> Counter[str]:
        source = main.session.snapshot()
        cues = (ref.find(source) for ref in refs)
        return Counter(name_of(name) for cue in cues for name in bulk.labels_of(cue, kind))

    def choice(text: str, note: str, how: Relabelling, name: str) -> OfferedChange:
        return OfferedChange(text, note, Intent(bulk.relabel, refs, kind, how, name))

    def choices(typed: str) -> Iterator[OfferedChange]:
        held = names_held()
        for name, doubt in _offered(main, kind, typed).items():
            if held[name] < len(refs):
                yield choice(f"Add {name}", doubt, "add", name)
            if typed and held.keys() - {name}:
                yield choice(f"Only {name}", f"in place of other {kind}s", "only", name)
        for name, count in held.most_common():
            if typed.casefold() in name.casefold():
                yield choice(f"Remove {name}", f"from {counted(count, 'cue')}", "remove", name)
        if held and not typed:
            yield choice(f"Remove every {kind}", "", "only", "")

    title = f"{kind.capitalize()}s of {named_cues(refs)}"
    await _choose(main, title, f"a {kind}", choices, main.clear_marks)


async def role(main: MainScreen) -> None:
    await _relabel(main, "role")


async def tag(main: MainScreen) -> None:
    await _relabel(main, "tag")


async def rename(main: MainScreen) -> None:
    """Ask for a role, tag or entity and its new name, and preview renaming it everywhere."""

    def search(typed: str) -> list[tuple[Label, str]]:
        vocabulary = vocabulary_of(main.session)
        wanted = typed.strip()
        found = [
            (kind, name) for kind in get_args(Label) for name in vocabulary.complete(kind, wanted)
        ]
        return sorted(found, key=lambda pair: pair[1] != wanted)

    def look(pair: tuple[Label, str]) -> Row:
        return Row([pair[1]], [(f"{pair[0]:<7}", "muted")])

    async def picked(pair: tuple[Label, str] | None) -> None:
        if pair is None:
            return
        kind, old = pair

        def choices(typed: str) -> Iterator[OfferedChange]:
            for new in _offered(main, kind, typed):
                if new != old:
                    yield OfferedChange(new, "", Intent(bulk.rename_label, kind, old, new))

        await _choose(main, f"Rename {kind} {quoted(old)} to", "the new name", choices)

    picker = PickerScreen("Rename everywhere", "a role, tag or entity", search, look)
    await main.app.push_screen(picker, picked)
