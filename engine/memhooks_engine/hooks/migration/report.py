"""Put a folder's migration outcome into words, the same in the command and in the app."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from memhooks_engine.core.display import counted, listed, quoted
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.migration.migrator import Outcome
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.reading.sources import HookSource


class ReportLine(NamedTuple):
    """One line of a migration's report, with the style to show it in."""

    tone: Literal["error", "warning", "success", "muted"]
    text: str


MARKS = {"error": "✖", "warning": "⚠", "success": "✔", "muted": "·"}


def verdict(outcome: Outcome, budget: Budget) -> Iterator[ReportLine]:
    """The main lines about an outcome. Losses come first, where a small terminal shows them."""
    if outcome.problem:
        place = f"line {outcome.line}: " if outcome.line else ""
        yield ReportLine("error", f"left as it is: {place}{outcome.problem}")
    yield from (ReportLine("error", f"still wrong afterwards: {error}") for error in outcome.errors)
    if dropped := [anchor.written for anchor in outcome.anchors if not anchor.kept]:
        count = counted(len(dropped), "file reference is", "file references are")
        yield ReportLine("warning", f"{count} dropped: {listed(dropped, quoted, 3)}")
    if outcome.skipped_cues:
        cues = counted(len(outcome.skipped_cues), "cue")
        keys = listed(sorted({key for _, key in outcome.skipped_cues}), quoted)
        yield ReportLine(
            "warning", f"if you use Hermes Agent's Hindsight plugin: it skips {cues} with {keys}"
        )
    for change in outcome.differences:
        lead = f"for {change.whom}, " if change.whom else ""
        yield ReportLine("warning", f"{lead}{change.what}, because {change.why}")
    if outcome.compared and not outcome.differences:
        yield ReportLine("success", "every agent is asked the same as before")
    elif outcome.text and not outcome.compared and not outcome.errors:
        yield ReportLine("muted", "its plan can be compared once the hooks above it are repaired")
    if outcome.over_budget:
        yield ReportLine("warning", f"the plan now needs {budget.of_cap(outcome.over_budget)}")


def remark_lines(outcome: Outcome) -> Iterator[ReportLine]:
    """The lesser things to tell about an outcome."""
    if skipped := [text for text, _ in outcome.skipped_cues]:
        yield ReportLine(
            "muted", f"that plugin skips {listed(skipped, quoted)}; `memhooks recall` does not"
        )
    yield from (ReportLine("muted", remark) for remark in outcome.remarks)


def anchor_lines(outcome: Outcome) -> Iterator[ReportLine]:
    """A line for each anchor that was dropped, renamed or in doubt."""
    for anchor in outcome.anchors:
        if anchor.remark or not anchor.kept:
            fate = "kept" if anchor.kept else "dropped"
            why = anchor.remark or "as decided"
            yield ReportLine("muted", f"the reference to `{anchor.written}` is {fate}: {why}")


def root_advice(source: HookSource) -> Iterator[str]:
    """Advice for each repository that the old tools ran from a hook above it."""
    for base in sorted({source.base(folder) for folder in source.hook_folders()}):
        if source.hook(base):
            continue
        root = folders.absolute(source.root, base)
        for parent in Path(root).parents:
            outer = parent / folders.HOOK
            if os.path.lexists(outer):
                yield (
                    f"{root} has no hook of its own, and {outer} lies outside that repository, so "
                    "it no longer applies there. Run `memhooks init` in it, and copy what you need"
                )
                break
