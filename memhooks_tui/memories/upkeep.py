"""The actions that change memories: create, edit, move, link, merge, archive, delete and fix."""

import os
from collections import Counter
from collections.abc import Callable

from memhooks_engine.core.display import counted, quoted
from memhooks_engine.core.errors import EditError, EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.values import Fields, is_list, text_or_empty
from memhooks_engine.hooks.search.vocabulary import Vocabulary
from memhooks_engine.memories.operations import changes as operations
from memhooks_engine.memories.operations import edits
from memhooks_engine.memories.operations.builder import text_of
from memhooks_engine.memories.reading import mif, places
from memhooks_engine.memories.reading.locations import project_name
from memhooks_engine.memories.reading.model import Memory, read_memory
from memhooks_engine.memories.reading.store import Store
from memhooks_tui.hooks.flows import editing
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.memories.browsing import memory_picker
from memhooks_tui.memories.columns import title_of
from memhooks_tui.memories.migration import MemoryMigrationScreen
from memhooks_tui.memories.screen import MemoriesScreen
from memhooks_tui.memories.session import StoreSession
from memhooks_tui.screens.form import FormScreen
from memhooks_tui.screens.picker import PickerScreen
from memhooks_tui.screens.preview import Outcome, preview
from memhooks_tui.screens.source import SourceFile
from memhooks_tui.screens.workspace import Intent
from memhooks_tui.widgets.inputs import fields
from memhooks_tui.widgets.inputs.fields import FormField
from memhooks_tui.widgets.pane import Target
from memhooks_tui.widgets.rows import Row

_TITLE = FormField(("title",), "Title", fields.TEXT)
_TYPE = FormField(("type",), "Type", fields.TEXT, options=tuple(mif.TYPES))
_PROJECT = FormField(
    ("project",), "Project", fields.TEXT, "organisation/project", "project", starts_selected=True
)
_NAMESPACE = FormField(
    ("namespace",),
    "Namespace",
    fields.TEXT,
    "such as _semantic/decisions",
    "namespace",
    starts_selected=True,
)
_TAGS = FormField(("tags",), "Tags", fields.WORDS, "separated by commas", "tag")
_CONFIDENCE = FormField(("provenance", "confidence"), "Confidence", fields.NUMBER, "0 to 1")
_TEXT = FormField((edits.BODY,), "Text", fields.PROSE, "Markdown")


def _form(
    session: StoreSession,
    title: str,
    form: list[FormField],
    values: Fields,
    intent: Callable[[Fields], Intent[Store]],
) -> FormScreen[Store]:
    """A form that completes tags, namespaces and projects from those in the store."""

    def vocabulary() -> Vocabulary:
        memories = session.snapshot().in_order
        groups = session.live.groups
        return Vocabulary(
            {
                "tag": Counter(tag for memory in memories for tag in memory.tags),
                "namespace": Counter(memory.namespace for memory in memories),
                "project": Counter("/".join(group.project) for group in groups if group.project),
            }
        )

    return FormScreen(title, session, form, values, intent, vocabulary)


def _text(values: Fields, field: FormField) -> str:
    return text_or_empty(values.get(field.path[0]))


def _project_in(values: Fields) -> list[str]:
    return [part for part in _text(values, _PROJECT).split("/") if part]


def _named(screen: MemoriesScreen, names: list[str]) -> str:
    one = quoted(title_of(screen.session.store.memories[names[0]]))
    return one if len(names) == 1 else counted(len(names), "memory", "memories")


async def edit(screen: MemoriesScreen) -> None:
    """Open the selected memory's form, or its source if no form can hold it."""
    try:
        form = edit_form(screen.session, screen.selected_name())
    except EditError:
        await open_source(screen)
    else:
        await screen.app.push_screen(form)


def edit_form(session: StoreSession, name: str) -> FormScreen[Store]:
    original = edits.fields_of(session.store, name)

    def intent(edited: Fields) -> Intent[Store]:
        return Intent(edits.update_fields, name, original, edited, dialog.answers)

    # A legacy memory has it at the top, and a second one could not be migrated.
    is_legacy = "confidence" in original and fields.value_of(_CONFIDENCE, original, []) is None
    confidence = _CONFIDENCE._replace(path=("confidence",)) if is_legacy else _CONFIDENCE
    form = [_TITLE, _TYPE, _NAMESPACE, _TAGS, confidence, _TEXT]
    dialog: FormScreen[Store] = _form(session, f"Edit {name}", form, original, intent)
    return dialog


async def create(screen: MemoriesScreen) -> None:
    """Ask for a new memory, and select it once it is written."""
    before = screen.session.store.memories

    def closed(outcome: Outcome | None) -> None:
        now = screen.session.store.memories
        if outcome == "written" and (new := now.keys() - before.keys()):
            screen.select(now[min(new)])

    await screen.app.push_screen(creation_form(screen.session, screen.selected_memory()), closed)


def creation_form(
    session: StoreSession, beside: Memory | None = None, title: str = "New memory"
) -> FormScreen[Store]:
    """The form for a new memory: `beside` another, or else in this repository's project."""
    store = session.store
    values: Fields = {"namespace": (beside.namespace if beside else "") or "_semantic/knowledge"}
    if beside:
        values["project"] = "/".join(store.project_of(beside))
    elif store.repository and (store.has_projects or not store.memories):
        own = max(store.projects.own, key=len, default=project_name(store.repository))
        values["project"] = "/".join(own)

    def intent(values: Fields) -> Intent[Store]:
        tags = values.get("tags")
        return Intent(
            operations.create,
            title=_text(values, _TITLE),
            namespace=_text(values, _NAMESPACE),
            body=_text(values, _TEXT),
            project=_project_in(values),
            tags=list(map(str, tags)) if is_list(tags) else (),
        )

    return _form(session, title, [_TITLE, _NAMESPACE, _PROJECT, _TAGS, _TEXT], values, intent)


async def retitle(screen: MemoriesScreen) -> None:
    name = screen.selected_name()

    def intent(values: Fields) -> Intent[Store]:
        return Intent(operations.retitle, name=name, title=_text(values, _TITLE))

    values: Fields = {"title": screen.session.store.memories[name].title}
    await screen.app.push_screen(_form(screen.session, f"Retitle {name}", [_TITLE], values, intent))


async def move(screen: MemoriesScreen) -> None:
    """Ask where to move the chosen memories. A field is filled in where they agree."""
    names = screen.chosen()
    store = screen.session.store
    memories = [store.memories[name] for name in names]
    homes = {
        "namespace": {memory.namespace for memory in memories},
        "project": {"/".join(store.home_of(memory)) for memory in memories},
    }
    shared: Fields = {key: min(each) for key, each in homes.items() if len(each) == 1 and any(each)}

    def intent(values: Fields) -> Intent[Store]:
        project = None if values.get("project") == shared.get("project") else _project_in(values)
        return Intent(operations.move, names, _text(values, _NAMESPACE), project)

    def closed(outcome: Outcome | None) -> None:
        if outcome == "written":
            screen.clear_marks()

    title = f"Move {_named(screen, names)}"
    form = _form(screen.session, title, [_NAMESPACE, _PROJECT], shared, intent)
    await screen.app.push_screen(form, closed)


async def _pick_other(
    screen: MemoriesScreen, title: str, names: list[str], then: Callable[[str], object]
) -> None:
    def picked(memory: Memory | None) -> None:
        if memory:
            screen.call_next(then, screen.session.store.name_of(memory))

    await screen.app.push_screen(memory_picker(screen.session, title, names), picked)


async def link(screen: MemoriesScreen) -> None:
    names = screen.chosen()
    subject = _named(screen, names)

    async def pick_kind(other: str) -> None:
        target = _named(screen, [other])

        def search(typed: str) -> list[str]:
            wanted = mif.kebab(typed.strip())
            return [kind for kind in mif.INVERSES if wanted in kind] or [wanted]

        def look(kind: str) -> Row:
            return Row([(f"{kind}  ", "strong"), (target, "muted")])

        async def picked(kind: str | None) -> None:
            if kind:
                await _change(screen, "Link", Intent(operations.link, names, kind, other))

        await screen.app.push_screen(PickerScreen(f"{subject}…", "how", search, look), picked)

    await _pick_other(screen, f"Link {subject} to", names, pick_kind)


async def merge(screen: MemoriesScreen) -> None:
    """Merge the marked memories into the first; for one memory, ask into which."""
    first, *others = screen.chosen()

    async def merge_into(kept: str) -> None:
        await _change(screen, "Merge", Intent(operations.merge, others or [first], kept))

    if others:
        await merge_into(first)
    else:
        await _pick_other(screen, f"Merge {_named(screen, [first])} into", [first], merge_into)


async def _change(screen: MemoriesScreen, verb: str, intent: Intent[Store]) -> None:
    with screen.explaining(verb):
        await preview(screen, intent, screen.clear_marks)


def _chosen_where(screen: MemoriesScreen, archived: bool) -> list[str]:
    """The chosen memories that are archived, or are not. If none is, all, so the error says why."""
    names = screen.chosen()
    return [name for name in names if places.is_archived(name) == archived] or names


async def archive(screen: MemoriesScreen) -> None:
    await _change(screen, "Archive", Intent(operations.archive, _chosen_where(screen, False)))


async def restore(screen: MemoriesScreen) -> None:
    await _change(screen, "Restore", Intent(operations.restore, _chosen_where(screen, True)))


async def delete(screen: MemoriesScreen) -> None:
    await _change(screen, "Delete", Intent(operations.delete, screen.chosen()))


async def add_cue(screen: MemoriesScreen) -> None:
    store = screen.session.store
    await add_cue_for(screen.main, store, store.memories[screen.selected_name()])


async def add_cue_for(main: MainScreen, store: Store, memory: Memory) -> None:
    """Ask for a cue for a memory, in the deepest folder that holds all its `codeRefs`.

    Without any, the folder is asked for first.
    """
    root = main.session.tree.root
    code_folders = []
    for file in memory.code_files:
        if "\0" in file:  # No path may hold it.
            continue
        path = os.path.realpath(os.path.join(store.repository or root, file))
        folder = path if os.path.isdir(path) else os.path.dirname(path)
        if os.path.isdir(folder) and (name := folders.relative(root, folder)):
            code_folders.append(name)
    title = quoted(title_of(memory))
    hint = f"a question that {title} answers"
    if code_folders:
        await editing.add_cue(main, folders.common(code_folders), hint)
    else:
        question = f"In which folder should a cue find {title}?"
        await editing.add_cue_in_picked_folder(main, question, hint)


def _source_of(screen: MemoriesScreen) -> SourceFile[Store]:
    """The selected memory's file, to be opened at the selected diagnostic if there is one."""
    store = screen.session.store
    name = screen.selected_name()
    path = store.memories[name].path
    target = screen.pane.target() or Target(name)
    return SourceFile(
        name,
        text_of(store, name),
        target,
        lambda text: [
            p.diagnostic(name) for p in store.problems_of(read_memory(path, text, store.repository))
        ],
        lambda original, edited: Intent(
            edits.replace_source, name=name, original=original, edited=edited
        ),
    )


async def open_source(screen: MemoriesScreen) -> None:
    await editing.edit_here(screen, _source_of(screen))


async def open_editor(screen: MemoriesScreen) -> None:
    await editing.edit_outside(screen, _source_of(screen))


async def quick_fix(screen: MemoriesScreen) -> None:
    if screen.pane is not screen.problems or not (pair := screen.problems.problem()):
        raise EngineError("select a problem in the Diagnostics pane")
    await preview(screen, Intent(edits.quick_fix, screen.selected_name(), pair[1]))


async def migrate(screen: MemoriesScreen) -> None:
    await screen.app.push_screen(MemoryMigrationScreen(screen.session))
