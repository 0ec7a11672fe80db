"""What a change does, beside its diff: cost, what falls off, plans, and problems."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from memhooks_engine.core.display import counted, listed, quoted
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.audit.problem_changes import ProblemChange
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.comparison import Comparison, Effect
from memhooks_engine.hooks.reading.model import NOUNS, QUERIES
from memhooks_engine.live.consequences import Consequences
from memhooks_tui.widgets.bars import budget_style
from memhooks_tui.widgets.diff_rows import effect_row
from memhooks_tui.widgets.rows import Row, Span, heading, label, paragraph, place_name

_MARKS = {"error": ("✖ ", "error"), "warning": ("⚠ ", "warning"), "note": ("◆ ", "accent")}


def consequence_rows(consequences: Consequences) -> list[Row]:
    """A small terminal shows only the first few, so those sum up the rest."""
    comparison, problems, pending = consequences
    effects = comparison.effects
    rows = [*_cost_rows(comparison), *_fall_rows(effects), _problem_summary(problems, pending)]
    rows += _effect_rows(effects, comparison.after.hook_folders())
    if not (effects or pending):
        rows.append(paragraph("No folder's plan changes.", "muted"))
    for title, comes in (("Problems that come", True), ("Problems that go", False)):
        if some := [problem for problem in problems if problem.comes == comes]:
            rows += [heading(title), *map(_problem_row, some)]
    return rows


def _cost_rows(comparison: Comparison) -> Iterator[Row]:
    """Of the longest plan whose size changes, since that is the nearest to the cap."""
    budget, sizes = comparison.budget, comparison.sizes.values()
    changed = [size for size in sizes if size.before != size.after]
    if size := max(changed or sizes, key=lambda size: size.after, default=None):
        body: list[Span] = [
            f"{size.before:,} → ",
            (budget.of_cap(size.after), budget_style(size.after / budget.cap).replace("muted", "")),
            (f" ({size.after - size.before:+,}) in {label(size.folder)}", "muted"),
        ]
        if len(changed) > 1:
            body.append((f", the longest of {len(changed):,}", "muted"))
        yield Row(body, [("Context ", "muted")], lines=3)


def _fall_rows(effects: list[Effect]) -> Iterator[Row]:
    dropped = (effect.difference for effect in effects if effect.difference.verb == "dropped")
    names = dict.fromkeys(
        wording.brief(item.text) if item.noun == NOUNS[QUERIES] else f"{item.noun} {item.text}"
        for item in dropped
    )
    if names:
        count = f"{counted(len(names), 'item falls', 'items fall')} off: "
        yield Row([(count, "error strong"), listed(list(names), quoted, 2)], lines=3)


def _problem_summary(problems: Sequence[ProblemChange], pending: str) -> Row:
    come = sum(problem.comes for problem in problems)
    gone = len(problems) - come
    spans = [(counted(come, "problem comes", "problems come"), "warning")] if come else []
    spans += [(counted(gone, "problem goes", "problems go"), "success")] if gone else []
    spans += [(f"{pending}…", "muted")] if pending else []
    body = [part for span in spans for part in ((" · ", "muted"), span)][1:]
    return Row(body or [("No problem comes or goes.", "muted")], lines=3)


def _effect_rows(effects: Iterable[Effect], hooks: Iterable[str]) -> Iterator[Row]:
    """Effects under the plans that they reach."""
    below = Counter(above for folder in hooks for above in folders.lineage(folder))
    groups: dict[tuple[str, ...], list[Effect]] = {}
    for effect in effects:
        groups.setdefault(tuple(effect.folders), []).append(effect)
    for names, group in sorted(groups.items(), key=lambda pair: folders.tree_order(pair[0][0])):
        yield _reach_heading(names, below)
        yield from map(effect_row, group)


def _reach_heading(names: Sequence[str], below: Counter[str]) -> Row:
    if len(names) == 1:
        return heading(label(names[0]))._replace(lines=4)
    plans, top = counted(len(names), "plan"), folders.common(names)
    if len(names) == below[folders.ROOT]:
        plans = f"all {plans}"
    elif len(names) == below[top]:
        plans = f"all {plans} in {top}"
    return heading(plans, listed(names, label, 6))._replace(lines=3)


def _problem_row(problem: ProblemChange) -> Row:
    item = problem.diagnostic
    mark, style = _MARKS[item.severity] if problem.comes else ("✔ ", "success")
    place = place_name(problem.folder) + (f":{item.line}" if item.line else "")
    return Row([(f"{item.code} ", style), item.message], [(mark, style)], [(place, "muted")], 4)
