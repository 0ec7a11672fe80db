"""How each entry of a plan looks."""

from memhooks_engine.core.values import Value
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.measurement import Cost
from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.reading.model import QUERIES
from memhooks_tui.hooks.panes.plan_entries import (
    Changed,
    Fault,
    Group,
    Listed,
    PlanEntry,
    Setting,
    span_of,
)
from memhooks_tui.hooks.session import Session
from memhooks_tui.widgets.diff_rows import effect_row
from memhooks_tui.widgets.mark_list import MARKED
from memhooks_tui.widgets.rows import Row, Span, heading, label, place_name


def draw_entry(entry: PlanEntry, session: Session, marked: bool, cost: Cost | None) -> Row:
    """Draw an entry, with its mark, its place in the source and its cost."""
    if isinstance(entry, Row):
        return entry
    if isinstance(entry, Group):
        title = "Own cues" if entry.own else f"From {place_name(entry.folder)}"
        arrow = "▸ " if entry.folded else "▾ "
        return heading(title, str(entry.cues))._replace(lead=[(arrow, "muted")])
    if isinstance(entry, Changed):
        return effect_row(entry.effect)._replace(
            tail=[(f"by {label(entry.effect.cause)}", "accent")]
        )
    if isinstance(entry, Fault):
        error = entry.error
        where = place_name(entry.hook.folder) + (f":{error.line}" if error.line else "")
        body = [(f"{error.code} ", "error"), (error.message, "")]
        return Row(body, [("✖ ", "error")], [(where, "muted")], lines=4)
    local = entry.hook.folder == session.folder
    mark = ("● ", "accent") if local else ("↑ ", "muted")
    mark = ("✘ ", "error strong") if cost and cost.dropped else mark
    lead: list[Span] = [MARKED if marked else mark]
    tail = [(session.place(entry.hook, span_of(entry)[0]), "accent" if local else "muted")]
    price = f"{cost.size:,}" if cost else ""
    tail.append((f" {price:>4}", "error" if cost and cost.dropped else "faint"))
    if isinstance(entry, Setting):
        return Row([entry.text], lead, tail, lines=3)
    if entry.key != QUERIES:
        return Row([wording.named(entry.item.value)], lead, tail, lines=2)
    return _cue_row(entry, session)._replace(
        lead=[*lead, (f"{wording.priority(entry.item):<4} ", _priority_style(entry))], tail=tail
    )


def _priority_style(entry: Listed) -> str:
    return "muted" if entry.omission or entry.item.priority is None else "strong"


def _cue_row(entry: Listed, session: Session) -> Row:
    item = entry.item
    if entry.omission:
        why = wording.why_omitted(entry.omission, session.place)
        return Row([(item.text, "muted struck")], more=[[(why, "warning")]])
    if generated.is_generated(item):
        names: list[Value] = [generated.file_named(r) or r for r in item.resources]
        files = ", ".join(wording.named(name).rpartition("/")[2] for name in names)
        return Row([item.text], more=[[(f"generated for {files or 'no files'}", "muted")]])
    details = " · ".join(wording.details(item))
    body = [item.text] if item.text else [("(a cue without text)", "error")]
    return Row(body, lines=3, more=[[(details, "muted")]] if details else ())
