"""MX102: find automatic cues of which no file is left."""

from collections.abc import Iterator

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.display import quoted
from memhooks_engine.hooks.audit.examples import cues, generated_cue
from memhooks_engine.hooks.audit.hook_context import HookContext, HookRule
from memhooks_engine.hooks.reading.generated import has_stock_text


def find(context: HookContext) -> Iterator[Finding]:
    for stale in context.stale_cues:
        if stale.emptied and not has_stock_text(stale.cue):
            message = f"{quoted(stale.cue.text)} is tagged as automatic, and has no file left"
            yield context.stale_cue_finding(RULE, stale, message, "Remove the cue", to_review=True)
        elif stale.removal_loses_edits:
            message = "none of this automatic cue's files is left; someone added fields to it"
            yield context.stale_cue_finding(RULE, stale, message, "Remove the cue", to_review=True)
        elif stale.emptied:
            message = "none of this automatic cue's files is left"
            yield context.stale_cue_finding(RULE, stale, message, "Remove the automatic cue")


RULE = HookRule(
    "MX102",
    "Automatic cue whose files are gone",
    grade="safe",
    why=(
        "An automatic cue exists for its files. `memhooks event` writes another when needed. "
        "If someone reworded it or added fields, the fix is one to review."
    ),
    before={"api": cues("Why two gateways?", generated_cue("api", "api/old.py"))},
    after={"api": cues("Why two gateways?")},
    find=find,
    reads=("files",),
    json_name="Emptied generated cue",
)
