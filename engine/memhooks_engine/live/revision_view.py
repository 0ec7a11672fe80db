"""Compare the hooks with a revision, and arrange the result for the app's panes."""

from typing import NamedTuple

from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.plans.comparison import Comparison, Effect, HookEvent
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_engine.hooks.review.revision_diff import compare_states, load_states
from memhooks_engine.hooks.review.revision_range import THIS_BRANCH, RangeNote, resolve_range
from memhooks_engine.hooks.review.summary import Summary, summarize
from memhooks_engine.live.overview import Overview


class RevisionView(NamedTuple):
    """A comparison of revisions, indexed for the app's panes."""

    revisions: str
    diff: Comparison
    effects: dict[str, list[Effect]]  # by the folder that they reach
    causes: dict[str, HookEvent]  # folder: what happened to its hook, in tree order
    overview: Overview | None  # of the later revision, if that is not the working tree
    summary: Summary
    note: RangeNote | None  # about the revisions
    warnings: list[str]
    commit: str  # the later one; empty for the working tree

    @property
    def title(self) -> str:
        """Say what is compared, as in `compared with main`."""
        if self.commit:
            return f"comparing {self.revisions}"
        if self.revisions == THIS_BRANCH and self.note:
            return f"compared with {self.note.names[-1]}"  # The note ends with the default branch.
        return f"compared with {self.revisions}"

    @property
    def has_news(self) -> bool:
        """Whether the summary is worth opening."""
        return bool(self.summary.sections or self.summary.problems or self.warnings)


def compare(tree: WorkingTree, revisions: str, budget: Budget, roles: list[str]) -> RevisionView:
    """Compare as `memhooks diff` does. It runs Git, so it is not for the interface's thread."""
    commits = resolve_range(tree.root, revisions)
    both = load_states(tree, commits)
    diff = compare_states(both.before, both.after, budget, roles=roles)
    effects: dict[str, list[Effect]] = {}
    for effect in diff.effects:
        for folder in effect.folders:
            effects.setdefault(folder, []).append(effect)
    overview = Overview(both.after.hooks()) if commits.new else None
    causes = {cause.folder: cause.event for cause in diff.causes}
    return RevisionView(
        revisions,
        diff,
        effects,
        causes,
        overview,
        summarize(diff, both.deleted),
        commits.note,
        both.warnings,
        commits.new or "",
    )
