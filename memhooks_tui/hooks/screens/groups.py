"""Cues side by side: those that ask the same, to merge, and those that ask the opposite."""

import asyncio
from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from memhooks_engine.core.audit.dismissals import dismiss
from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.display import counted, listed
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.audit.group_review import Member, Settlement, settle, widened_roles
from memhooks_engine.hooks.audit.groups import mark_distinct
from memhooks_engine.hooks.edits.items import remove_parts
from memhooks_engine.hooks.edits.moves import common_hook
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_tui.actions import Action, ScreenActions
from memhooks_tui.hooks.session import Session
from memhooks_tui.keys import key_of
from memhooks_tui.screens.preview import ProposingDialog, propose
from memhooks_tui.screens.workspace import Intent
from memhooks_tui.widgets.cards import Card, Cards
from memhooks_tui.widgets.row_list import FittedPage
from memhooks_tui.widgets.rows import Row, label, paragraph


class _SideBySide(ProposingDialog[WorkingTree]):
    AUTO_FOCUS = "Cards"

    def __init__(self, title: str, session: Session, members: list[Member]) -> None:
        super().__init__(title, session)
        self.session = session
        self.members = members
        self._cards = Cards()
        self._outcome = FittedPage("outcome")
        self._outcome.can_focus = False
        self.add_class("side-by-side")

    def contents(self) -> ComposeResult:
        yield self._cards
        yield self._outcome

    def _card(self, member: Member, title: str, style: str) -> Card:
        hook, item = member.cue
        fields = [f"priority {wording.priority(item)}"] * (item.priority is not None)
        rows = [
            Row([(label(hook.folder), "accent")], lines=2),
            paragraph(item.text, style),
            _fact("Reach", counted(len(member.reach), "plan"))._replace(gap=True),
            _fact("Cost", f"{member.cost:,} {self.session.budget.unit}"),
            *(paragraph(field) for field in [*fields, *wording.details(item)]),
        ]
        return Card(title, rows)

    async def _propose(self, intent: Intent[WorkingTree]) -> None:
        try:
            await propose(self, self.session, intent, self.previewed)
        except EngineError as error:
            self.complain(error)


class GroupScreen(_SideBySide):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "preview", "Preview", priority=True),
        *(Binding(str(n + 1), f"keep({n})", show=False, priority=True) for n in range(9)),
    ]

    def __init__(self, session: Session, members: list[Member]) -> None:
        super().__init__(f"{len(members):,} cues ask the same", session, members)
        self._survivor = 0
        self._dropped = set[int]()
        self._lift = False
        self.box.border_subtitle = "a number picks the survivor"

    def on_mount(self) -> None:
        self._update()

    def _merged(self) -> list[Member]:
        spared = {self._survivor, *self._dropped}
        return [member for n, member in enumerate(self.members) if n not in spared]

    def _settling(self) -> partial[Settlement]:
        return partial(
            settle,
            survivor=self.members[self._survivor].ref,
            merged=[member.ref for member in self._merged()],
            dropped=[self.members[n].ref for n in sorted(self._dropped)],
            lift=self._lift,
        )

    def _update(self) -> None:
        def look(number: int) -> tuple[str, str]:
            if number == self._survivor:
                return f"{number + 1} ✔ Survives", "success strong"
            if number in self._dropped:
                return f"{number + 1} ≠ Not the same", "faint"
            return f"{number + 1} Merges in", ""

        self.complain("")
        self._cards.show([self._card(member, *look(n)) for n, member in enumerate(self.members)])
        self.run_worker(self._foresee, exclusive=True, group="outcome")  # type: ignore[arg-type]

    async def _foresee(self) -> None:
        settling = self._settling()
        try:
            settlement = await asyncio.to_thread(lambda: settling(self.session.snapshot()))
        except EngineError as error:
            self.complain(error)
        else:
            self._outcome.show(list(self._outcome_rows(settlement)))

    def _outcome_rows(self, settlement: Settlement) -> Iterator[Row]:
        if not (merged := self._merged()):
            yield paragraph("Nothing is merged; they are remembered as not the same.")
            return
        own = self.members[self._survivor].ref.folder
        common = common_hook(self.session.tree, [own, *(member.ref.folder for member in merged)])
        where = f"moves to {folders.hook_name(common)}"
        if common == own or not self._lift:
            where = f"stays in {folders.hook_name(own)}"
        yield paragraph(f"The survivor takes the others' fields, and {where}.")
        cues = (member.cue.item for member in (self.members[self._survivor], *merged))
        if roles := widened_roles(*cues):
            yield _fact("Roles", roles, "warning")
        if settlement.losing:
            yield _fact("Loses", listed(settlement.losing, label, 8), "warning")
        if settlement.gaining:
            yield _fact("Gains", listed(settlement.gaining, label, 8), "success")
        if not (settlement.losing or settlement.gaining):
            yield paragraph("No folder gains or loses the question.", "muted")
        if common != own and not self._lift:
            offer = f"{key_of('group-lift')} moves it to {folders.hook_name(common)}"
            yield paragraph(f"{offer}, the nearest common hook.", "accent")

    def action_keep(self, number: int) -> None:
        if number < len(self.members):
            self._survivor = self._cards.cursor = number
            self._dropped.discard(number)
            self._update()

    def keep_selected(self) -> None:
        self.action_keep(self._cards.cursor)

    def drop_selected(self) -> None:
        dropped = self._dropped ^ {self._cards.cursor}
        if left := [n for n in range(len(self.members)) if n not in dropped]:
            self._dropped = dropped
            self._survivor = self._survivor if self._survivor in left else left[0]
            self._update()

    def toggle_lift(self) -> None:
        self._lift = not self._lift
        self._update()

    async def keep_all(self) -> None:
        refs = [member.ref for member in self.members]
        await self._propose(Intent[WorkingTree](lambda source: mark_distinct(source.root, refs)))

    def intent(self) -> Intent[WorkingTree]:
        settling = self._settling()
        return Intent[WorkingTree](lambda source: settling(source).change)


class OppositesScreen(_SideBySide):
    def __init__(self, session: Session, members: list[Member], finding: Finding) -> None:
        super().__init__("These cues ask the opposite", session, members)
        self._key = finding.key

    def on_mount(self) -> None:
        self._cards.show([self._card(member, "", "strong") for member in self.members])
        advice = "Often a decision was reversed, and one of them is out of date."
        self._outcome.show([paragraph(advice, "muted")])

    async def delete_selected(self) -> None:
        await self._propose(Intent(remove_parts, refs=[self.members[self._cards.cursor].ref]))

    async def keep_both(self) -> None:
        await self._propose(Intent[WorkingTree](lambda source: dismiss(source.root, [self._key])))


def _fact(name: str, text: str, style: str = "") -> Row:
    return Row([(text, style)], [(f"{name:<6} ", "muted")], lines=6)


GROUP_ACTIONS = ScreenActions(
    GroupScreen,
    {
        "Among cues that ask the same": [
            Action(
                "group-keep",
                "space",
                "Keep",
                "Make the selected cue the survivor; so does its number",
                GroupScreen.keep_selected,
                in_footer=True,
            ),
            Action(
                "group-drop",
                "d",
                "Drop",
                "Leave the selected cue out of the merge, as not the same",
                GroupScreen.drop_selected,
                in_footer=True,
            ),
            Action(
                "group-lift",
                "m",
                "Move up",
                "Move the survivor to the nearest common hook, or leave it",
                GroupScreen.toggle_lift,
                in_footer=True,
            ),
            Action(
                "group-distinct",
                "x",
                "All differ",
                "Remember that no two of these are the same",
                GroupScreen.keep_all,
                in_footer=True,
            ),
        ],
    },
)


OPPOSITES_ACTIONS = ScreenActions(
    OppositesScreen,
    {
        "Between opposite cues": [
            Action(
                "opposite-delete",
                "d",
                "Delete this one",
                "Delete the selected cue",
                OppositesScreen.delete_selected,
                in_footer=True,
            ),
            Action(
                "opposite-keep",
                "x",
                "Keep both",
                "Keep both, and dismiss the finding",
                OppositesScreen.keep_both,
                in_footer=True,
            ),
        ],
    },
)
