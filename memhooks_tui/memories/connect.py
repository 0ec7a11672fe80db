"""The dialog that connects a memory store: a local folder, Hindsight or Mem0."""

import asyncio
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Label

from memhooks_engine.core.display import printable
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.values import Fields, list_or_empty, text_or_empty
from memhooks_engine.recall import connecting
from memhooks_engine.recall.connections import Connection, read_connection, settings_file
from memhooks_tui.hooks.recalling import in_daemon_thread
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.screens.dialog import Dialog, QuestionScreen
from memhooks_tui.widgets.inputs.field_editors import ChoiceEditor, TextEditor
from memhooks_tui.widgets.inputs.fields import TEXT, WORDS, FormField
from memhooks_tui.widgets.row_list import FittedPage
from memhooks_tui.widgets.rows import Row, paragraph

_ABOUT = {
    "local": "A folder with a Markdown file for each memory. It is created if it is missing.",
    "hindsight": "A Hindsight server. Cues are sent to it as searches; nothing is written there.",
    "mem0": "Mem0 on this machine. Cues are sent to its embedder; nothing is written there.",
}
_BACKEND = FormField(("backend",), "Store", TEXT, options=tuple(_ABOUT))
_WITH_MEMORIES = "cues and their memories"
_FOR_AGENTS = FormField(
    ("memories_for_agents",), "Agents get", TEXT, options=("only cues", _WITH_MEMORIES)
)
_KEY_VARIABLE = FormField(
    ("key_variable",), "Key variable", TEXT, "optional: the name of the variable that holds the key"
)
_SENSITIVITIES = FormField(
    ("sensitivities",),
    "Sensitivities",
    WORDS,
    "optional: labels that may be sent, such as internal",
)
# Each field's path is its key in the user's settings.
_FIELDS = {
    "local": [FormField(("folder",), "Folder", TEXT, "such as ~/memories", starts_selected=True)],
    "hindsight": [
        FormField(("address",), "Address", TEXT, "such as https://memory.example.com"),
        FormField(("bank",), "Bank", TEXT, "the name of the memory bank to search"),
        FormField(("tags",), "Tags", WORDS, "optional: only memories with all of these"),
        _KEY_VARIABLE,
        _SENSITIVITIES,
    ],
    "mem0": [
        FormField(("config",), "Config", TEXT, "Mem0's JSON file, such as ~/mem0.json"),
        FormField(("filters",), "Filters", WORDS, "whose memories, such as user_id=alice"),
        _KEY_VARIABLE,
        _SENSITIVITIES,
    ],
}


async def connect_store(main: MainScreen) -> None:
    """Open the dialog, and recall from the store that it connects."""
    session = main.session

    def closed(is_connected: bool | None) -> None:
        if is_connected:
            session.recall.reconnect()
            main.update()
            main.notify(f"Cues now recall from {printable(session.recall.source)}.", markup=False)

    settings = await asyncio.to_thread(_present_settings, session.tree.root)
    await main.app.push_screen(ConnectStoreScreen(session.tree.root, settings), closed)


def why_no_connecting(main: MainScreen) -> str | None:
    return "the demo keeps to its own store" if main.session.is_demo else None


def _present_settings(root: str) -> Fields:
    """The repository's connection, as the form shows it."""
    connection = read_connection(root)
    return {
        **connection.as_table(),
        "memories_for_agents": _WITH_MEMORIES if connection.memories_for_agents else "only cues",
        "folder": connection.folder or connecting.usual_folder(root),
        "filters": [f"{name}={value}" for name, value in connection.filters.items()],
    }


class ConnectStoreScreen(Dialog[bool]):
    """Asks for a store's settings, tries them as `memhooks setup` does, and offers to save them."""

    AUTO_FOCUS = "Options"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "try_it", "Try it", priority=True),
        Binding("tab", "app.focus_next", "Next", priority=True),
        Binding("down", "app.focus_next", show=False, priority=True),
        Binding("shift+tab,up", "app.focus_previous", show=False, priority=True),
    ]

    def __init__(self, root: str, settings: Fields) -> None:
        super().__init__("Connect a memory store")
        self._root = root
        self._choice = ChoiceEditor(_BACKEND, settings["backend"])
        self._for_agents = ChoiceEditor(_FOR_AGENTS, settings["memories_for_agents"])
        self._about = FittedPage("about")
        self._about.can_focus = False
        self._editors = {
            backend: [
                TextEditor(field, settings.get(field.path[0]), lambda kind, typed: [])
                for field in fields
            ]
            for backend, fields in _FIELDS.items()
        }

    @property
    def _backend(self) -> str:
        return text_or_empty(self._choice.value())

    def contents(self) -> ComposeResult:
        yield Horizontal(Label(_BACKEND.label), self._choice, classes="field")
        yield self._about
        for backend, editors in self._editors.items():
            for editor in editors:
                yield Horizontal(Label(editor.field.label), editor, classes=f"field {backend}")
        yield Horizontal(Label(_FOR_AGENTS.label), self._for_agents, classes="field")

    def on_mount(self) -> None:
        self.on_options_changed()

    def on_options_changed(self) -> None:
        """Show only the fields of the chosen store."""
        self.workers.cancel_group(self, "trial")
        self.complain("")
        self._about.show([paragraph(_ABOUT[self._backend], "muted")])
        for backend in _FIELDS:
            self.query(f".{backend}").set(display=backend == self._backend)

    def unsaved(self) -> object:
        typed = [editor.typed() for editor in (*self._editors[self._backend], self._for_agents)]
        return typed if any(typed) else None

    def action_try_it(self) -> None:
        self.complain("Trying it", "…")
        self.run_worker(self._try(), exclusive=True, group="trial")

    async def _try(self) -> None:
        backend = self._backend
        try:
            typed = {editor.field.path[0]: editor.value() for editor in self._editors[backend]}
            typed["memories_for_agents"] = self._for_agents.value() == _WITH_MEMORIES
            folder = text_or_empty(typed.get("folder"))
            connection, rows = await in_daemon_thread(lambda: _tried(self._root, backend, typed))
        except EngineError as error:
            self.complain(error)
            return

        async def answered(agreed: bool | None) -> None:
            try:
                if agreed:
                    await asyncio.to_thread(_save, self._root, connection, folder)
                    self.finish(True)
            except EngineError as error:
                self.complain(error)

        self.complain("")
        await self.app.push_screen(QuestionScreen("Connect it?", rows, "y connects"), answered)


def _tried(root: str, backend: str, typed: Fields) -> tuple[Connection, list[Row]]:
    """Try the typed settings, and describe what saving them does. Raises EngineError."""
    given = dict(typed)
    if backend == "mem0":
        given["filters"] = connecting.parse_filters(map(str, list_or_empty(typed["filters"])))
    if backend == "local" and not typed["folder"]:
        raise EngineError("type the path of a folder")
    # The usual folder is not saved, so that MNEMONIC_ROOT can still move it.
    if typed.get("folder") == connecting.usual_folder(root):
        given["folder"] = None
    connection = Connection.of_table(connecting.table_with(root, backend, given))
    warnings = connecting.try_connection(connection, root)
    if backend == "local":
        folder = Path(text_or_empty(typed["folder"])).expanduser()
        result = f"✔ {folder} is there." if folder.is_dir() else f"{folder} will be created."
    else:
        result = "✔ It answers."
        if connection.memories_for_agents:
            connecting.time_for_agents(connection, root)  # It refuses one that is too slow.
    rows = [paragraph(result, "success")]
    rows += [paragraph(f"⚠ {warning}", "warning") for warning in warnings]
    if connection != read_connection(root):
        rows.append(paragraph(f"This is saved in your own {settings_file()}:", gap=True))
        table = connecting.table_text(root, connection)
        rows += [paragraph(line, "muted") for line in table.splitlines()]
    return connection, rows


def _save(root: str, connection: Connection, folder: str) -> None:
    if folder:
        connecting.create_folder(folder)
    if connection != read_connection(root):
        connecting.save_connection(root, connection)
