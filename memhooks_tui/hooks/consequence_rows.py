"""The rows beside a preview's diff: size, what no longer fits, changed plans, and problems."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from memhooks_engine.core.display import counted, listed, quoted
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.audit.problem_changes import ProblemChange
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.comparison import Comparison, Effect
from memhooks_engine.hooks.plans.differences import SIGNS
from memhooks_engine.hooks.reading.model import NOUNS, QUERIES
from memhooks_engine.live.consequences import Consequences
from memhooks_tui.widgets.bars import budget_style
from memhooks_tui.widgets.problem_list import MARKS
from memhooks_tui.widgets.rows import Row, Span, heading, label, paragraph

_VERB_STYLES = {
    "broken": "error",
    "mended": "success",
    "lost": "error",
    "gained": "success",
    "changed": "warning",
    "moved": "muted",
    "dropped": "error strong",
    "restored": "success",
}
_PHRASES = {
    "gained": "gains",
    "lost": "loses",
    "changed": "changes",
    "moved": "keeps",
    "dropped": "drops",
    "restored": "restores",
}


def consequence_rows(consequences: Consequences) -> list[Row]:
    """All rows. A small terminal shows only the first few, so those sum up the rest."""
    comparison, problems, pending = consequences
    effects = comparison.effects
    rows = [*_cost_rows(comparison), *_budget_rows(effects), _problem_summary(problems, pending)]
    rows += (_problem_row(problem) for problem in problems if problem.is_new)
    rows += _effect_rows(effects, comparison.after.hook_folders())
    if not (effects or pending):
        rows.append(paragraph("No folder's plan changes.", "muted"))
    if fixed := [problem for problem in problems if not problem.is_new]:
        rows += [heading("Fixed problems"), *map(_problem_row, fixed)]
    return rows


def _cost_rows(comparison: Comparison) -> Iterator[Row]:
    """Show the largest plan whose size changes, since that is the nearest to the cap."""
    budget = comparison.budget
    changed = [size for size in comparison.sizes.values() if size.before != size.after]
    if size := max(changed, key=lambda size: size.after, default=None):
        body: list[Span] = [
            f"{size.before:,} → ",
            (budget.of_cap(size.after), budget_style(size.after / budget.cap).replace("muted", "")),
            (f" ({size.after - size.before:+,}) in {label(size.folder)}", "muted"),
        ]
        if len(changed) > 1:
            body.append((f", the largest of {len(changed):,} plans that change size", "muted"))
        yield Row(body, [("Plan size ", "muted")], lines=3)


def _budget_rows(effects: list[Effect]) -> Iterator[Row]:
    dropped = (effect.difference for effect in effects if effect.difference.verb == "dropped")
    names = dict.fromkeys(
        wording.brief(item.text) if item.noun == NOUNS[QUERIES] else f"{item.noun} {item.text}"
        for item in dropped
    )
    if names:
        count = f"{counted(len(names), 'item does', 'items do')} not fit the budget: "
        yield Row([(count, "error strong"), listed(list(names), quoted, 2)], lines=3)


def _problem_summary(problems: Sequence[ProblemChange], pending: str) -> Row:
    new = sum(problem.is_new for problem in problems)
    fixed = len(problems) - new
    parts = []
    if new:
        parts.append((counted(new, "new problem"), "warning"))
    if fixed:
        parts.append((f"{counted(fixed, 'problem')} fixed", "success"))
    if pending:
        parts.append((f"{pending}…", "muted"))
    body: list[Span] = []
    for part in parts:
        body += [(" · ", "muted"), part] if body else [part]
    return Row(body or [("No new or fixed problems.", "muted")], lines=3)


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
    title = counted(len(names), "folder")
    top = folders.common(names)
    if len(names) == below[folders.ROOT]:
        title = f"all {title}"
    elif len(names) == below[top]:
        title = f"all {title} in {top}"
    return heading(title, listed(names, label, 6))._replace(lines=3)


def _problem_row(problem: ProblemChange) -> Row:
    item = problem.diagnostic
    mark, style = MARKS[item.severity] if problem.is_new else ("✔", "success")
    place = label(problem.folder) + (f":{item.line}" if item.line else "")
    body: list[Span] = [(f"{item.code} ", style), item.message]
    return Row(body, [(f"{mark} ", style)], [(place, "muted")], lines=4)


def effect_row(effect: Effect) -> Row:
    """One effect on a plan, such as `+ gains cue  Why two gateways?`."""
    difference = effect.difference
    verb = difference.verb
    style = _VERB_STYLES[verb]
    phrase = f"{_PHRASES[verb]} {difference.noun}" if verb in _PHRASES else difference.label
    body: list[Span] = [(f"{phrase}  ", style), wording.brief(difference.text)]
    more = [[(difference.detail, "muted")]] if difference.detail else []
    return Row(body, [(f"{SIGNS[verb]} ", style)], lines=4, more=more)
