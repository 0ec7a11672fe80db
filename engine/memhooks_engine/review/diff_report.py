"""A comparison for people, for pull requests and for programs."""

from collections import Counter
from collections.abc import Callable, Iterator

from memhooks_engine.display import code_span, counted, listed, shorten
from memhooks_engine.hooks.model import NOUNS, QUERIES
from memhooks_engine.plans import wording
from memhooks_engine.plans.comparison import Cause, Comparison
from memhooks_engine.plans.differences import SIGNS
from memhooks_engine.storage import folders
from memhooks_engine.values import Fields

Quote = Callable[[str], str]  # how repository text is set apart from ours
_MAX_FALLS = 10  # One root cue can push something else off in each of thousands of plans.
_MAX_COMMENT = 60_000  # GitHub takes 65,536 characters.


def _budget_lines(cause: Cause, diff: Comparison, quote: Quote) -> Iterator[str]:
    shifts, budget = [shift for shift in cause.shifts if shift.before != shift.after], diff.budget
    if not shifts:
        return
    deltas = [shift.after - shift.before for shift in shifts]
    span = " to ".join(f"{delta:+,}" for delta in dict.fromkeys((min(deltas), max(deltas))))
    longest = max(diff.sizes[shift.folder].after for shift in shifts)
    yield f"context: {span} {budget.unit}; the longest plan has {longest:,} of {budget.cap:,}"
    # Another hook's change may take back what this one's does.
    both = [(shift, diff.sizes[shift.folder]) for shift in shifts]
    if over := [s[0].folder for s in both if all(x.before <= budget.cap < x.after for x in s)]:
        yield f"now over the budget: {listed(over, quote)}"
    if under := [s[0].folder for s in both if all(x.after <= budget.cap < x.before for x in s)]:
        yield f"now within the budget: {listed(under, quote)}"


def _entries(cause: Cause, diff: Comparison, quote: Quote) -> Iterator[tuple[str, str]]:
    everywhere = cause.folders
    falls = [effect for effect in cause.effects if effect.difference.is_of_budget]
    falls.sort(key=lambda effect: (effect.difference.noun != NOUNS[QUERIES], -len(effect.folders)))
    others = [effect for effect in cause.effects if not effect.difference.is_of_budget]
    for _, difference, reach in others + falls[:_MAX_FALLS]:
        line = f"{difference.verb} {difference.noun}: {quote(wording.brief(difference.text))}"
        if difference.detail:
            line += f" ({quote(difference.detail)})"
        if len(reach) < len(everywhere):
            line += f", in {counted(len(reach), 'folder')}: {listed(reach, quote, 3)}"
        yield SIGNS[difference.verb], line
    if rest := Counter(effect.difference.verb for effect in falls[_MAX_FALLS:]):
        counts = " and ".join(f"{count:,} more {verb}" for verb, count in rest.items())
        yield "·", f"{counts}; `--format json` lists all"
    yield from (("·", line) for line in _budget_lines(cause, diff, quote))


def summary(diff: Comparison) -> str:
    plans = len({name for cause in diff.causes for name in cause.folders})
    if not plans:
        return "No plan differs."
    hooks = counted(len(diff.causes), "hook")
    return f"{counted(plans, 'plan differs', 'plans differ')}, because of {hooks}."


def as_text(diff: Comparison) -> Iterator[str]:
    for cause in diff.causes:
        reach = cause.folders
        yield f"{folders.hook_name(cause.folder)} ({cause.event})"
        yield f"  reaches {counted(len(reach), 'folder')}: {listed(reach)}"
        yield from (f"  {sign} {line}" for sign, line in _entries(cause, diff, str))
        yield ""
    yield from (f"{old} was renamed to {new}" for new, old in diff.renamed.items())
    yield summary(diff)


def as_markdown(diff: Comparison) -> Iterator[str]:
    room = _MAX_COMMENT
    for line in _markdown_lines(diff, lambda text: code_span(shorten(text, 300))):
        if (room := room - len(line) - 1) < 0:
            yield from ("", "The rest does not fit in a comment; run `memhooks diff` to see it.")
            return
        yield line


def _markdown_lines(diff: Comparison, quote: Quote) -> Iterator[str]:
    yield from ("### MemHooks plans", "", summary(diff))
    for cause in diff.causes:
        reach = cause.folders
        yield from ("", f"#### {quote(folders.hook_name(cause.folder))} ({cause.event})", "")
        yield from (f"Reaches {counted(len(reach), 'folder')}: {listed(reach, quote)}", "")
        yield from (f"- {line}" for _, line in _entries(cause, diff, quote))
    for new, old in diff.renamed.items():
        yield from ("", f"Renamed: {quote(old)} to {quote(new)}")


def _budget_json(cause: Cause) -> list[Fields]:
    cues: dict[tuple[str, str], list[str]] = {}
    for _, difference, reach in cause.effects:
        is_kept_cue = difference.noun == NOUNS[QUERIES] and difference.reason != "new"
        if is_kept_cue and difference.is_of_budget:
            for folder in reach:
                cues.setdefault((folder, difference.verb), []).append(difference.text)
    return [
        {
            **shift._asdict(),
            "pushed_off": sorted(cues.get((shift.folder, "dropped"), ())),
            "let_in": sorted(cues.get((shift.folder, "restored"), ())),
        }
        for shift in cause.shifts
    ]


def as_json(diff: Comparison) -> Fields:
    causes: list[Fields] = [
        {
            "hook": folders.hook_name(cause.folder),
            "event": cause.event,
            "folders": cause.folders,
            "changes": [
                {
                    "change": d.verb,
                    "kind": d.noun,
                    "text": d.text,
                    "detail": d.detail,
                    "folders": reach,
                }
                for _, d, reach in cause.effects
            ],
            "budget": _budget_json(cause),
        }
        for cause in diff.causes
    ]
    renamed = [{"from": old, "to": new} for new, old in diff.renamed.items()]
    return {
        "differs": bool(causes),
        "max_chars": diff.budget.cap,
        "causes": causes,
        "renamed": renamed,
    }
