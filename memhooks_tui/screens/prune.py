"""The prune review: every finding with its reason, its diff and what it saves."""

import asyncio
from collections.abc import Hashable, Iterator
from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.events import Mount

from memhooks_engine.audit.dismissals import dismiss
from memhooks_engine.audit.findings import Finding
from memhooks_engine.audit.fixing import fix_chosen
from memhooks_engine.audit.registry import RULES
from memhooks_engine.display import counted
from memhooks_engine.errors import EngineError
from memhooks_engine.hooks.sources import WorkingTree
from memhooks_engine.live.auditor import Findings
from memhooks_engine.live.failures import Failure
from memhooks_engine.plans import wording
from memhooks_tui.proposal import Intent
from memhooks_tui.screens.fix_choice import offer_fixes
from memhooks_tui.screens.preview import Outcome, ProposingDialog, propose
from memhooks_tui.session import Session
from memhooks_tui.widgets.checklist import Checklist, Choice
from memhooks_tui.widgets.finding_rows import finding_rows, saving
from memhooks_tui.widgets.row_list import Page
from memhooks_tui.widgets.rows import Row, heading, label, paragraph


class PruneScreen(ProposingDialog[WorkingTree]):
    AUTO_FOCUS = "Checklist"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "preview", "Preview", priority=True),
        Binding("tab,left,right,h,l", "app.focus_next", show=False),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__("Prune", session)
        self.session = session
        self._list, self._detail = Checklist("choices"), Page("detail")
        self._list.border_title, self._detail.border_title = "Findings", "Why, and the fix"
        self._audit = Findings([], {})
        self._members: dict[object, list[Finding]] = {}  # what each line of the list stands for
        self._by_rule = True

    def contents(self) -> ComposeResult:
        yield Container(self._list, self._detail, classes="sides")

    @on(Mount)
    async def start(self) -> None:
        self._list.show([Choice(None, (), partial(paragraph, "Auditing…", "muted"))])
        await self.briefly(self._load(first=True), patience=1)

    async def _load(self, first: bool = False) -> None:
        try:
            self._audit = await asyncio.to_thread(self.session.live.findings)
        except EngineError as error:
            self._audit = Findings([], {}, Failure("the audit", str(error)))
        self.complain(self._audit.failure or "")
        fixable: set[Hashable] = {f.key for f in self._audit.found if (f.safe if first else f.fix)}
        self._list.ticked = fixable if first else self._list.ticked & fixable
        self._arrange_list()

    def _arrange_list(self) -> None:
        groups: dict[str, list[Finding]] = {}
        for finding in sorted(self._audit.found, key=lambda finding: -finding.saved):
            groups.setdefault(finding.code if self._by_rule else finding.folder, []).append(finding)
        self._members, choices = {}, []
        for name, group in sorted(groups.items(), key=lambda pair: -sum(f.saved for f in pair[1])):
            self._members[name] = group
            ticks = tuple(finding.key for finding in group if finding.fix)
            choices.append(Choice(name, ticks, partial(self._group_row, name, group)))
            for number, finding in enumerate(group):
                self._members[name, number] = [finding]
                own = (finding.key,) if finding.fix else ()
                choices.append(Choice((name, number), own, partial(self._row, finding), 2))
        if not choices and not self._audit.failure:
            choices.append(Choice(None, (), partial(paragraph, "✔ Nothing to prune", "success")))
        self._list.show([*choices, *self._skipped()])
        self.on_checklist_ticked()
        self.on_row_list_highlighted()

    def _skipped(self) -> Iterator[Choice]:
        for folder, _, why, _ in self._audit.results.values():
            if why:
                text = f"{label(folder)} was skipped: {why}"
                yield Choice(text, (), partial(paragraph, text, "muted"))

    def _group_row(self, name: str, group: list[Finding]) -> Row:
        title, grade = label(name), ""
        if self._by_rule:
            title, grade = RULES[name].name, f" · {RULES[name].grade}"
        row = heading(title, f"{len(group):,}{grade}", gap=False)
        return row._replace(tail=[(saving(sum(finding.saved for finding in group)), "strong")])

    def _row(self, finding: Finding) -> Row:
        where = label(finding.folder) if self._by_rule else RULES[finding.code].name
        body = [(f"{where}  ", "muted"), (wording.brief(finding.subject), "")]
        return Row(body, tail=[(saving(finding.saved), "muted")])

    def _current(self) -> list[Finding]:
        return self._members.get(self._list.selected.key, []) if self._list.selected else []

    def _ticked(self) -> list[Finding]:
        return [finding for finding in self._audit.found if finding.key in self._list.ticked]

    def on_checklist_ticked(self) -> None:
        ticked, total = self._ticked(), counted(len(self._audit.found), "finding")
        saved = sum(finding.saved for finding in ticked)
        self.box.border_subtitle = f"{len(ticked):,} of {total} ticked · saves {saved:,} characters"

    def on_row_list_highlighted(self) -> None:
        self.run_worker(self._explain, exclusive=True, group="detail")  # type: ignore[arg-type]

    async def _explain(self) -> None:
        shown = self._current()[:1]
        rows = await asyncio.to_thread(
            lambda: [
                row
                for f in shown
                for row in finding_rows(self.session.snapshot(), f, self.session.budget)
            ]
        )
        self._detail.show(rows, restart=True)

    def action_regroup(self) -> None:
        self._by_rule = not self._by_rule
        self._list.cursor = 0
        self._arrange_list()

    def _reload(self, outcome: Outcome | None) -> None:
        if outcome == "written":
            self.run_worker(self._load())
        else:
            self.complain(outcome or "")

    async def action_choose_fix(self) -> None:
        try:
            if len(current := self._current()) != 1:
                raise EngineError("select one finding")
            await offer_fixes(self, self.session, current[0], self._reload)
        except EngineError as error:
            self.complain(error)

    async def action_dismiss_finding(self) -> None:
        keys = [finding.key for finding in self._current()]
        try:
            if not keys:
                raise EngineError("there is no finding here to dismiss")
            intent = Intent[WorkingTree](lambda source: dismiss(source.root, keys))
            await propose(self, self.session, intent, self._reload)
        except EngineError as error:
            self.complain(error)

    def intent(self) -> Intent[WorkingTree]:
        if not (chosen := self._ticked()):
            raise EngineError("nothing is ticked")
        return Intent(fix_chosen, chosen=chosen)
