"""The panes' view of a plan diff."""

from typing import NamedTuple

from memhooks_engine.hooks.sources import WorkingTree
from memhooks_engine.live.overview import Overview
from memhooks_engine.plans.comparison import Difference, Effect
from memhooks_engine.plans.revision_diff import PlanDiff, Shift, plan_diff, states


class Comparison(NamedTuple):
    revisions: str
    diff: PlanDiff
    effects: dict[str, list[Effect]]  # by the folder that they reach
    shifts: dict[str, Shift]
    causes: dict[str, str]  # folder: what happened to its hook, in tree order
    overview: Overview | None  # of the later revision, if that is not the working tree


def compare(tree: WorkingTree, revisions: str, cap: int, roles: list[str]) -> Comparison:
    """Not for the interface's thread."""
    before, after, _ = states(tree, revisions)
    diff = plan_diff(before, after, cap, roles=roles)
    effects: dict[str, list[Effect]] = {}
    shifts = {}
    for cause in diff.causes:
        for effect in cause.effects:
            for folder in effect.folders:
                effects.setdefault(folder, []).append(effect)
        for shift in cause.shifts:
            shifts[shift.folder] = shift
            moved = [
                Difference("lost", "cue", text, "it no longer fits the budget")
                for text in shift.pushed_off
            ]
            moved += [
                Difference("gained", "cue", text, "it fits the budget again")
                for text in shift.let_in
            ]
            for difference in moved:
                effects.setdefault(shift.folder, []).append(
                    Effect(cause.folder, difference, [shift.folder])
                )
    overview = Overview(after.hooks()) if ".." in revisions else None
    causes = {cause.folder: cause.event for cause in diff.causes}
    return Comparison(revisions, diff, effects, shifts, causes, overview)
