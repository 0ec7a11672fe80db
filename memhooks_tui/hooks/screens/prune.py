"""The prune review of hooks: every finding with its reason, its diff and what it saves."""

from collections.abc import Iterable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from memhooks_engine.core.audit.dismissals import dismiss
from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.errors import EngineError
from memhooks_engine.hooks.audit.fixing import fix_chosen
from memhooks_engine.hooks.audit.groups import OPPOSITE, SAME
from memhooks_engine.hooks.audit.registry import RULES
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_engine.live.auditor import Findings
from memhooks_engine.similarity import model
from memhooks_tui.actions import Action, ScreenActions
from memhooks_tui.hooks.screens.fix_choice import offer_fixes
from memhooks_tui.hooks.session import Session
from memhooks_tui.keys import key_of
from memhooks_tui.screens.dialog import Dialog
from memhooks_tui.screens.findings import Audited, FindingsScreen
from memhooks_tui.screens.following import FollowingScreen
from memhooks_tui.screens.workspace import Intent
from memhooks_tui.widgets.finding_rows import finding_rows
from memhooks_tui.widgets.history_rows import origin_rows
from memhooks_tui.widgets.row_list import FittedPage
from memhooks_tui.widgets.rows import Row, label, paragraph


class ModelConsentScreen(Dialog[bool]):
    """Asks before the sentence model is downloaded."""

    AUTO_FOCUS = "FittedPage"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "agree", "Download", priority=True),
        Binding("n,q", "cancel", show=False),
    ]

    def __init__(self) -> None:
        super().__init__("Download the sentence model?")
        self.box.border_subtitle = "y downloads, Esc cancels"

    def contents(self) -> ComposeResult:
        chosen = model.chosen_model()
        page = FittedPage()
        size = f" ({model.DEFAULT_MEGABYTES} MB)" if chosen.name == model.DEFAULT_NAME else ""
        page.items = [
            paragraph("The model finds cues that ask the same in other words."),
            paragraph(
                f"{chosen.name}{size} comes once from Hugging Face, into your cache folder. "
                "It runs on this machine: no text of the repository leaves it.",
                gap=True,
            ),
        ]
        yield page

    def action_agree(self) -> None:
        self.finish(True)


_PROGRESS_SECONDS = 0.25
_WAIT_FOR_FULL_AUDIT = 0.8  # seconds; after that, the review opens with what is known
_DELETION = "Delete the cue"  # the title of that fix in every rule


class PruneScreen(FindingsScreen[WorkingTree, Finding]):
    """Reviews the audit of the hooks, and follows it as files change."""

    def __init__(self, session: Session) -> None:
        super().__init__("Prune", session)
        self.session = session
        self._shown: Findings | None = None
        self._notice = FittedPage("unchecked")
        self._notice.can_focus = self._notice.display = False

    def contents(self) -> ComposeResult:
        yield self._notice
        yield from super().contents()

    def on_mount(self) -> None:
        self.set_interval(_PROGRESS_SECONDS, self._show_notice)
        for screen in self.app.screen_stack:
            if isinstance(screen, FollowingScreen):
                screen.news_taken_in.subscribe(self, self._follow)

    async def _follow(self, _: None) -> None:
        """A write, a slow check or a download brings findings while the review is open."""
        if self._shown and self._shown is not self.session.live.current.latest:
            await self.load()

    async def load(self) -> None:
        await super().load()
        self._show_notice()

    def _show_notice(self) -> None:
        rows = [paragraph(text, "warning")] if (text := self._what_is_missing()) else []
        rows += [paragraph(why, "muted")] if (why := self.session.download.failure) else []
        if rows != list(self._notice.items):
            self._notice.show(rows)
            self._notice.display = bool(rows)

    def _what_is_missing(self) -> str:
        download = self.session.download
        key = key_of("prune-model")
        if download.progress:
            return f"… {download.progress}"
        if self._shown and self._shown.comparing:
            below = (s.activity for s in self.app.screen_stack if isinstance(s, FollowingScreen))
            return f"… More findings may follow: {next(below, '') or 'comparing cues'}"
        if not self._has_been_complete and self._shown:
            return "… More findings may follow: reading Git's history"
        if not (self._shown and self._shown.unchecked):
            return ""
        why = self._shown.unchecked
        if model.readiness() == "not downloaded":
            why = f"{key} downloads the sentence model"
            if download.failure:
                why = f"the download failed; {key} tries again"
        elif why == model.WHY_NOT["not downloaded"]:
            return "… The model has arrived; comparing cues"
        return f"⚠ Paraphrases were not checked: {why}."

    def audit(self) -> Audited[Finding]:
        self.session.live.wait_for_scan()
        current = self.session.live.current
        if self._shown is None:
            current.is_complete.wait(_WAIT_FOR_FULL_AUDIT)
        partial = not current.is_complete.is_set()
        self._shown = shown = current.latest
        results = shown.results.values()
        skipped = [f"{label(r.folder)} was skipped: {r.skipped}" for r in results if r.skipped]
        skipped += shown.other_unchecked
        whole = not (partial or shown.comparing or shown.unchecked or shown.other_unchecked)
        return Audited(shown.found, skipped, shown.failure, whole, partial)

    def explain(self, finding: Finding) -> Iterable[Row]:
        return finding_rows(self.session.snapshot(), finding, self.session.budget)

    def origin(self, finding: Finding) -> Iterable[Row]:
        return origin_rows(self.session.snapshot(), finding)

    def show_grouping(self, by_rule: bool) -> None:
        self._list.border_subtitle = (
            f"{key_of('prune-regroup')}: by {'hook' if by_rule else 'rule'}"
        )

    def rule_name(self, code: str) -> str:
        return RULES[code].name

    def place_of(self, finding: Finding) -> str:
        return label(finding.owner)

    def summary_of(self, finding: Finding) -> str:
        if finding.code in (SAME, OPPOSITE):
            return f"{len(finding.citations):,}× {finding.citations[0].text}"
        return wording.brief(finding.subject)

    def fixing(self, chosen: list[Finding]) -> Intent[WorkingTree]:
        return Intent(fix_chosen, chosen=chosen)

    def dismissing(self, findings: list[Finding]) -> Intent[WorkingTree]:
        keys = [finding.key for finding in findings]
        return Intent[WorkingTree](lambda source: dismiss(source.root, keys))

    async def action_preview(self) -> None:
        """With nothing ticked, Enter can only mean the selected finding."""
        if not self.ticked() and len(self.current()) == 1:
            await self.action_choose_fix()
        else:
            await super().action_preview()

    async def action_open_group(self) -> None:
        if self.go_to_next((SAME, OPPOSITE)):
            await self.action_choose_fix()
        else:
            self.complain("no cues ask the same, or the opposite")

    async def action_choose_fix(self) -> None:
        try:
            if len(current := self.current()) != 1:
                raise EngineError("select one finding")
            await offer_fixes(self, self.session, current[0], self.reload)
        except EngineError as error:
            self.complain(error)

    async def action_delete_cues(self) -> None:
        chosen = [one for each in self.current() if (one := each.choosing(_DELETION)).fix]
        if chosen:
            await self.offer(self.fixing(chosen))
        else:
            self.complain(f"deleting is no fix for this; {key_of('prune-fix')} offers what is")

    async def action_fetch_model(self) -> None:
        def answered(agreed: bool | None) -> None:
            if agreed:
                self.session.download.start()

        if model.readiness() == "not downloaded" and not self.session.download.progress:
            await self.app.push_screen(ModelConsentScreen(), answered)


PRUNE_ACTIONS = ScreenActions(
    PruneScreen,
    {
        "While pruning": [
            Action(
                "prune-open",
                "o",
                "Open",
                "Show the selected or next group of cues side by side",
                PruneScreen.action_open_group,
                in_footer=True,
            ),
            Action(
                "prune-fix",
                "f",
                "Fix",
                "Choose among the selected finding's fixes, such as rewording",
                PruneScreen.action_choose_fix,
                in_footer=True,
            ),
            Action(
                "prune-delete",
                "d",
                "Delete",
                "Delete the selected cues that are vague, stale or pasted",
                PruneScreen.action_delete_cues,
                in_footer=True,
            ),
            Action(
                "prune-dismiss",
                "x",
                "Dismiss",
                "Dismiss the selected findings",
                PruneScreen.action_dismiss_finding,
                in_footer=True,
            ),
            Action(
                "prune-regroup",
                "b",
                "Regroup",
                "Group the findings by rule, or by hook",
                PruneScreen.action_regroup,
            ),
            Action(
                "prune-model",
                "D",
                "Get model",
                "Download the sentence model, after asking",
                PruneScreen.action_fetch_model,
            ),
        ],
    },
)
