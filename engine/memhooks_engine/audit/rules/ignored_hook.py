from collections.abc import Iterator

from memhooks_engine.audit.examples import cues
from memhooks_engine.audit.findings import Finding, Rule
from memhooks_engine.audit.hook_context import Site
from memhooks_engine.plans.comparison import compare


def find(site: Site) -> Iterator[Finding]:
    ignored = site.hook.folder in site.source.ignored and not site.source.tracked.trouble
    if ignored and next(compare(site.above, site.plan), None):
        message = "Git ignores this hook, so other clones give their agents a different plan"
        yield site.finding(RULE, (0, 3), "", message)


RULE = Rule(
    "MX210",
    "Git-ignored hook shapes plans",
    safe=False,
    why=(
        "Agents read ignored hooks too, but reviewers and CI never see them. Commit it or delete "
        "it; if it is private on purpose, dismiss the finding. No other rule edits such a hook."
    ),
    before={".gitignore": "api/MEMHOOKS.md\n", "api": cues("Who calls v1?")},
    after={".gitignore": ""},
    find=find,
)
