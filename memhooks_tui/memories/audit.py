"""The store's audit, in the review that hooks have."""

from collections.abc import Iterator

from memhooks_engine.core.audit.dismissals import dismiss
from memhooks_engine.core.audit.findings import Finding, Fix
from memhooks_engine.core.errors import EngineError
from memhooks_engine.memories.audit.fixing import fix_chosen, fixed
from memhooks_engine.memories.audit.registry import STORE_RULES
from memhooks_engine.memories.audit.run import audit_store
from memhooks_engine.memories.reading.store import Store
from memhooks_tui.actions import Action, ScreenActions
from memhooks_tui.hooks.screens.fix_choice import pick_fix
from memhooks_tui.keys import key_of
from memhooks_tui.memories.columns import title_of
from memhooks_tui.memories.screen import MemoriesScreen
from memhooks_tui.memories.session import StoreSession, short_name
from memhooks_tui.screens.findings import GRADE_LABELS, Audited, FindingsScreen
from memhooks_tui.screens.preview import propose
from memhooks_tui.screens.workspace import Intent
from memhooks_tui.widgets.diff_rows import diff_rows
from memhooks_tui.widgets.rows import Row, heading, paragraph

_OPENING = 400  # characters of a memory's text


async def review(screen: MemoriesScreen) -> None:
    await screen.app.push_screen(StoreAuditScreen(screen.session))


class StoreAuditScreen(FindingsScreen[Store, Finding]):
    def __init__(self, session: StoreSession) -> None:
        super().__init__("Audit the store", session)
        self.session = session
        self._store = session.store  # as it was audited

    def audit(self) -> Audited[Finding]:
        def progress(done: int, total: int) -> None:
            if not self.is_attached or not self.app.is_running:
                raise EngineError("the review was closed")
            if done < total:
                self.call_later(self.complain, f"Comparing by meaning: {done:,} of {total:,}", "…")

        store = self.session.snapshot()
        found, skipped, unchecked = audit_store(store, progress=progress)
        self._store = store
        remarks = [f"Skipped {each.removeprefix(self._store.root + '/')}" for each in skipped]
        remarks += [f"Not checked: {line}" for line in unchecked]
        return Audited(found, remarks, whole=not unchecked)

    def explain(self, finding: Finding) -> Iterator[Row]:
        store, rule = self._store, STORE_RULES[finding.code]
        yield heading(
            f"{finding.code} {rule.name}", finding.diagnostic.place(self.place_of(finding))
        )
        yield paragraph(finding.diagnostic.message)
        for name in finding.owner, *(store.name_at(cited.path) for cited in finding.citations):
            if memory := store.memories.get(name):
                body = (memory.text or "")[memory.body_start :][:_OPENING]
                lines = body.partition("## Relationships")[0].splitlines()
                text = " ".join(line for line in lines if line and not line.startswith("#"))
                yield Row(
                    [(title_of(memory), "strong")],
                    ["• "],
                    lines=4,
                    more=[[text]] * bool(text),
                    gap=True,
                )
        if len(finding.fixes) > 1:
            yield heading("Fixes", f"{key_of('audit-fix')} chooses one")
            yield from (paragraph(f"• {fix.title}") for fix in finding.fixes)
        if finding.fix:
            change = fixed(store, [finding])
            yield heading(finding.fix.title, GRADE_LABELS[finding.grade])
            yield from (paragraph(note, "warning") for note in change.notes)
            yield from diff_rows(change.files)
        yield paragraph(rule.why, "muted", gap=True)  # Last, so that it never hides the fix.

    def rule_name(self, code: str) -> str:
        return STORE_RULES[code].name

    def place_of(self, finding: Finding) -> str:
        return short_name(self._store, finding.owner)

    def summary_of(self, finding: Finding) -> str:
        memory = self._store.memories.get(finding.owner)
        return title_of(memory) if memory else finding.subject

    def fixing(self, chosen: list[Finding]) -> Intent[Store]:
        return Intent(fix_chosen, chosen=chosen)

    def dismissing(self, findings: list[Finding]) -> Intent[Store]:
        keys = [finding.key for finding in findings]
        return Intent[Store](lambda store: dismiss(store.root, keys))

    async def action_preview(self) -> None:
        """With nothing ticked, Enter can only mean the selected finding."""
        if not self.ticked() and len(self.current()) == 1:
            await self.action_choose_fix()
        else:
            await super().action_preview()

    async def action_choose_fix(self) -> None:
        if len(current := self.current()) != 1:
            self.complain("select one finding")
            return

        async def make(fix: Fix | None) -> None:
            try:
                if fix:
                    intent = self.fixing([current[0].choosing(fix.title)])
                    await propose(self, self.session, intent, self.reload)
            except EngineError as error:
                self.complain(error)

        await pick_fix(self, current[0], make)


AUDIT_ACTIONS = ScreenActions(
    StoreAuditScreen,
    {
        "While auditing the store": [
            Action(
                "audit-fix",
                "f",
                "Fix",
                "Choose among the selected finding's fixes",
                StoreAuditScreen.action_choose_fix,
                in_footer=True,
            ),
            Action(
                "audit-dismiss",
                "x",
                "Dismiss",
                "Dismiss the selected findings",
                StoreAuditScreen.action_dismiss_finding,
                in_footer=True,
            ),
            Action(
                "audit-regroup",
                "b",
                "Regroup",
                "Group the findings by rule, or by memory",
                StoreAuditScreen.action_regroup,
                in_footer=True,
            ),
        ],
    },
)
