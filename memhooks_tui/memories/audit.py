"""The store's audit: findings to tick, beside the selected one's reason and fix."""

import asyncio
from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.events import Mount

from memhooks_engine.core.audit.dismissals import dismiss
from memhooks_engine.core.audit.findings import Finding, Fix
from memhooks_engine.core.display import counted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.memories.audit.fixing import fix_chosen, fixed
from memhooks_engine.memories.audit.registry import STORE_RULES
from memhooks_engine.memories.audit.run import audit_store
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.memories.reading.store import Store
from memhooks_tui.actions import Action, ScreenActions
from memhooks_tui.hooks.screens.fix_choice import pick_fix
from memhooks_tui.keys import key_of
from memhooks_tui.memories.columns import title_of
from memhooks_tui.memories.session import StoreSession, short_name
from memhooks_tui.screens.preview import Outcome, ProposingDialog, propose
from memhooks_tui.screens.workspace import Intent
from memhooks_tui.widgets.checklist import Checklist, ChecklistLine
from memhooks_tui.widgets.diff_rows import diff_rows
from memhooks_tui.widgets.row_list import Page
from memhooks_tui.widgets.rows import Row, heading, paragraph

_GRADE_LABELS = {"safe": "safe to fix", "review": "you decide", "hint": "may be wrong"}
_OPENING = 400  # characters of a memory's text


def _remark(text: str, style: str = "muted") -> ChecklistLine:
    """A line of the list that is no finding."""
    return ChecklistLine(text, (), partial(paragraph, text, style))


def _memory_row(memory: Memory) -> Row:
    """A memory's title, and how its text begins."""
    body = (memory.text or "")[memory.body_start :][:_OPENING]
    lines = body.partition("## Relationships")[0].splitlines()
    text = " ".join(line for line in lines if line and not line.startswith("#"))
    more = [[text]] if text else []
    return Row([(title_of(memory), "strong")], ["• "], lines=4, more=more, gap=True)


def _explanation(store: Store, finding: Finding) -> Iterator[Row]:
    """A finding, its fix, and the memories that it is about. Not for the interface's thread."""
    rule = STORE_RULES[finding.code]
    place = finding.diagnostic.place(short_name(store, finding.owner))
    yield heading(f"{finding.code} {rule.name}", place)
    yield paragraph(finding.diagnostic.message)
    # The fix comes early, so that no explanation pushes it out of a small terminal.
    if finding.fix:
        yield heading(f"Fix: {finding.fix.title}", _GRADE_LABELS[finding.grade], gap=False)
    if len(finding.fixes) > 1:
        yield heading("All fixes", f"{key_of('audit-fix')} chooses one", gap=False)
        yield from (paragraph(f"• {fix.title}") for fix in finding.fixes)
    for name in finding.owner, *(store.name_at(cited.path) for cited in finding.citations):
        if memory := store.memories.get(name):
            yield _memory_row(memory)
    if finding.fix:
        change = fixed(store, [finding])
        yield from (paragraph(note, "warning") for note in change.notes)
        yield from diff_rows(change.files)
    yield paragraph(rule.why, "muted", gap=True)


class StoreAuditScreen(ProposingDialog[Store]):
    """Lists the findings by rule or by memory. The safe ones are ticked at first."""

    AUTO_FOCUS = "Checklist"
    TERMS = {
        "finding": "A memory that may be repeated, expired or out of place",
        "[x]": "Its fix will be previewed. The safe fixes are ticked at first",
    }
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "preview", "Preview", priority=True),
        Binding("tab,left,right,h,l", "app.focus_next", show=False),
        Binding("escape", "cancel", "Close", priority=True),
    ]

    def __init__(self, session: StoreSession) -> None:
        super().__init__("Audit the store", session)
        self._store = session.store  # as it was audited
        self._findings: list[Finding] = []
        self._remarks: list[ChecklistLine] = []
        self._members: dict[object, list[Finding]] = {}  # what each line of the list stands for
        self._by_rule = True
        self._list = Checklist("choices")
        self._detail = Page("reasons")
        self._list.border_title = "Findings"
        self._detail.border_title = "Why, and the fix"

    def contents(self) -> ComposeResult:
        yield Container(self._list, self._detail, classes="sides")

    @on(Mount)
    async def start(self) -> None:
        self._list.show([_remark("Auditing…")])
        await self.briefly(self._load(tick_safe=True), patience=1)

    def _audit(self) -> tuple[list[Finding], list[ChecklistLine]]:
        """Return the findings, and remarks on the audit itself. Not for the interface's thread."""

        def progress(done: int, total: int) -> None:
            if not self.is_attached or not self.app.is_running:
                raise EngineError("the review was closed")
            if done < total:
                self.call_later(self.complain, f"Comparing by meaning: {done:,} of {total:,}", "…")

        store = self.workspace.snapshot()
        found, skipped, unchecked = audit_store(store, progress=progress)
        self._store = store
        remarks = [_remark(f"Skipped {each.removeprefix(store.root + '/')}") for each in skipped]
        remarks += [_remark(f"Not checked: {line}") for line in unchecked]
        if not found and remarks:
            remarks.insert(0, _remark("Nothing to clean up in what was checked", ""))
        elif not found:
            remarks.append(_remark("✔ Nothing to clean up", "success"))
        return list(found), remarks

    async def _load(self, tick_safe: bool = False) -> None:
        """Audit, and list the findings. The ticks and the cursor stay."""
        try:
            self._findings, self._remarks = await asyncio.to_thread(self._audit)
            self.complain("")
        except EngineError as error:
            self._findings = []
            self._remarks = []
            self.complain(f"The audit failed: {error}")
        fixable = [finding for finding in self._findings if finding.fix]
        if tick_safe:
            self._list.ticked = {finding.key for finding in fixable if finding.safe}
        self._list.ticked &= {finding.key for finding in fixable}
        self._list.doubtful = {finding.key for finding in fixable if finding.grade == "hint"}
        self._show_list()

    def _show_list(self) -> None:
        groups: dict[str, list[Finding]] = {}
        for finding in self._findings:
            name = finding.code if self._by_rule else short_name(self._store, finding.owner)
            groups.setdefault(name, []).append(finding)
        self._members = {}
        choices = []
        # Groups that hold only hints come last.
        for name in sorted(groups, key=lambda name: all(f.grade == "hint" for f in groups[name])):
            group = self._members[name] = groups[name]
            ticks = tuple(finding.key for finding in group if finding.fix)
            choices.append(ChecklistLine(name, ticks, partial(self._group_row, name, group)))
            for finding in group:
                self._members[finding.key] = [finding]
                own = (finding.key,) if finding.fix else ()
                choices.append(
                    ChecklistLine(finding.key, own, partial(self._row, finding), indent=2)
                )
        self._list.show([*choices, *self._remarks])
        self._detail.display = bool(self._findings)
        self.on_checklist_ticked()
        self.on_row_list_highlighted()

    def _group_row(self, name: str, group: list[Finding]) -> Row:
        count = f"{len(group):,} found"
        if not self._by_rule:
            return heading(name, count, gap=False)
        grades = dict.fromkeys(_GRADE_LABELS[finding.grade] for finding in group)
        return heading(STORE_RULES[name].name, f"{count} · {', '.join(grades)}", gap=False)

    def _row(self, finding: Finding) -> Row:
        if not self._by_rule:
            return Row([STORE_RULES[finding.code].name])
        memory = self._store.memories.get(finding.owner)
        title = title_of(memory) if memory else finding.subject
        return Row([title, (f"  {short_name(self._store, finding.owner)}", "muted")], lines=2)

    def _selected(self) -> list[Finding]:
        """The finding under the cursor, or all those of the group there."""
        return self._members.get(self._list.selected.key, []) if self._list.selected else []

    def _ticked(self) -> list[Finding]:
        return [finding for finding in self._findings if finding.key in self._list.ticked]

    def idle_actions(self) -> set[str]:
        selected = self._selected()
        can_fix = len(selected) == 1 and bool(selected[0].fixes)
        is_useful = {
            "preview": can_fix or bool(self._list.ticked),
            "audit-fix": can_fix,
            "audit-dismiss": bool(selected),
            "audit-regroup": bool(self._findings),
        }
        return {name for name, useful in is_useful.items() if not useful}

    def on_checklist_ticked(self) -> None:
        ticked = f"{len(self._ticked()):,} of {counted(len(self._findings), 'finding')} ticked"
        self.box.border_subtitle = ticked if self._findings else None
        self.refresh_bindings()

    def on_row_list_highlighted(self) -> None:
        self.refresh_bindings()
        self.run_worker(self._explain, exclusive=True, group="detail")  # type: ignore[arg-type]

    async def _explain(self) -> None:
        rows: list[Row] = []
        if selected := self._selected():
            rows = await asyncio.to_thread(list, _explanation(self._store, selected[0]))
        self._detail.show(rows, restart=True)

    def regroup(self) -> None:
        self._by_rule = not self._by_rule
        self._list.cursor = 0
        self._show_list()

    def intent(self) -> Intent[Store]:
        if not (ticked := self._ticked()):
            raise EngineError("nothing is ticked")
        return Intent(fix_chosen, ticked)

    async def action_preview(self) -> None:
        """With nothing ticked, Enter can only mean the selected finding."""
        if not self._list.ticked and len(self._selected()) == 1:
            with self.explaining("Fix"):
                await self.choose_fix()
        else:
            await super().action_preview()

    async def choose_fix(self) -> None:
        if len(selected := self._selected()) != 1:
            raise EngineError("select one finding")

        async def chosen(fix: Fix | None) -> None:
            if fix:
                await self._propose(Intent(fix_chosen, [selected[0].choosing(fix.title)]))

        await pick_fix(self, selected[0], chosen)

    async def dismiss_selected(self) -> None:
        if not (keys := [finding.key for finding in self._selected()]):
            raise EngineError("there is no finding here to dismiss")
        await self._propose(Intent[Store](lambda store: dismiss(store.root, keys)))

    async def _propose(self, intent: Intent[Store]) -> None:
        """Preview a change, and stay open after it."""

        async def closed(outcome: Outcome | None) -> None:
            if outcome == "written":
                await self.briefly(self._load(), patience=1)  # The next key means the new list.
            else:
                self.complain(outcome or "")

        try:
            await propose(self, self.workspace, intent, closed)
        except EngineError as error:
            self.complain(error)


AUDIT_ACTIONS = ScreenActions(
    StoreAuditScreen,
    {
        "While auditing the store": [
            Action(
                "audit-fix",
                "f",
                "Fix",
                "Choose among the selected finding's fixes",
                StoreAuditScreen.choose_fix,
                in_footer=True,
            ),
            Action(
                "audit-dismiss",
                "x",
                "Dismiss",
                "Dismiss the selected findings",
                StoreAuditScreen.dismiss_selected,
                in_footer=True,
            ),
            Action(
                "audit-regroup",
                "b",
                "Regroup",
                "Group the findings by rule, or by memory",
                StoreAuditScreen.regroup,
                in_footer=True,
            ),
        ],
    },
)
