"""MX212: find pairs of cues that differ only by a negation or by their order."""

from collections.abc import Iterator

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.display import quoted
from memhooks_engine.hooks.audit.examples import cues
from memhooks_engine.hooks.audit.groups import OPPOSITE, subject_of
from memhooks_engine.hooks.audit.hook_context import HookContext, HookRule
from memhooks_engine.hooks.plans import wording


def find(context: HookContext) -> Iterator[Finding]:
    for code, members, shown in context.facts.groups.get(context.hook.folder, ()):
        if code == OPPOSITE:
            hook, other = next(member for member in members if member != shown)
            where = wording.place(hook, other.start)
            message = (
                f"{quoted(shown.item.text)} asks the opposite of {quoted(other.text)} at {where}"
            )
            subject = subject_of(member.item.text for member in members)
            yield context.finding(RULE, shown.item, subject, message, cues=members)


RULE = HookRule(
    OPPOSITE,
    "Asks the opposite of another cue",
    grade="hint",
    why=(
        "One cue differs from another only by a negation, or by swapping its two sides. Often a "
        "decision was reversed and one of them is out of date. Delete that one, or dismiss this."
    ),
    before={".": cues("Why do we retry refunds?", "Why don't we retry refunds?")},
    after={".": cues("Why don't we retry refunds?")},
    find=find,
    reads=("chain", "comparison"),
    json_name="Asks the opposite",
)
