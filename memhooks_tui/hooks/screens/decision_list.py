"""A migrated hook's verdict, and the decisions that shape it."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from memhooks_engine.hooks.migration import report
from memhooks_engine.hooks.migration.anchors import Anchor
from memhooks_engine.hooks.migration.decisions import QUESTIONS, Choices, Decisions
from memhooks_engine.hooks.migration.migrator import Outcome
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_tui.widgets.row_list import RowList
from memhooks_tui.widgets.rows import Row, Spans


class AnsweredQuestion(NamedTuple):
    """A question about a migration, with its current answer."""

    name: str
    answer: str
    own: bool  # it differs from the answer for all hooks


DecisionLine = report.ReportLine | AnsweredQuestion | Anchor


def lines_for(outcome: Outcome, choices: Choices, budget: Budget) -> Iterator[DecisionLine]:
    """List what to show of one hook: its verdict, decisions, file references and remarks."""
    yield from report.verdict(outcome, budget)
    for name, answer in choices.decisions(outcome.folder)._asdict().items():
        # An answer may be what stops a hook, so those that were given can be taken back there.
        if name in outcome.questions or (outcome.problem and answer != getattr(Decisions(), name)):
            yield AnsweredQuestion(name, answer, answer != getattr(choices.for_all, name))
    yield from sorted(outcome.anchors, key=lambda anchor: anchor.is_file)
    yield from report.remark_lines(outcome)


class DecisionList(RowList[DecisionLine]):
    """The choices of a migration, each with its current answer."""

    def draw(self, item: DecisionLine) -> Row:
        if isinstance(item, AnsweredQuestion):
            question = QUESTIONS[item.name]
            answer = question.answers.get(item.answer, item.answer)
            tail = [("this hook", "warning")] if item.own else []
            return Row([(answer, "accent")], [(f"{question.label:<17}", "")], tail, lines=2)
        if isinstance(item, Anchor):
            box = ("[x] ", "success strong") if item.kept else ("[ ] ", "muted")
            return Row([item.written, (f"  {item.remark}", "muted")], [box], lines=2)
        return Row([(item.text, item.tone)], [(f"{report.MARKS[item.tone]} ", item.tone)], lines=8)

    def draw_selected(self, item: DecisionLine) -> Row:
        row = self.draw(item)
        if isinstance(item, AnsweredQuestion):
            prompt: Spans = [(QUESTIONS[item.name].prompt, "muted")]
            return row._replace(more=[prompt], lines=3)
        return row

    def key_of(self, item: DecisionLine) -> Hashable:
        return item[0] if isinstance(item, AnsweredQuestion | Anchor) else None
