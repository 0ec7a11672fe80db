"""MX214: find cues that name nothing in particular."""

from collections.abc import Iterator

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.display import quoted
from memhooks_engine.hooks.audit.examples import cues
from memhooks_engine.hooks.audit.hook_context import HookContext, HookRule
from memhooks_engine.hooks.reading.model import Item
from memhooks_engine.similarity.vagueness import is_vague


def is_too_vague(cue: Item) -> bool:
    """An entity or a resource says what a cue is about as well as its text could."""
    return not (cue.entities or cue.resources) and is_vague(cue.text)


def find(context: HookContext) -> Iterator[Finding]:
    for cue in context.written_cues:
        if cue.text not in context.inherited.queries and is_too_vague(cue):
            message = f"{quoted(cue.text)} names nothing in particular to recall"
            fix = context.rewording(cue)
            deletion = context.deletion(cue)
            yield context.finding(RULE, cue, cue.text, message, fix, alternatives=[deletion])


RULE = HookRule(
    "MX214",
    "Too vague",
    grade="hint",
    why=(
        "Every word of the cue would fit any folder of any repository, so it recalls everything "
        "or nothing. Name the component, decision or failure that it is about."
    ),
    before={".": cues("What do I need to know?")},
    after={".": cues("Which limits of the payment gateway have we hit?")},
    find=find,
)
