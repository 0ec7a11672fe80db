"""MX204: find cues that a hook above tells agents to avoid."""

from collections.abc import Iterator

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.display import quoted
from memhooks_engine.hooks.audit.examples import cues
from memhooks_engine.hooks.audit.hook_context import HookContext, HookRule
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.reading.model import QUERIES


def find(context: HookContext) -> Iterator[Finding]:
    excluded = {_plain(e.item.text): e for e in context.inherited.unions["exclude"].values()}
    for cue in context.written_cues if excluded else ():
        if exclusion := excluded.get(_plain(cue.text)):
            where = wording.place(exclusion.hook, exclusion.item.start)
            fix = context.removal("Remove the cue", QUERIES, cue)
            yield context.finding(
                RULE, cue, cue.text, f"{quoted(cue.text)} is excluded at {where}", fix
            )


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip("?.")


RULE = HookRule(
    "MX204",
    "Cue excluded higher up",
    grade="review",
    why="`exclude` filters nothing, so the agent is told both to recall this and to avoid it.",
    before={
        ".": "exclude: [the SOAP gateway]\n",
        "api": cues("the SOAP gateway", "Who calls v1?"),
    },
    after={"api": cues("Who calls v1?")},
    find=find,
    reads=("chain",),
)
