"""What each action on memories does."""

import os
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from memhooks_engine.errors import EditError, EngineError
from memhooks_engine.hooks.model import QUERIES
from memhooks_engine.live.vocabulary import Vocabulary
from memhooks_engine.memories import edits, mif
from memhooks_engine.memories.reading.model import Memory, read_memory
from memhooks_engine.memories.recall import Recalled, cue_keywords, keywords
from memhooks_engine.memories.store import Store
from memhooks_engine.storage import folders
from memhooks_engine.storage.changes import Change
from memhooks_engine.values import Fields
from memhooks_tui import fields
from memhooks_tui.fields import Field
from memhooks_tui.flows import editing, source
from memhooks_tui.flows.previewing import preview
from memhooks_tui.memories.migration import MemoryMigrationScreen
from memhooks_tui.memories.panes import title_of
from memhooks_tui.memories.screen import MemoriesScreen
from memhooks_tui.memories.session import StoreSession
from memhooks_tui.panes.plan_entries import Listed
from memhooks_tui.proposal import Intent
from memhooks_tui.screens.form import FormScreen
from memhooks_tui.screens.history import HistoryScreen
from memhooks_tui.screens.main import MainScreen
from memhooks_tui.screens.picker import PickerScreen
from memhooks_tui.screens.source import SourceFile
from memhooks_tui.widgets.rows import Row, Spans

_FORM = [
    Field(("title",), "Title", fields.TEXT),
    Field(("type",), "Type", fields.TEXT, options=tuple(mif.TYPES)),
    Field(("namespace",), "Namespace", fields.TEXT, "such as _semantic/decisions", "namespace"),
    Field(("tags",), "Tags", fields.WORDS, "separated by commas", "tag"),
    Field(("provenance", "confidence"), "Confidence", fields.NUMBER, "0 to 1"),
    Field((edits.BODY,), "Text", fields.PROSE, "Markdown"),
]


async def open_memories(main: MainScreen, memory: Memory | None = None) -> None:
    screen = MemoriesScreen(main)
    await main.app.push_screen(screen)
    if memory:
        screen.select(memory)
        screen.action_pane(1)


async def close(screen: MemoriesScreen) -> None:
    await screen.app.pop_screen()


def _hit_row(hit: Recalled) -> Row:
    note: Spans = [(f"withheld: it matches the exclusion `{hit.excluded_by}`", "warning")]
    title = (title_of(hit.memory), "muted struck" if hit.excluded_by else "")
    return Row(
        [title],
        tail=[(hit.memory.namespace, "muted")],
        lines=2,
        more=[note] * bool(hit.excluded_by),
    )


async def recall(main: MainScreen) -> None:
    entry = main.plan.rows.selected
    if not (isinstance(entry, Listed) and entry.key == QUERIES):
        raise EngineError("select a cue in the plan")
    session, words = StoreSession(main.session), cue_keywords(entry.item)
    exclusions = [placed.item.text for placed in main.session.plan().unions["exclude"].values()]

    def search(typed: str) -> list[Recalled]:
        session.snapshot()
        return session.live.index.recall(keywords(typed), exclusions)

    async def picked(hit: Recalled | None) -> None:
        if hit:
            await open_memories(main, hit.memory)

    title = "Recall by keywords (the real backend may rank otherwise)"
    await main.app.push_screen(
        PickerScreen(title, "keywords", search, _hit_row, " ".join(words)), picked
    )


async def find(screen: MemoriesScreen) -> None:
    def search(typed: str) -> list[Recalled]:
        store, wanted = screen.session.snapshot(), typed.casefold()
        named = (m for m in store.in_order if wanted in m.title.casefold() or wanted in m.slug)
        hits = [
            *map(Recalled, islice(named, 100)),
            *screen.session.live.index.recall(keywords(typed), ()),
        ]
        return list({hit.memory.path: hit for hit in hits}.values())

    def picked(hit: Recalled | None) -> None:
        if hit:
            screen.select(hit.memory)

    await screen.app.push_screen(
        PickerScreen("Find a memory", "a title, or keywords", search, _hit_row), picked
    )


async def add_cue(screen: MemoriesScreen) -> None:
    """In the deepest folder that holds all the files that its `codeRefs` name."""
    hooks, memory = screen.main.session, screen.session.store.memories[screen.target().folder]
    top = screen.session.store.repository or hooks.tree.root
    paths = (
        os.path.realpath(os.path.join(top, file)) for file in memory.code_files if "\0" not in file
    )
    holders = (path if os.path.isdir(path) else os.path.dirname(path) for path in paths)
    named = [
        name
        for path in holders
        if os.path.isdir(path) and (name := folders.relative(hooks.tree.root, path))
    ]
    await editing.add_cue(
        screen.main, {"query": title_of(memory)}, folders.common(named) if named else None
    )


async def edit(screen: MemoriesScreen) -> None:
    name = screen.target().folder
    try:
        original = edits.fields_of(screen.session.store, name)
    except EditError:
        await open_source(screen)
        return

    def intent(edited: Fields) -> Intent[Store]:
        return Intent(edits.update_fields, name=name, original=original, edited=edited)

    def vocabulary() -> Vocabulary:
        memories = screen.session.snapshot().in_order
        tags = Counter(tag for memory in memories for tag in memory.tags)
        return Vocabulary({"tag": tags, "namespace": Counter(m.namespace for m in memories)})

    await screen.app.push_screen(
        FormScreen(f"Edit {name}", screen.session, _FORM, original, intent, vocabulary)
    )


def _source_of(screen: MemoriesScreen) -> SourceFile[Store]:
    target, store = screen.target(), screen.session.store
    name = target.folder
    return SourceFile(
        name,
        edits.text_of(store, name),
        target,
        lambda text: [
            p.diagnostic(name) for p in read_memory(name, text, store.repository).problems
        ],
        lambda original, edited: Intent(
            edits.replace_source, name=name, original=original, edited=edited
        ),
    )


async def open_source(screen: MemoriesScreen) -> None:
    await source.edit_here(screen, _source_of(screen))


async def open_editor(screen: MemoriesScreen) -> None:
    await source.edit_outside(screen, _source_of(screen))


async def quick_fix(screen: MemoriesScreen) -> None:
    if screen.pane is not screen.problems or not (pair := screen.problems.problem()):
        raise EngineError("select a problem in the Diagnostics pane")
    await preview(screen, Intent(edits.quick_fix, name=screen.target().folder, problem=pair[1]))


async def migrate(screen: MemoriesScreen) -> None:
    await screen.app.push_screen(MemoryMigrationScreen(screen.session))


async def show_history(screen: MemoriesScreen) -> None:
    session = screen.session

    def effect_of(change: Change) -> Iterator[list[Row]]:
        yield from session.consequences(session.snapshot(), change)

    await screen.app.push_screen(HistoryScreen(session, session.store.root, effect_of))


def toggle_reach(screen: MemoriesScreen) -> None:
    screen.problems.whole_store = not screen.problems.whole_store
    screen.problems.update()
