"""Creating, editing, moving, linking, merging, archiving and deleting memories."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from memhooks_engine.core.display import counted, quoted
from memhooks_engine.core.errors import EditError, EngineError
from memhooks_engine.core.values import Fields, is_list, text_or_empty
from memhooks_engine.hooks.edits.items import remove_parts
from memhooks_engine.hooks.edits.refs import Ref
from memhooks_engine.hooks.reading.model import QUERIES
from memhooks_engine.hooks.search.vocabulary import Vocabulary
from memhooks_engine.memories.operations import changes as operations
from memhooks_engine.memories.operations import edits
from memhooks_engine.memories.reading import mif, places
from memhooks_engine.memories.reading.locations import project_name
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.memories.reading.store import Store
from memhooks_tui.hooks.flows import editing
from memhooks_tui.memories.columns import title_of
from memhooks_tui.memories.finding import memory_picker
from memhooks_tui.memories.flows import open_source
from memhooks_tui.memories.screen import MemoriesScreen
from memhooks_tui.screens.form import FormScreen
from memhooks_tui.screens.picker import PickerScreen
from memhooks_tui.screens.preview import Outcome, preview, propose, tell_failure
from memhooks_tui.screens.workspace import Intent
from memhooks_tui.widgets.inputs import fields
from memhooks_tui.widgets.inputs.fields import Field
from memhooks_tui.widgets.rows import Row

_TITLE = Field(("title",), "Title", fields.TEXT)
_TYPE = Field(("type",), "Type", fields.TEXT, options=tuple(mif.TYPES))
_PROJECT = Field(
    ("project",), "Project", fields.TEXT, "organisation/project", "project", starts_selected=True
)
_NAMESPACE = Field(
    ("namespace",),
    "Namespace",
    fields.TEXT,
    "such as _semantic/decisions",
    "namespace",
    starts_selected=True,
)
_TAGS = Field(("tags",), "Tags", fields.WORDS, "separated by commas", "tag")
_CONFIDENCE = Field(("provenance", "confidence"), "Confidence", fields.NUMBER, "0 to 1")
_TEXT = Field((edits.BODY,), "Text", fields.PROSE, "Markdown")


async def _ask(
    screen: MemoriesScreen,
    title: str,
    form: list[Field],
    values: Fields,
    intent: Callable[[Fields], Intent[Store]],
    written: Callable[[], None] = lambda: None,
) -> FormScreen[Store]:
    def vocabulary() -> Vocabulary:
        memories = screen.session.snapshot().in_order
        groups = screen.session.live.groups
        return Vocabulary(
            {
                "tag": Counter(tag for memory in memories for tag in memory.tags),
                "namespace": Counter(memory.namespace for memory in memories),
                "project": Counter("/".join(group.project) for group in groups if group.project),
            }
        )

    def closed(outcome: Outcome | None) -> None:
        if outcome == "written":
            written()

    dialog = FormScreen(title, screen.session, form, values, intent, vocabulary)
    await screen.app.push_screen(dialog, closed)
    return dialog


def _text(values: Fields, field: Field) -> str:
    return text_or_empty(values.get(field.path[0]))


def _project_in(values: Fields) -> list[str]:
    return [part for part in _text(values, _PROJECT).split("/") if part]


def _named(screen: MemoriesScreen, names: list[str]) -> str:
    one = quoted(title_of(screen.session.store.memories[names[0]]))
    return one if len(names) == 1 else counted(len(names), "memory", "memories")


async def edit(screen: MemoriesScreen) -> None:
    if cue := screen.gap_cue:
        ref = Ref.to(cue.hook, QUERIES, cue.item)
        await screen.app.push_screen(editing.entry_form(screen.main, ref))
        return
    name = screen.target().folder
    try:
        original = edits.fields_of(screen.session.store, name)
    except EditError:
        await open_source(screen)
        return

    def intent(edited: Fields) -> Intent[Store]:
        return Intent(edits.update_fields, name, original, edited, dialog.answers)

    # A legacy memory has it at the top, and a second one could not be migrated.
    is_legacy = "confidence" in original and fields.value_of(_CONFIDENCE, original, []) is None
    confidence = _CONFIDENCE._replace(path=("confidence",)) if is_legacy else _CONFIDENCE
    form = [_TITLE, _TYPE, _NAMESPACE, _TAGS, confidence, _TEXT]
    dialog: FormScreen[Store] = await _ask(screen, f"Edit {name}", form, original, intent)


async def create(screen: MemoriesScreen) -> None:
    """Ask for a new memory: beside the selected one, or else in this repository's project."""
    store = screen.session.store
    cue = screen.gap_cue
    values: Fields = {"namespace": "_semantic/knowledge"}
    if beside := store.memories.get(screen.selected_name() or ""):
        values = {"namespace": beside.namespace, "project": "/".join(store.project_of(beside))}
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

    def show_it() -> None:
        now = screen.session.store.memories
        for name in now.keys() - store.memories.keys():
            screen.select(now[name])

    title = f"New memory that answers {quoted(cue.item.text)}" if cue else "New memory"
    await _ask(screen, title, [_TITLE, _NAMESPACE, _PROJECT, _TAGS, _TEXT], values, intent, show_it)


async def retitle(screen: MemoriesScreen) -> None:
    name = screen.target().folder

    def intent(values: Fields) -> Intent[Store]:
        return Intent(operations.retitle, name=name, title=_text(values, _TITLE))

    values: Fields = {"title": screen.session.store.memories[name].title}
    await _ask(screen, f"Retitle {name}", [_TITLE], values, intent)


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

    title = f"Move {_named(screen, names)}"
    await _ask(screen, title, [_NAMESPACE, _PROJECT], shared, intent, screen.clear_marks)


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
    chosen = screen.gaps.chosen() if screen.pane is screen.gaps else []
    if not (refs := [each for each in chosen if isinstance(each, Ref)]):
        await _change(screen, "Delete", Intent(operations.delete, screen.chosen()))
    elif len(refs) < len(chosen):
        raise EngineError("both cues and memories are marked; delete one kind at a time")
    else:
        intent = Intent(remove_parts, refs=refs)
        await propose(screen, screen.main.session, intent, partial(tell_failure, screen))
