"""The built-in editor for a hook or a memory, with diagnostics that follow the typing."""

import asyncio
from collections.abc import Callable, Sequence
from typing import ClassVar, Generic, NamedTuple

from rich.style import Style
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.theme import Theme
from textual.widgets import TextArea
from textual.widgets.text_area import TextAreaTheme

from memhooks_engine.core.diagnostics import Diagnostic
from memhooks_engine.core.files import folders
from memhooks_engine.core.merging.rebasing import MergeConflict
from memhooks_engine.hooks.edits.builder import NEW_HOOK, text_of
from memhooks_engine.hooks.edits.hook_files import replace_source
from memhooks_engine.hooks.reading.reader import read_hook
from memhooks_engine.hooks.reading.sources import HookSource, WorkingTree
from memhooks_engine.live.overview import Problem
from memhooks_tui.screens.preview import Outcome, ProposingDialog
from memhooks_tui.screens.workspace import Intent, State, Workspace
from memhooks_tui.widgets.inputs.editable import Editable
from memhooks_tui.widgets.inputs.line import TextSearch
from memhooks_tui.widgets.pane import Target
from memhooks_tui.widgets.problem_list import ProblemList, problem_row
from memhooks_tui.widgets.rows import Row, paragraph

_MAX_HIGHLIGHTED = 100_000  # Highlighting runs over the whole text on every key.


class SourceFile(NamedTuple, Generic[State]):
    """A file to edit, with the functions that check and write it."""

    name: str
    text: str
    target: Target  # where the cursor starts
    diagnose: Callable[[str], Sequence[Diagnostic]]
    intent_for: Callable[[str, str], Intent[State]]  # from the original and the edited text


class SourceProblems(ProblemList):
    """The problems of the text being edited. They name no key, since keys only type here."""

    def draw(self, item: Problem | Row) -> Row:
        if isinstance(item, Row):
            return item
        line = item.diagnostic.line
        column = item.diagnostic.column
        return problem_row(item.diagnostic, f"line {line}, column {column}" if line else "")

    def draw_selected(self, item: Problem | Row) -> Row:
        row = self.draw(item)
        help = "" if isinstance(item, Row) else item.diagnostic.help
        return row._replace(more=[*row.more, [(help, "muted")]]) if help else row


class SourceScreen(ProposingDialog[State]):
    """Edits a file's text, and previews the result on Ctrl+S."""

    AUTO_FOCUS = "TextArea"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "preview", "Preview", priority=True),
        Binding("f8", "next_problem", "Next problem", priority=True),
        Binding("ctrl+f", "search", "Search", priority=True),
        Binding("enter,down", "match(1)", "Next match", priority=True),
        Binding("up", "match(-1)", "Previous", priority=True),
    ]

    def __init__(
        self, workspace: Workspace[State], file: SourceFile[State], typed: str | None = None
    ) -> None:
        super().__init__(file.name, workspace)
        self.file = file
        self._original = original = file.text
        self._text = Editable(original if typed is None else typed)
        self._problems = SourceProblems()
        self._problems.can_focus = False
        self._problems.border_title = " Diagnostics "
        self.editor = TextArea.code_editor(
            self._text.shown,
            language="yaml" if len(original) < _MAX_HIGHLIGHTED else None,
            theme="css",
            soft_wrap=len(original) < _MAX_HIGHLIGHTED,
            read_only=workspace.read_only,
            compact=True,
        )
        self.editor.indent_width = 2
        self._search = TextSearch(self.editor)

    def contents(self) -> ComposeResult:
        yield self.editor
        yield self._search
        yield self._problems

    def on_mount(self) -> None:
        self.editor.register_theme(editor_theme(self.app.current_theme))
        self.editor.theme = "workbench"
        self.editor.move_cursor((self.file.target.line - 1, self.file.target.column - 1))
        self.call_after_refresh(self.editor.scroll_cursor_visible, center=True)
        self.on_text_area_changed()

    @property
    def typed(self) -> str:
        return self._text.restore(self.editor.text)

    def on_text_area_changed(self) -> None:
        self.run_worker(self._diagnose, exclusive=True)  # type: ignore[arg-type]

    async def _diagnose(self) -> None:
        shown = self.editor.text
        await asyncio.sleep(min(len(shown) / 500_000, 0.5))  # A long file waits for a pause.
        found = await asyncio.to_thread(lambda: self.file.diagnose(self._text.restore(shown)))
        problems = [Problem(self.file.name, item) for item in found]
        self._problems.show(problems or [paragraph("✔ No problems", "success")])
        self.refresh_bindings()
        row = self.editor.cursor_location[0] + 1
        self._problems.go_to(next((n for n, item in enumerate(found) if item.line == row), 0))

    def idle_actions(self) -> set[str]:
        return set() if self._problems.selected else {"next_problem"}

    def action_next_problem(self) -> None:
        here = self.editor.cursor_location
        places = [
            (((item.diagnostic.line or 1) - 1, (item.diagnostic.column or 1) - 1), index)
            for index, item in enumerate(self._problems.items)
            if isinstance(item, Problem)
        ]
        if places:
            place, index = next((each for each in places if each[0] > here), places[0])
            self._problems.go_to(index)
            self.editor.move_cursor(place, center=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "match":
            return self.focused is self._search
        return action != "preview" or not self.workspace.read_only

    def action_search(self) -> None:
        if self.focused is self._search:
            self.action_match(1)
        self._search.display = True
        self.set_focus(self._search)

    def on_input_changed(self) -> None:
        self.action_match(0)

    def action_match(self, direction: int) -> None:
        self.box.border_subtitle = self._search.step(direction)

    def action_cancel(self) -> None:
        if not self._search.display:
            super().action_cancel()
            return
        self._search.display = False
        self.box.border_subtitle = None
        self.editor.move_cursor(min(self.editor.selection))  # Typing must not replace the match.
        self.set_focus(self.editor)

    def intent(self) -> Intent[State]:
        return self.file.intent_for(self._original, self.typed)

    def previewed(self, outcome: Outcome | None) -> None:
        if isinstance(outcome, MergeConflict):
            self._original = outcome.current
            self._text = Editable(outcome.marked)
            self.editor.load_text(self._text.shown)
        super().previewed(outcome)

    def unsaved(self) -> object:
        return None if self.typed == self._original else self.typed

    def unsaved_file(self) -> tuple[str, str] | None:
        return None if self.unsaved() is None else (self.file.name, self.typed)


class DraftScreen(SourceScreen[State]):
    """The same editor on text that is not on disk yet. It hands the text back."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+s", "preview", "Keep", priority=True)]

    def __init__(
        self, workspace: Workspace[State], file: SourceFile[State], keep: Callable[[str], None]
    ) -> None:
        super().__init__(workspace, file)
        self.box.border_subtitle = "the result, not written yet"
        self._keep = keep

    async def action_preview(self) -> None:
        self._keep(self.typed)
        self.finish()


def editor_theme(theme: Theme) -> TextAreaTheme:
    """The source editor's syntax colours for one of the app's themes."""
    key = Style(color=theme.primary)
    constant = Style(color=theme.warning)
    colours = {
        "yaml.field": key,
        "comment": Style(dim=True, italic=True),
        "number": constant,
        "float": constant,
        "boolean": constant,
        "constant.builtin": constant,
        "punctuation.special": Style(color=theme.secondary, bold=True),
        "punctuation.bracket": Style(color=theme.secondary),
        "punctuation.delimiter": Style(color=theme.secondary),
    }
    usable = {} if theme.name.startswith("ansi") else colours
    return TextAreaTheme("workbench", syntax_styles=usable)


def hook_source(source: HookSource, target: Target) -> SourceFile[WorkingTree]:
    """Describe the hook of `target` for the editor; a new one if the folder has none."""
    folder = target.owner
    hook = source.hook(folder)
    return SourceFile(
        folders.hook_name(folder),
        text_of(hook) if hook else NEW_HOOK,
        target,
        lambda text: read_hook(folder, "", text).diagnostics,
        lambda original, edited: Intent(
            replace_source, folder=folder, original=original, edited=edited
        ),
    )
