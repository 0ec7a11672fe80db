"""The migration session: old and new side by side, with every decision open to change."""

import asyncio
from functools import partial

from textual import on
from textual.events import Mount

from memhooks_engine.agents.budgets import budget_for_root
from memhooks_engine.core.display import counted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.migration.anchors import Anchor
from memhooks_engine.hooks.migration.decisions import PROVIDERS, QUESTIONS, Choices
from memhooks_engine.hooks.migration.migrator import Migrator, Outcome
from memhooks_engine.hooks.migration.report import verdict
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_engine.live.migration_run import MigrationRun
from memhooks_tui.actions import Action, ScreenActions
from memhooks_tui.hooks.screens.decision_list import AnsweredQuestion, DecisionList, lines_for
from memhooks_tui.hooks.session import Session
from memhooks_tui.keys import key_of
from memhooks_tui.screens.migration_dialog import MigrationDialog, aligned
from memhooks_tui.screens.picker import PickerScreen
from memhooks_tui.screens.source import DraftScreen, SourceScreen, hook_source
from memhooks_tui.screens.workspace import Intent
from memhooks_tui.widgets.checklist import ChecklistLine
from memhooks_tui.widgets.pane import Target
from memhooks_tui.widgets.rows import Row, label, paragraph


class MigrationScreen(MigrationDialog[WorkingTree]):
    """Migrates the legacy hooks that are ticked, with the decisions and edits made here."""

    def __init__(self, session: Session) -> None:
        self._decisions = DecisionList("decisions")
        super().__init__(session, "Hooks to migrate", self._decisions)
        self.session = session
        self._choices = Choices()
        self._subtitle = ""
        self._run: MigrationRun | None = None

    @on(Mount)
    async def start(self) -> None:
        self.files.show([ChecklistLine(None, (), partial(paragraph, "Scanning…", "muted"))])
        self.set_interval(0.25, self._show_progress)
        await self.briefly(self._start_run(), patience=1)

    def on_unmount(self) -> None:
        if self._run:
            self._run.cancel()

    async def _start_run(self) -> None:
        """Start afresh from the files and the choices as they are now."""
        previous = self._run
        try:
            run = await asyncio.to_thread(MigrationRun, self.session.live, self._choices)
        except EngineError:
            self.files.show([])
            raise
        self._run = run
        if previous:
            previous.cancel()
        self.files.ticked |= set(run.subtrees) - set(previous.subtrees if previous else ())
        self._list_hooks(run)
        self.complain(" ".join(run.advice), "⚠")
        try:
            await self.show_selected()
            await asyncio.to_thread(run.prepare_all)
        except Exception:
            run.cancel()  # A preview must not wait for it.
            raise
        if run is self._run:
            self._list_hooks(run)
        self._show_progress()

    def _list_hooks(self, run: MigrationRun) -> None:
        """List the old hooks. A damaged one has no box, but stays ticked for after its repair."""
        damaged = run.damaged()
        rows = [
            ChecklistLine(
                folder,
                () if folder in damaged else tuple(f for f in below if f not in damaged),
                partial(self._row, run, folder),
            )
            for folder, below in run.subtrees.items()
        ]
        nothing = partial(paragraph, "✔ No hook needs migrating", "success")
        self.files.show(rows or [ChecklistLine(None, (), nothing)])

    def _prepare_again(self, choices: Choices) -> None:
        self._choices = choices
        self.complain("")
        self.run_worker(self._start_run())

    def _row(self, run: MigrationRun, folder: str) -> Row:
        outcome = run.outcomes.get(folder)
        mark = ("…", "muted")
        if outcome and (outcome.problem or outcome.errors):
            mark = ("✖", "error")
        elif outcome:
            warns = any(line.tone == "warning" for line in verdict(outcome, self.session.budget))
            mark = ("⚠", "warning") if warns else ("✔", "success")
        remark = "" if folder in run.old else "unreadable"
        if folder in self._choices.edits:
            remark = "edited"
        return Row([label(folder)], tail=[(f"{remark} ", "muted"), mark])

    def _show_progress(self) -> None:
        if run := self._run:
            ticked = len((self.files.ticked & run.old) - run.damaged())
            subtitle = (
                f"{ticked:,} of {counted(len(run.old), 'old hook')} ticked · {run.progress()}"
            )
            if subtitle != self._subtitle:
                self._subtitle = self.box.border_subtitle = subtitle
                self.files.redraw()

    def on_checklist_ticked(self) -> None:
        self._show_progress()

    async def _selected(self) -> Outcome | None:
        run = self._run
        folder = self.files.selected and self.files.selected.key
        if run is None or not isinstance(folder, str):
            return None
        migrator = Migrator(run.source, self._choices, budget_for_root(run.source.root))
        return await asyncio.to_thread(migrator.outcome, folder)

    async def show_selected(self) -> None:
        outcome = await self._selected()
        hook = self._run.source.hook(outcome.folder) if self._run and outcome else None
        if outcome and hook:
            old, new = aligned(hook.text or "", outcome.text or hook.text or "")
            if outcome.problem:
                hint = f"Press {key_of('migration-edit')} to repair it in the editor."
                new = [paragraph(f"Left as it is. {hint}", "warning")]
            self._decisions.show(list(lines_for(outcome, self._choices, self.session.budget)))
            self.show_texts(old, new)
            if outcome.line:
                self.old.go_to(outcome.line - 3)

    async def action_decide(self, for_all: bool) -> None:
        """Give the selected decision its next answer, for all hooks or only this one."""
        line = self._decisions.selected
        choices = self._choices
        folder = str(self.files.selected.key) if self.files.selected else folders.ROOT
        if isinstance(line, Anchor):
            stays = choices.anchors.get((folder, line.written), line.kept)
            self._prepare_again(
                choices._replace(anchors={**choices.anchors, (folder, line.written): not stays})
            )
        elif isinstance(line, AnsweredQuestion):
            decide = partial(self._answer, line.name, None if for_all else folder)
            if answers := list(QUESTIONS[line.name].answers):
                current = getattr(choices.decisions(folder), line.name)
                decide(answers[(answers.index(current) + 1) % len(answers)])
            else:
                picker = PickerScreen(
                    "Memory store", "its name", _providers, lambda name: Row([name])
                )
                await self.app.push_screen(picker, decide)

    def _answer(self, name: str, folder: str | None, answer: str | None) -> None:
        if answer:
            self._prepare_again(self._choices.answered(name, answer, folder))

    async def action_edit(self) -> None:
        """Edit the migrated text or, if the hook cannot be migrated, its source."""
        try:
            outcome = await self._selected()
        except EngineError as error:
            self.complain(error)
            return
        if not (outcome and self._run and (hook := self._run.source.hook(outcome.folder))):
            return
        target = Target(outcome.folder, outcome.line or 1)
        if outcome.folder in self._choices.edits or outcome.text:
            await self._edit_result(self._run.source, outcome, target)
        elif hook.text is None:
            self.complain(outcome.problem)
        else:
            editor = SourceScreen(self.session, hook_source(self._run.source, target))
            await self.app.push_screen(editor, lambda _: self._prepare_again(self._choices))

    async def _edit_result(self, source: WorkingTree, outcome: Outcome, target: Target) -> None:
        """Open the migrated text. An edit is kept with the text that it started from."""
        folder = outcome.folder
        migrated = outcome.text or ""
        edits = self._choices.edits
        unedited, draft = edits.get(folder, (migrated, migrated))
        if migrated and migrated != draft:  # Decisions have changed since that edit.
            others = {name: edit for name, edit in edits.items() if name != folder}
            migrator = Migrator(source, self._choices._replace(edits=others))
            unedited = migrator.outcome(folder).text or ""
            draft = migrated

        def keep(text: str) -> None:
            edits = {**self._choices.edits, folder: (unedited, text)}
            self._prepare_again(self._choices._replace(edits=edits))

        file = hook_source(source, target)._replace(text=draft)
        await self.app.push_screen(DraftScreen(self.session, file, keep))

    async def action_preview(self) -> None:
        outcomes = self._run.outcomes if self._run else {}
        ticked = [outcomes.get(str(folder)) for folder in self.files.ticked]
        if ticked and all(outcome and outcome.problem for outcome in ticked):
            await self.action_edit()  # There is nothing to preview until one is repaired.
        else:
            await super().action_preview()

    def unsaved(self) -> object:
        return None if self._choices == Choices() else self._choices

    def intent(self) -> Intent[WorkingTree]:
        listed = self._run.subtrees if self._run else {}
        chosen = [folder for folder in listed if folder in self.files.ticked]
        if not self._run or not chosen:
            raise EngineError("nothing is ticked")
        return Intent(self._run.change, chosen=chosen, choices=self._choices)


def _providers(typed: str) -> list[str]:
    known = [name for name in PROVIDERS if name.startswith(typed.strip().lower())]
    return list(dict.fromkeys(filter(None, [*known, typed.strip()])))


MIGRATION_ACTIONS = ScreenActions(
    MigrationScreen,
    {
        "While migrating hooks": [
            Action(
                "migration-edit",
                "e",
                "Edit",
                "Edit the result for the selected hook",
                MigrationScreen.action_edit,
                in_footer=True,
            ),
        ],
    },
)
