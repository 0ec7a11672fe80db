from collections.abc import Iterator

from memhooks_engine.audit.examples import cues, generated_cue
from memhooks_engine.audit.findings import Finding, Fix, Rule
from memhooks_engine.audit.hook_context import Site
from memhooks_engine.display import quoted, shorten
from memhooks_engine.edits.moves import merging
from memhooks_engine.hooks.generated import is_generated, scope_named, scoped_text
from memhooks_engine.plans.resolver import Placed
from memhooks_engine.storage import folders


def find(site: Site) -> Iterator[Finding]:
    for upkeep in site.stale_cues:
        if not upkeep.emptied and (upkeep.text or upkeep.moved):
            message = f"renamed to {shorten(', '.join(upkeep.moved.values()), 200)}"
            if upkeep.text:
                message = (
                    f"the generated cue still says {quoted(scope_named(upkeep.cue.text) or '')}"
                )
            yield site.upkeep_finding(RULE, upkeep, message, "Point it at the new names")
    yield from _twins(site)


def _twins(site: Site) -> Iterator[Finding]:
    """A stale cue beside the folder's own cannot take its text, so the two are to be merged."""
    own = site.copies.get(scoped_text(folders.below(site.base, site.hook.folder)))
    for cue in filter(is_generated, site.hook.queries) if own and not site.stale_cues else ():
        if own and cue.text != own[-1].text and (scope := scope_named(cue.text)):
            edits = merging(Placed(site.hook, own[-1]), [Placed(site.hook, cue)])
            fix = Fix("Merge it into this folder's generated cue", tuple(edits))
            message = f"a second generated cue still says {quoted(scope)}"
            yield site.finding(RULE._replace(safe=False), cue, cue.text, message, fix)


RULE = Rule(
    "MX103",
    "Left behind by a rename",
    safe=True,
    why=(
        "A folder or file was renamed, and the generated cue still has the old name. "
        "Pointing it at the new one keeps any fields that were added by hand."
    ),
    before={"gateway": cues(generated_cue("api", "api/app.py")), "gateway/app.py": ""},
    after={"gateway": cues(generated_cue("gateway", "gateway/app.py"))},
    find=find,
)
