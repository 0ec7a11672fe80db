"""What is worth saying about a cue that is being noted. It goes by words, and stops no write."""

from collections.abc import Iterator

from memhooks_engine.core.display import listed, quoted
from memhooks_engine.core.values import Fields, text_or_empty
from memhooks_engine.hooks.edits.commands.notes import effective_copy
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.resolver import Resolver
from memhooks_engine.hooks.reading.model import roles_of
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_engine.similarity.vagueness import is_vague
from memhooks_engine.similarity.words import differ_only_in_form


def advice_on(tree: WorkingTree, fields: Fields) -> Iterator[str]:
    text, plan = text_or_empty(fields["query"]), Resolver(tree).plan(tree.location.folder)
    old = effective_copy(plan.hooks[-1], text)
    had = old or (plan.queries[text].item if text in plan.queries else None)
    if had and not had.roles and (roles := roles_of(fields)):
        yield f"{quoted(text)} was for every role, and is now only for {listed(roles)}"
    if old:
        return  # Nothing is added.
    if text not in plan.queries or len(fields) == 1:  # With fields, a repeat is an override.
        twins = (cue for other, cue in plan.queries.items() if differ_only_in_form(text, other))
        if twin := next(twins, None):
            where = wording.place(twin.hook, twin.item.start)
            yield f"the plan already has {quoted(twin.item.text)} at {where}"
    if is_vague(text) and not (fields.get("entities") or fields.get("resources")):
        yield f"{quoted(text)} is too vague to recall anything in particular; name its subject"
