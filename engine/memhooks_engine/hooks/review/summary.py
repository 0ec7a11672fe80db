"""What a reviewer reads first: risks, then other changes, then new problems."""

from collections import Counter
from typing import NamedTuple

from memhooks_engine.core.display import counted
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.audit.problem_changes import ProblemChange
from memhooks_engine.hooks.plans.comparison import Comparison
from memhooks_engine.hooks.review.entries import ORDER, Entry, entries
from memhooks_engine.hooks.review.problems import MAX_AUDITED, introduced

_SCREEN = 24
NEW_PROBLEMS = "New problems"


class Summary(NamedTuple):
    headline: str
    risks: list[Entry]
    changes: list[Entry]
    problems: list[ProblemChange]
    unaudited: int = 0

    @property
    def sections(self) -> list[tuple[str, list[Entry]]]:
        return [pair for pair in (("Risks", self.risks), ("Changes", self.changes)) if pair[1]]

    @property
    def caveats(self) -> list[str]:
        hooks = counted(self.unaudited, "more hook")
        return [f"Findings cover {MAX_AUDITED} hooks; `memhooks audit` covers {hooks}."] * bool(
            self.unaudited
        )


def summarize(diff: Comparison, deleted: set[str] | None) -> Summary:
    found = sorted(entries(diff), key=lambda e: (ORDER.index(e.kind), folders.tree_order(e.folder)))
    risks = [entry for entry in found if entry.is_risk]
    headline = "No plan differs."
    if plans := len({name for effect in diff.effects for name in effect.folders}):
        differ, hooks = counted(plans, "plan differs", "plans differ"), len(diff.causes)
        verdict = counted(len(risks), "risk") if risks else "no risk"
        headline = f"{differ}, because of {counted(hooks, 'hook')}: {verdict}."
    problems = introduced(diff, deleted) if diff.changed or deleted else ([], 0)
    return Summary(headline, risks, found[len(risks) :], *problems)


def on_one_screen(summary: Summary) -> tuple[Summary, str]:
    """Shortened to a screen as far as its risks allow, and what that leaves out."""
    risks, changes, problems = summary.risks, summary.changes, summary.problems
    headings = sum(map(bool, (risks, changes, problems)))
    size = 1 + headings + len(summary.caveats) + len(risks) + len(changes) + len(problems)
    size += sum(len(entry.diff) for entry in risks)
    if size <= _SCREEN:
        return summary, ""
    excess, risks, left_out = size + 1 - _SCREEN, risks.copy(), Counter[str]()
    churn = [entry for entry in changes if entry.kind == "generated"]
    changes, problems = changes[: len(changes) - len(churn)], problems.copy()
    for most_problems, most_changes, most_sentences in ((3, 8, 6), (1, 2, 2)):
        while excess > 0 and len(problems) > most_problems:
            excess -= 1
            problems.pop()
            left_out["problem"] += 1
        while excess > 0 and len(changes) > most_changes:
            excess -= 1
            kind = changes.pop().kind
            left_out[
                "other change" if kind in ("other", "mended", "renamed") else f"{kind} cue"
            ] += 1
        for number, entry in enumerate(risks):
            if (cut := min(excess, len(entry.diff) - most_sentences)) > 0:
                excess -= cut
                risks[number] = entry._replace(diff=entry.diff[:-cut])
                left_out["guidance line"] += cut
    shortened = summary._replace(risks=risks, changes=changes + churn, problems=problems)
    return shortened, ", ".join(counted(count, noun) for noun, count in reversed(left_out.items()))
