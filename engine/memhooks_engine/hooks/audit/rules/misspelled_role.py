"""MX208: find rare roles that look like a typo for a common one."""

from collections.abc import Iterator

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.display import quoted
from memhooks_engine.core.frontmatter.editing.operations import Remove, Set
from memhooks_engine.hooks.audit.examples import cues
from memhooks_engine.hooks.audit.hook_context import HookContext, HookRule
from memhooks_engine.hooks.reading.model import QUERIES


def find(context: HookContext) -> Iterator[Finding]:
    for cue in context.hook.queries:
        for position, role in enumerate(cue.roles):
            if common := context.facts.misspelled_roles.get(role):
                path = (QUERIES, cue.position, "when", "roles", position)
                edit = (
                    Remove(path, keep_comments=True) if common in cue.roles else Set(path, common)
                )
                message = f"the role {quoted(role)} looks like a slip for {quoted(common)}"
                yield context.finding(
                    RULE, cue, role, message, context.fix(f"Spell it {common}", edit)
                )


RULE = HookRule(
    "MX208",
    "Misspelled role",
    grade="review",
    why=(
        "Roles match exactly, so this cue misses the role that it was meant for. "
        "The common spelling must be in use at least twice as often."
    ),
    before={
        ".": cues(*(f"{{query: {q}, when: {{roles: [reviewer]}}}}" for q in ("Risks", "Owners"))),
        "api": cues("{query: Limits, when: {roles: [reveiwer]}}"),
    },
    after={"api": cues("{query: Limits, when: {roles: [reviewer]}}")},
    find=find,
    reads=("roles",),
)
