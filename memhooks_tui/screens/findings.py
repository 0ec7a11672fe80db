"""Reviewing an audit of any kind: findings to tick, each with its reason and its fix."""

import asyncio
from collections.abc import Hashable, Iterable, Sequence
from functools import partial
from typing import ClassVar, Generic, NamedTuple, Protocol, TypeVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.events import Mount

from memhooks_engine.core.display import counted
from memhooks_engine.core.errors import EngineError
from memhooks_tui.screens.preview import Outcome, ProposingDialog, propose
from memhooks_tui.screens.workspace import Intent, State, Workspace
from memhooks_tui.widgets.checklist import Checklist, Choice
from memhooks_tui.widgets.row_list import Page
from memhooks_tui.widgets.rows import Row, heading, paragraph

GRADE_LABELS = {"safe": "safe to fix", "review": "you decide", "hint": "may be wrong"}


class Reviewed(Protocol):
    """What the review needs to know of a finding."""

    @property
    def key(self) -> Hashable: ...
    @property
    def code(self) -> str: ...
    @property
    def grade(self) -> str: ...  # Only "safe" ones are ticked unasked.
    @property
    def subject(self) -> str: ...
    @property
    def saved(self) -> int: ...
    @property
    def fix(self) -> object: ...  # None if a tick could do nothing


Found = TypeVar("Found", bound=Reviewed)


class Audited(NamedTuple, Generic[Found]):
    """An audit's result, as the review shows it."""

    found: Sequence[Found]
    remarks: Sequence[str] = ()  # below the list, such as what was skipped
    failure: object = None
    whole: bool = True  # False while a check is missing, so that no all-clear is given


class FindingsScreen(ProposingDialog[State], Generic[State, Found]):
    """Lists findings to tick, beside the selected one's reason and fix."""

    AUTO_FOCUS = "Checklist"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "preview", "Preview", priority=True),
        Binding("tab,left,right,h,l", "app.focus_next", show=False),
    ]

    def __init__(self, title: str, workspace: Workspace[State]) -> None:
        super().__init__(title, workspace)
        self._list = Checklist("choices")
        self._detail = Page("reasons")
        self._list.border_title = "Findings"
        self._detail.border_title = "Why, and the fix"
        self._audited: Audited[Found] | None = None
        self._members: dict[object, list[Found]] = {}  # what each line of the list stands for
        self._by_rule = True

    def audit(self) -> Audited[Found]:
        """Get the findings. Runs off the interface's thread."""
        raise NotImplementedError

    def explain(self, finding: Found) -> Iterable[Row]:
        """Describe a finding and its fix. Runs off the interface's thread."""
        raise NotImplementedError

    def rule_name(self, code: str) -> str:
        raise NotImplementedError

    def place_of(self, finding: Found) -> str:
        raise NotImplementedError

    def summary_of(self, finding: Found) -> str:
        return finding.subject

    def fixing(self, chosen: list[Found]) -> Intent[State]:
        raise NotImplementedError

    def dismissing(self, findings: list[Found]) -> Intent[State]:
        raise NotImplementedError

    def contents(self) -> ComposeResult:
        yield Container(self._list, self._detail, classes="sides")

    @on(Mount)
    async def start(self) -> None:
        self._list.show([_remark("Auditing…")])
        await self.briefly(self.load(), patience=1)

    async def load(self) -> None:
        """Fetch the findings and list them, keeping the ticks and the cursor."""
        try:
            audited = await asyncio.to_thread(self.audit)
        except EngineError as error:
            audited = Audited((), failure=f"The audit failed: {error}")
        self.complain(audited.failure or "")
        fixable = [finding for finding in audited.found if finding.fix]
        if self._audited is None:
            self._list.ticked = {finding.key for finding in fixable if finding.grade == "safe"}
        self._list.ticked &= {finding.key for finding in fixable}
        self._list.doubtful = {finding.key for finding in fixable if finding.grade == "hint"}
        self._audited = audited
        self._arrange_list()

    def _arrange_list(self) -> None:
        if not (audited := self._audited):
            return
        groups: dict[str, list[Found]] = {}
        for finding in sorted(audited.found, key=lambda finding: -finding.saved):
            name = finding.code if self._by_rule else self.place_of(finding)
            groups.setdefault(name, []).append(finding)
        self._members = {}
        choices = []
        for name, group in sorted(groups.items(), key=lambda pair: _rank(pair[1])):
            self._members[name] = group
            ticks = tuple(finding.key for finding in group if finding.fix)
            choices.append(Choice(name, ticks, partial(self._group_row, name, group)))
            for finding in group:
                self._members[finding.key] = [finding]
                own = (finding.key,) if finding.fix else ()
                choices.append(Choice(finding.key, own, partial(self._row, finding), 2))
        if not choices and not audited.failure:
            clean = _remark("✔ Nothing to prune", "success")
            choices.append(clean if audited.whole else _remark("Nothing in what was checked"))
        self._list.show([*choices, *map(_remark, audited.remarks)])
        self.on_checklist_ticked()
        self.on_row_list_highlighted()

    def _group_row(self, name: str, group: list[Found]) -> Row:
        title = name
        grade = ""
        if self._by_rule:
            grades = dict.fromkeys(GRADE_LABELS[finding.grade] for finding in group)
            title = self.rule_name(name)
            grade = f" · {', '.join(grades)}"
        row = heading(title, f"{len(group):,} found{grade}", gap=False)
        return row._replace(tail=[(saving(sum(finding.saved for finding in group)), "strong")])

    def _row(self, finding: Found) -> Row:
        where = self.place_of(finding) if self._by_rule else self.rule_name(finding.code)
        body = [(f"{where}  ", "muted"), (self.summary_of(finding), "")]
        return Row(body, tail=[(saving(finding.saved), "muted")])

    def current(self) -> list[Found]:
        return self._members.get(self._list.selected.key, []) if self._list.selected else []

    def ticked(self) -> list[Found]:
        found = self._audited.found if self._audited else ()
        return [finding for finding in found if finding.fix and finding.key in self._list.ticked]

    def on_checklist_ticked(self) -> None:
        ticked = self.ticked()
        total = counted(len(self._audited.found) if self._audited else 0, "finding")
        saved = sum(finding.saved for finding in ticked)
        saves = f" · saves {saved:,} characters" if saved else ""
        self.box.border_subtitle = f"{len(ticked):,} of {total} ticked{saves}"

    def on_row_list_highlighted(self) -> None:
        self.run_worker(self._explain, exclusive=True, group="detail")  # type: ignore[arg-type]

    async def _explain(self) -> None:
        shown = self.current()[:1]
        rows = await asyncio.to_thread(lambda: [row for one in shown for row in self.explain(one)])
        self._detail.show(rows, restart=True)

    def action_regroup(self) -> None:
        self._by_rule = not self._by_rule
        self._list.cursor = 0
        self._arrange_list()

    async def reload(self, outcome: Outcome | None) -> None:
        """List the findings again after a write, or show why it failed."""
        if outcome == "written":
            await self.briefly(self.load(), patience=1)  # The next key means the new list.
        else:
            self.complain(outcome or "")

    async def offer(self, intent: Intent[State]) -> None:
        try:
            await propose(self, self.workspace, intent, self.reload)
        except EngineError as error:
            self.complain(error)

    async def action_dismiss_finding(self) -> None:
        if findings := self.current():
            await self.offer(self.dismissing(findings))
        else:
            self.complain("there is no finding here to dismiss")

    def intent(self) -> Intent[State]:
        if not (chosen := self.ticked()):
            raise EngineError("nothing is ticked")
        return self.fixing(chosen)


def saving(characters: int) -> str:
    """Write a saving as a change in size, such as `-95`."""
    return f"{-characters:+,}" if characters else ""


def _rank(group: Sequence[Reviewed]) -> tuple[bool, int]:
    """What is sure comes before hints, and then what saves most."""
    return all(f.grade == "hint" for f in group), -sum(f.saved for f in group)


def _remark(text: str, style: str = "muted") -> Choice:
    return Choice(text, (), partial(paragraph, text, style))
