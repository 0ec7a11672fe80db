"""The review's screen: the queue, and one step of it in full. `deciding` has what the keys do."""

from collections.abc import Hashable, Iterable, Iterator
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import ItemGrid, VerticalScroll

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.errors import EngineError
from memhooks_engine.hooks.audit.registry import RULES
from memhooks_engine.hooks.pruning.actions import Add, Merge
from memhooks_engine.hooks.pruning.ids import Cue
from memhooks_engine.hooks.pruning.progress import END, ReviewProgress
from memhooks_engine.hooks.pruning.queue import QueueEntry, nearness
from memhooks_engine.hooks.pruning.steps import SafeFixes, Step, cited_entries, is_proposed
from memhooks_engine.similarity import model
from memhooks_tui.hooks.pruning import rows
from memhooks_tui.hooks.recall_survey import request_of_step
from memhooks_tui.hooks.recalling import RecallList
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.keys import key_of
from memhooks_tui.screens.dialog import Dialog
from memhooks_tui.widgets.bars import Hint, KeyBar
from memhooks_tui.widgets.row_list import FittedPage, Page, RowList
from memhooks_tui.widgets.rows import Row, paragraph, plain
from memhooks_tui.widgets.themes import FOCUSED

_PROGRESS_SECONDS = 0.25
_NOTICES_SHOWN = 2
_ROOM_FOR_ALL_KEYS = 55  # columns of the other cue's border
_CUE_LINES = 4  # for the other cue, and for the start of a long one
_DECIDING_ACTIONS = (
    "prune-accept",
    "prune-dismiss",
    "prune-delete",
    "prune-merge",
    "prune-reword",
    "prune-move",
    "prune-priority",
    "prune-fix",
)


class OtherCue(NamedTuple):
    """The cue that is shown beside the one under review, and why that one."""

    cue: Cue
    title: str


class StepList(RowList[Hashable], can_focus=False):
    """The whole queue, one step a line."""

    UNFOCUSED = FOCUSED  # The screen's keys move it.

    def __init__(self, progress: ReviewProgress) -> None:
        super().__init__("steps")
        self._progress = progress
        self.border_title = "Queue · the most suspect first"

    def draw(self, item: Hashable) -> Row:
        if step := self._progress.steps.get(item):
            return rows.list_row(step, self._progress.decisions.get(item))
        return Row([("End of the review" if item == END else "(gone)", "faint")])

    def follow(self) -> None:
        """Show the cursor's step, and a few after it."""
        self.items = list(self._progress.order)
        with self.prevent(self.Highlighted):
            self.go_to(self._progress.position + self.size.height // 2)
            self.render_line(0)
            self.go_to(self._progress.position)


class Card(FittedPage, can_focus=False):
    """A part of the step that is as tall as its rows, and hidden without any."""

    def fill(self, content: Iterable[Row], title: str = "", subtitle: str = "") -> None:
        content = list(content)
        self.display = bool(content)
        self.border_title = plain(title)
        self.border_subtitle = plain(subtitle) if subtitle else None
        if content != self.items:
            self.show(content, restart=True)


class QueueScreen(Dialog[None]):
    """Shows the progress that the main screen keeps, so closing it loses nothing."""

    AUTO_FOCUS = "#entry"
    VERTICAL_BREAKPOINTS = [(0, "short"), (30, "tall")]
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q", "cancel", show=False, priority=True),
        Binding("home,g", "edge(-1)", show=False, priority=True),
        Binding("end,G", "edge(1)", show=False, priority=True),
        Binding("pagedown,ctrl+d", "scroll_entry(1)", show=False, priority=True),
        Binding("pageup,ctrl+u", "scroll_entry(-1)", show=False, priority=True),
    ]

    def __init__(self, main: MainScreen) -> None:
        super().__init__("Review")
        self.main = main
        self.session = main.session
        self.follower = main.queue
        self.progress = main.queue.progress
        self.read_only = main.session.read_only
        self.chosen_other: OtherCue | None = None  # in place of the usual one, for this step
        self.warned_clash: object = None  # the actions that a second key press would force
        self.is_settling = False  # A proposal that was just carried out looks stale meanwhile.
        self._shown_key: Hashable = None
        self._shows_whole = False  # of a long text, for this step
        self._message: list[Row] | None = None  # None until the first key
        self._notices: list[str] = []
        self._top = Page("progress")
        self._top.can_focus = False
        self._list = StepList(self.progress)
        self._entry = VerticalScroll(id="entry")
        self._card = Card("cue")
        self._other = Card("other")
        self._cards = ItemGrid(self._card, self._other, id="cards")
        self._reasons = Card("reasons")
        self._suggestion = Card("suggestion")
        key = key_of("prune-recall")
        self._recalled = RecallList(self.session.recall, f"{key} tries again", key=key)
        self._status = Card("notices")
        self._deciding_keys = KeyBar()
        self._moving_keys = KeyBar()

    def compose(self) -> ComposeResult:
        yield self._top
        yield self._list
        with self._entry:
            yield self._cards
            yield self._suggestion
            yield self._reasons
            yield self._recalled
        yield self._status
        yield self._deciding_keys
        yield self._moving_keys

    def on_mount(self) -> None:
        self.follower.changed.subscribe(self, self._queue_changed, immediate=True)
        self.set_interval(_PROGRESS_SECONDS, self._show_status)
        self._notices = list(self.follower.proposal.notices)
        self.show_step()

    def on_screen_suspend(self) -> None:
        self._deciding_keys.visible = False  # In the dialog on top, those keys type text.

    def on_screen_resume(self) -> None:
        self._deciding_keys.visible = True

    def on_resize(self) -> None:
        self.show_step()
        self.call_after_refresh(self._list.follow)

    def _queue_changed(self, notices: list[str]) -> None:
        self.add_notices([] if self.is_settling else notices)

    def add_notices(self, notices: Iterable[str]) -> None:
        """Redraw, with more warnings that stay until the next key."""
        self._notices += notices
        self.show_step()

    @property
    def entry(self) -> QueueEntry:
        """The cue under the cursor, for actions that are only available on one."""
        assert isinstance(self.progress.step, QueueEntry)
        return self.progress.step

    @property
    def other(self) -> OtherCue | None:
        """The cue beside this one: a proposed merge's, a finding's, or else the nearest."""
        entry = self.progress.step
        if not isinstance(entry, QueueEntry):
            return None
        if self.chosen_other and self.chosen_other.cue in self.progress.cues:
            return self.chosen_other
        return next((each for each in self._others(entry) if each.cue in self.progress.cues), None)

    def _others(self, entry: QueueEntry) -> Iterator[OtherCue]:
        for action in entry.proposed:
            if isinstance(action, Merge):
                yield OtherCue(action.into, "Proposed to merge into")
        for finding in entry.findings:
            for cited in cited_entries(finding, self.session.tree.root, self.progress.cues):
                if cited.cue != entry.cue:
                    yield OtherCue(cited.cue, RULES[finding.code].name)
        if twin := self.follower.survey.signs.twins.get(entry.cue):
            yield OtherCue(twin, "Recalls the same memories")
        if nearest := entry.nearest:
            title = f"Nearest cue · {nearness(nearest.closeness, nearest.by_meaning)}"
            yield OtherCue(nearest.cue, title)

    def say(self, *message: Row, notices: Iterable[str] = ()) -> None:
        """Redraw after a key, with a message that stays until the next one."""
        self._message = list(message)
        self._notices = list(notices)
        self.warned_clash = None
        self.show_step()

    def complain(self, problem: object, mark: str = "✖") -> None:
        style = "error" if mark == "✖" else "warning"
        self.say(Row([(str(problem), style)], [(f"{mark} ", style)], lines=4))

    def show_failure(self, title: str, error: EngineError) -> None:
        self.complain(f"{title}: {error}", "⚠")  # A toast would cover the next cues.

    def show_step(self) -> None:
        """Draw everything from the progress."""
        progress = self.progress
        if progress.key != self._shown_key:
            self._shown_key = progress.key
            self.chosen_other = None
            self._shows_whole = False
            self._entry.scroll_home(animate=False, immediate=True)
        self._top.show([rows.progress_row(progress)])
        self._list.display = len(progress.order) > 1
        self._list.follow()
        self._show_step_card(progress.step)
        self._show_other_cue()
        self._show_reasons(progress.step)
        self._show_suggestion(progress.step)
        self._recalled.follow(request_of_step(progress.source, progress.step))
        self._recalled.display = bool(self._recalled.request)
        self._show_status()
        self._show_keys()

    def _is_cut(self) -> bool:
        """Whether only the start of a long text is shown, so that the rest stays in view."""
        step = self.progress.step
        room = _CUE_LINES * self.app.size.width
        return step is not None and len(rows.step_text(step)) > room and not self._shows_whole

    def _fill_card(self, content: Iterable[Row], title: str, subtitle: str = "") -> None:
        text, *facts = content
        if self._is_cut():
            text = text._replace(lines=_CUE_LINES)
            title += " · PgDn shows all"
        self._card.fill([text, *facts], title, subtitle)

    def _show_step_card(self, step: Step | None) -> None:
        decision = self.progress.decisions.get(self.progress.key)
        decided = [rows.decision_row(decision)] if decision else []
        match step:
            case QueueEntry():
                merge = self._border_keys({"prune-merge": "merge into the other cue"})
                self._fill_card(self._cue_rows(step), "This cue", merge)
            case Add():
                self._fill_card([*rows.addition_rows(step), *decided], "A new cue")
            case Finding():
                self._card.fill([*rows.finding_rows(step), *decided], "A problem in a hook")
            case SafeFixes():
                self._card.fill([*rows.safe_fixes_card(step), *decided], "Before the cues")
            case None if self.progress.key != END:
                text = "This has just been changed or removed on disk, so it needs no decision."
                self._card.fill([paragraph(text, "warning")], "Gone")
            case None if self.progress.queue:
                self._card.fill(rows.end_rows(self.progress, self.follower.is_complete))
            case None:
                waiting = [] if self.follower.failure else [paragraph("Reading…", "muted")]
                self._card.fill(waiting)

    def _show_other_cue(self) -> None:
        # Once shown, the other cue stays, so that a merge never goes into one that has just come.
        other = self.chosen_other = self.other
        self._cards.styles.grid_size_columns = 2 if other else 1
        if other:
            labels = {"prune-absorb": "merge it here", "prune-nearest": "show another"}
            if self.app.size.width // 2 >= _ROOM_FOR_ALL_KEYS:
                labels["prune-visit"] = "go to it"
            keys = self._border_keys(labels)
            first, *facts = self._cue_rows(self.progress.cues[other.cue])
            self._other.fill([first._replace(lines=_CUE_LINES), *facts], other.title, keys)
        else:
            self._other.fill([])

    def _border_keys(self, labels: dict[str, str]) -> str:
        return " · ".join(f"{hint.key} {hint.label}" for hint in self.hints_for(**labels))

    def _cue_rows(self, entry: QueueEntry) -> Iterator[Row]:
        return rows.cue_rows(entry, self.follower.origins.get(entry.cue, ""), self.progress)

    def _show_reasons(self, step: Step | None) -> None:
        if step:
            title = "What they fix" if isinstance(step, SafeFixes) else "Why it is here"
            self._reasons.fill(rows.reason_rows(step, self.progress), title)
        elif self.progress.queue and self.progress.key == END:
            self._reasons.fill(rows.checked_rows(self.progress.queue), "About this review")
        else:
            self._reasons.fill([])

    def _show_suggestion(self, step: Step | None) -> None:
        suggested = step and self.progress.suggestion(step)
        if not suggested:
            self._suggestion.fill([])
            return
        title = "Your agent proposes" if is_proposed(suggested.step) else "Suggested fix"
        if not self.read_only:
            title += f" · {key_of('prune-accept')} accepts"
        self._suggestion.fill(rows.suggestion_rows(suggested, self.progress), title)

    def _show_status(self) -> None:
        shown = self._notices[:_NOTICES_SHOWN]
        if more := len(self._notices[_NOTICES_SHOWN:]):
            shown[-1] += f" (and {more:,} more like this)"
        lines = [rows.warning_row(text) for text in shown]
        if failure := self.follower.failure:
            lines.append(Row([(str(failure), "error")], [("✖ ", "error")], lines=4))
        if background := self._background():
            lines.append(Row([(background, "muted")], lines=3))
        lines += self._opening_remarks() if self._message is None else self._message
        if lines != self._status.items:  # A timer calls this too, and must not repaint for nothing.
            self._status.fill(lines)

    def _opening_remarks(self) -> Iterator[Row]:
        """Say which cues the review leaves out, and whether the priorities are of little use."""
        if (queue := self.progress.queue) and self.progress.step:
            if queue.left_out and not self.progress.position:
                yield paragraph(queue.left_out, "muted")
            if queue.priority_remark:
                yield rows.warning_row(queue.priority_remark)

    def _background(self) -> str:
        """Say what is still being checked, or cannot be without the model."""
        download = self.session.download
        if download.progress:
            return f"… {download.progress}"
        if asking := self.follower.survey.progress:
            return f"… More reasons may follow: {asking}"
        if self.progress.queue and not self.follower.is_complete:
            return f"… More reasons may follow: {self.main.activity or 'still checking'}"
        if model.readiness() != "not downloaded":
            return ""
        key = key_of("prune-model")
        if download.failure:
            return f"The download failed; {key} tries again: {download.failure}"
        return f"Similar wordings are not checked: {key} downloads the sentence model."

    def _show_keys(self) -> None:
        step = self.progress.step
        labels = {}
        if isinstance(step, Finding):
            labels["prune-dismiss"] = "Leave it as it is"
        elif isinstance(step, SafeFixes):
            labels["prune-dismiss"] = "Pick one to leave out"
        elif isinstance(step, Add):
            labels["prune-delete"] = "Decline"
        deciding = self.hints_for(*_DECIDING_ACTIONS, **labels)
        if self.read_only:
            deciding = [Hint("Read-only:", "you can look, but not decide", "")]
        self._deciding_keys.update(deciding)
        self._deciding_keys.display = bool(deciding)
        moving = self.hints_for("prune-skip") if self.progress.key != END else []
        moving += self.hints_for("prune-back") if self.progress.position else []
        moving += self.hints_for("prune-undo", "prune-many")
        moving += [*self.hints_for("prune-preview"), Hint("Esc", "Close", "cancel")]
        self._moving_keys.update(moving + self.hints_for("prune-help"))

    def on_row_list_highlighted(self) -> None:
        self.progress.go_to(self._list.selected)
        self.say()

    def action_edge(self, direction: int) -> None:
        self.progress.move(direction * len(self.progress.order))
        self.say()

    def action_scroll_entry(self, direction: int) -> None:
        if direction > 0 and self._is_cut():
            self._shows_whole = True
            self.show_step()
        else:
            lines = direction * max(self._entry.size.height - 2, 1)
            self._entry.scroll_relative(y=lines, animate=False)
