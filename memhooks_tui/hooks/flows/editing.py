"""Adding and editing: the forms for a cue or a hook's settings, and the source editors."""

import asyncio
from collections.abc import Container
from functools import partial

from textual.widget import Widget

from memhooks_engine.core.errors import EditError, EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.values import Fields, text_or_empty
from memhooks_engine.hooks.audit.cue_neighbours import Neighbour
from memhooks_engine.hooks.edits.hook_files import create_root_hook, settings_of, update_settings
from memhooks_engine.hooks.edits.items import add_entry, update_entry
from memhooks_engine.hooks.edits.refs import Ref, written_value
from memhooks_engine.hooks.plans.resolver import Resolver
from memhooks_engine.hooks.reading.cue_fields import as_fields, in_order
from memhooks_engine.hooks.reading.model import NOUNS, QUERIES
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_engine.recall.interface import RecallRequest
from memhooks_engine.similarity.model import readiness
from memhooks_tui.external_editor import edit_copy
from memhooks_tui.hooks.lookups import nearest_finder, vocabulary_of
from memhooks_tui.hooks.recalling import DraftRecall
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.hooks.screens.pickers import folder_picker
from memhooks_tui.screens.form import FormEdited, FormScreen
from memhooks_tui.screens.panes import PaneScreen
from memhooks_tui.screens.preview import preview
from memhooks_tui.screens.source import SourceFile, SourceScreen, hook_source
from memhooks_tui.screens.workspace import Intent, State
from memhooks_tui.widgets.inputs.fields import ENTRY_FORMS, SETTINGS_FORM, YAML, FormField
from memhooks_tui.widgets.row_list import Page
from memhooks_tui.widgets.rows import Row, label, paragraph

_NEIGHBOURS_SHOWN = 3


def _neighbour_row(neighbour: Neighbour) -> Row:
    hook, item = neighbour.cue
    score = f"{neighbour.score:>4.0%}  ", "muted"
    return Row([item.text], [score], [(label(hook.folder), "muted")])


class NeighbourPanel(Page, can_focus=False):
    """Lists the cues nearest to the one being typed. Its fixed height keeps the form still."""

    def __init__(self, main: MainScreen) -> None:
        super().__init__("neighbours")
        measure = "meaning" if readiness() == "ready" else "words, without the sentence model"
        self.border_title = f" Nearest cues, by {measure} "
        self._finder = nearest_finder(main.session)
        self._typed = ""
        self._answered = ""  # the text whose neighbours are shown
        self._searching = asyncio.Lock()

    def on_form_edited(self, message: FormEdited) -> None:
        self._typed = text_or_empty(message.values.get("query"))
        self.run_worker(self._catch_up)  # type: ignore[arg-type]

    async def _catch_up(self) -> None:
        async with self._searching:
            while (typed := self._typed) != self._answered:
                try:
                    found = await asyncio.to_thread(self._finder.near, typed, _NEIGHBOURS_SHOWN)
                    rows = [_neighbour_row(each) for each in found]
                    rows = rows or [paragraph("No other cue is like it.", "muted")]
                except EngineError as error:
                    rows = [paragraph(f"Not known: {error}", "muted")]
                self._answered = typed
                self.show(rows)


async def add_cue(main: MainScreen, folder: str | None = None, hint: str = "") -> None:
    """Open the form for a new cue, by default in the selected folder.

    The `hint` stands in the empty field of its text.
    """
    session = main.session
    folder = folder or main.session.folder

    def intent(values: Fields) -> Intent[WorkingTree]:
        if "query" not in values:
            raise EngineError("Cue: type the question first")
        return Intent(add_entry, folder=folder, key=QUERIES, fields=in_order(values))

    new = "" if session.tree.hook(folder) else " (a new hook)"
    title = f"Add a cue to {folders.hook_name(folder)}{new}"
    words = partial(vocabulary_of, session)
    text_field, *others = ENTRY_FORMS[QUERIES]
    form = [text_field._replace(hint=hint or text_field.hint), *others]
    request = RecallRequest.of_text(Resolver(session.tree).plan(folder), "")
    panels: list[Widget] = [NeighbourPanel(main), DraftRecall(session.recall, request, "")]
    await main.app.push_screen(
        FormScreen(title, session, form, {}, intent, words, folder, panels=panels)
    )


async def edit(main: MainScreen) -> None:
    """Open the form of the selected item or hook, or its source if no form can hold it."""
    target = main.target()
    if target.ref is None and main.pane is not main.hooks and main.pane.rows.selected:
        await open_source(main)  # An error is not a field of any form.
        return
    try:
        if target.ref and target.ref.key in ENTRY_FORMS:
            form = entry_form(main, target.ref)
        else:
            form = _settings_form(main, target.ref or Ref(target.owner, ""))
    except EditError:
        await open_source(main)
    else:
        await main.app.push_screen(form)


def entry_form(main: MainScreen, ref: Ref) -> FormScreen[WorkingTree]:
    """Make the form that edits a cue, entity or resource."""
    original = as_fields(ref.key, written_value(main.session.tree, ref))

    def intent(values: Fields) -> Intent[WorkingTree]:
        edited = in_order(values, ref.key)
        return Intent(update_entry, ref, original, edited, answers=screen.answers)

    title = f"Edit {NOUNS[ref.key]} in {folders.hook_name(ref.folder)}"
    form = ENTRY_FORMS[ref.key]
    words = partial(vocabulary_of, main.session)
    panels = []
    if ref.key == QUERIES:
        tree = main.session.tree
        request = RecallRequest.of_cue(Resolver(tree).plan(ref.folder), ref.find(tree))
        panels.append(DraftRecall(main.session.recall, request, ref.text))
    screen = FormScreen(
        title, main.session, form, original, intent, words, ref.folder, panels=panels
    )
    return screen


def _settings_form(main: MainScreen, ref: Ref) -> FormScreen[WorkingTree]:
    """Make the form of a hook's settings, or of the one value in `backends` that `ref` names."""
    folder = ref.folder
    original = settings_of(main.session.tree.hook(folder))

    def intent(edited: Fields) -> Intent[WorkingTree]:
        return Intent(update_settings, folder, original, edited, screen.answers)

    title = f"Settings of {folders.hook_name(folder)}"
    form = SETTINGS_FORM
    if ref.inner:
        title = f"Edit {'.'.join(ref.inner)} in {folders.hook_name(folder)}"
        form = [FormField((ref.key, *ref.inner), "Value", YAML, "empty removes the setting")]
    words = partial(vocabulary_of, main.session)
    screen = FormScreen(title, main.session, form, original, intent, words, folder, ref.key)
    return screen


async def add_cue_in_picked_folder(
    main: MainScreen, title: str, hint: str = "", excluded: Container[str] = ()
) -> None:
    """Ask for a folder, and then for a new cue there."""

    async def picked(folder: str | None) -> None:
        if folder:
            with main.explaining("Add"):
                await add_cue(main, folder, hint)

    picker = folder_picker(main.session, title, main.session.folder, excluded)
    await main.app.push_screen(picker, picked)


async def first_hook(main: MainScreen) -> None:
    """Preview creating the hook at the root. If that is there, start another folder's."""
    if main.session.tree.hook(folders.ROOT):
        title = "Which folder gets its first hook?"
        await add_cue_in_picked_folder(main, title, excluded=main.session.overview.hooks)
    else:
        await preview(main, Intent(create_root_hook))


async def open_source(main: MainScreen) -> None:
    await edit_here(main, hook_source(main.session.source, main.target()))


async def open_editor(main: MainScreen) -> None:
    await edit_outside(main, hook_source(main.session.source, main.target()))


async def edit_here(screen: PaneScreen[State], file: SourceFile[State]) -> None:
    """Edit in the built-in editor."""
    await screen.app.push_screen(SourceScreen(screen.workspace, file))


async def edit_outside(screen: PaneScreen[State], file: SourceFile[State]) -> None:
    """Edit in the person's own editor.

    What was saved waits in the built-in editor, under the preview, until it is written.
    """
    edited, failure = edit_copy(screen.app, file.text, file.target.line, file.name)
    if edited != file.text:
        editor = SourceScreen(screen.workspace, file, edited)
        await screen.app.push_screen(editor)
        if failure:
            editor.complain(f"{failure}; this is what it saved", "⚠")
        else:
            await editor.action_preview()
    elif failure:
        raise EngineError(failure)
