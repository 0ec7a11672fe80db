"""How each entry of a plan looks, and the gauge of its budget."""

from collections.abc import Iterable, Mapping

from memhooks_engine.core.display import counted
from memhooks_engine.core.values import Value
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.plans.measurement import Cost
from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.reading.model import QUERIES
from memhooks_tui.hooks.consequence_rows import effect_row
from memhooks_tui.hooks.panes.plan_entries import (
    CueHeading,
    PlanChange,
    PlanEntry,
    PlanError,
    PlanItem,
    PlanSetting,
    span_of,
)
from memhooks_tui.hooks.session import Session
from memhooks_tui.widgets.bars import budget_style
from memhooks_tui.widgets.mark_list import MARKED
from memhooks_tui.widgets.rows import (
    UNCUT,
    Row,
    Span,
    heading,
    label,
    shortened,
    shortened_apart,
)

_CUE_LENGTH = 200  # characters, past which a cue is cut unless it would then look like another
_DETAILS_LENGTH = 120
_GAUGE_CELLS = 10


def gauge(total: int, budget: Budget, cues_lost: int) -> Row:
    """Draw a plan's size as a share of the budget, and say what is lost if it is over."""
    share = total / budget.cap
    filled = max(min(round(share * _GAUGE_CELLS), _GAUGE_CELLS), 1)
    style = budget_style(share).replace("muted", "success")
    body: list[Span] = [("■" * filled, style), ("·" * (_GAUGE_CELLS - filled), "muted")]
    body.append((f" {share:.0%} of budget", style))
    if share > 1:
        lost = counted(cues_lost, "cue") if cues_lost else "details"
        body.append((f", {lost} left out", style))
    body.append((f"  {budget.of_cap(total)}, {budget.agent.title}", "muted"))
    return Row(body)


def cue_texts(entries: Iterable[PlanEntry]) -> dict[str, str]:
    """Map the text of each cue among `entries` to the text that its row shows."""
    cues = (entry.item for entry in entries if isinstance(entry, PlanItem) and entry.key == QUERIES)
    briefs = {cue.text: wording.brief(cue.text) for cue in cues}
    short = shortened_apart(briefs.values(), _CUE_LENGTH)
    return {text: short[brief] for text, brief in briefs.items()}


def draw_entry(
    entry: PlanEntry, session: Session, marked: bool, cost: Cost | None, texts: Mapping[str, str]
) -> Row:
    """Draw an entry, with its mark, its place in the source and its cost.

    `texts` comes from `cue_texts`.
    """
    if isinstance(entry, Row):
        return entry
    if isinstance(entry, CueHeading):
        title = "Own cues" if entry.own else f"Inherited from {label(entry.folder)}"
        arrow = "▸ " if entry.folded else "▾ "
        return heading(
            title, str(entry.cues) if entry.own else counted(entry.cues, "cue")
        )._replace(lead=[(arrow, "muted")])
    if isinstance(entry, PlanChange):
        return effect_row(entry.effect)._replace(
            tail=[(f"caused by {label(entry.effect.cause)}", "accent")]
        )
    if isinstance(entry, PlanError):
        error = entry.error
        where = label(entry.hook.folder) + (f":{error.line}" if error.line else "")
        body = [(f"{error.code} ", "error"), (error.message, "")]
        return Row(body, [("✖ ", "error")], [(where, "muted")], lines=4)
    local = entry.hook.folder == session.folder
    mark = ("● ", "accent") if local else ("↑ ", "muted")
    mark = ("✘ ", "error strong") if cost and cost.dropped else mark
    lead: list[Span] = [MARKED if marked else mark]
    tail = [(session.place(entry.hook, span_of(entry)[0]), "accent" if local else "muted")]
    price = f"{cost.size:,}" if cost else ""
    tail.append(
        (f" {price:>{len(session.budget.unit)}}", "error" if cost and cost.dropped else "faint")
    )
    if isinstance(entry, PlanSetting):
        return Row([entry.text], lead, tail, lines=3)
    if entry.key != QUERIES:
        return Row([wording.named(entry.item.value)], lead, tail, lines=2)
    return _cue_row(entry, texts[entry.item.text], session)._replace(
        lead=[*lead, (f"{wording.priority(entry.item):<6} ", _priority_style(entry))], tail=tail
    )


def _priority_style(entry: PlanItem) -> str:
    return "muted" if entry.omission or entry.item.priority is None else "strong"


def _cue_row(entry: PlanItem, text: str, session: Session) -> Row:
    item = entry.item
    if entry.omission:
        why = wording.why_omitted(entry.omission, session.place)
        return Row([(text, "muted struck")], lines=UNCUT, more=[[(why, "warning")]])
    if generated.is_generated(item):
        names: list[Value] = [generated.file_named(r) or r for r in item.resources]
        files = ", ".join(wording.named(name).rpartition("/")[2] for name in names)
        details = f"asks about {files or 'no files'}"
    else:
        details = " · ".join(wording.details(item))
    body = [text] if text else [("(a cue without text)", "error")]
    more = [[(shortened(details, _DETAILS_LENGTH), "muted")]] if details else []
    return Row(body, lines=UNCUT, more=more)
