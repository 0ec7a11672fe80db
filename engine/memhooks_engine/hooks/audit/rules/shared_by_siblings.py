"""MX202: find cues that many sibling hooks share, and offer to lift them to the parent."""

from collections import Counter
from collections.abc import Iterator

from memhooks_engine.core.audit.findings import Finding, Fix
from memhooks_engine.core.display import quoted
from memhooks_engine.core.files import folders
from memhooks_engine.core.frontmatter.editing.lookup import transplant
from memhooks_engine.core.frontmatter.editing.operations import Edit, Remove
from memhooks_engine.hooks.audit.examples import cues
from memhooks_engine.hooks.audit.hook_context import HookContext, HookRule
from memhooks_engine.hooks.edits.builder import document_of
from memhooks_engine.hooks.plans.resolver import Placed
from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.reading.cue_fields import cue_identity
from memhooks_engine.hooks.reading.model import QUERIES

_FEWEST = 3


def find(context: HookContext) -> Iterator[Finding]:
    children = [
        c for c in context.children() if c.inherits and c.folder not in context.source.ignored
    ]
    if len(children) < _FEWEST:
        return
    by_text: dict[str, list[Placed]] = {}
    for child in children:
        for text, cue in {cue.text: cue for cue in child.queries}.items():
            if (
                not child.errors
                and text not in context.plan.queries
                and not generated.is_generated(cue)
            ):
                by_text.setdefault(text, []).append(Placed(child, cue))
    for text, copies in by_text.items():
        if len(copies) < _FEWEST:
            continue
        usual, _ = Counter(cue_identity(c.item.value) for c in copies).most_common(1)[0]
        alike = [copy for copy in copies if cue_identity(copy.item.value) == usual]
        parent = folders.common([copy.hook.folder for copy in copies])
        unseen = context.facts.left_out.intersection(context.facts.children[context.hook.folder])
        names = [*(child.folder for child in children), *unseen]
        siblings = sum(folders.contains(parent, name) for name in names)
        # Lifting gives the cue to every sibling, which is fair only if many have it already.
        if len(copies) * 3 >= siblings and len(alike) >= 2 and parent not in context.source.ignored:
            name = folders.hook_name(parent)
            message = f"{quoted(text)} is in {len(copies)} of the {siblings} hooks below {name}"
            fix = Fix(f"Lift it to {name}", tuple(_lifting(alike, parent)))
            yield context.finding(
                RULE, alike[0].item, text, message, fix, alike[0].hook, cues=copies
            )


def _lifting(copies: list[Placed], parent: str) -> Iterator[tuple[str, Edit]]:
    first, cue = copies[0]
    yield parent, transplant(document_of(first), (QUERIES, cue.position))
    for hook, copy in copies:
        for item in hook.queries:
            if item.text == copy.text:  # The first copy's comments travel with it.
                travels = hook is first and item.position == cue.position
                yield hook.folder, Remove((QUERIES, item.position), keep_comments=not travels)


RULE = HookRule(
    "MX202",
    "Same cue in many sibling folders",
    grade="review",
    why=(
        "Three or more sibling hooks, and at least a third of them, have this cue. "
        "In their parent it is written once, and reaches the parent and the other siblings too."
    ),
    before={
        ".": cues("Why two gateways?"),
        **{name: f"scope: {name}\n" + cues("Who is on call?") for name in ("api", "jobs", "web")},
    },
    after={
        ".": cues("Why two gateways?", "Who is on call?"),
        **{name: f"scope: {name}\n" for name in ("api", "jobs", "web")},
    },
    find=find,
    reads=("chain",),
    json_name="Same cue in many siblings",
)
