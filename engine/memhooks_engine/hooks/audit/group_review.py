"""What a person weighs about a group of cues, and the change that settles it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.display import listed
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change
from memhooks_engine.hooks.audit.groups import mark_distinct, members_of, ref_to
from memhooks_engine.hooks.edits.combining import merge_items
from memhooks_engine.hooks.edits.moves import merge_group
from memhooks_engine.hooks.edits.refs import Ref
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.plans.comparison import reached
from memhooks_engine.hooks.plans.resolver import Placed, Resolver
from memhooks_engine.hooks.reading.model import QUERIES, Item, roles_of
from memhooks_engine.hooks.reading.sources import HookSource, Pending


class Member(NamedTuple):
    cue: Placed
    reach: list[str]  # the folders whose plans hold it
    cost: int  # in the plan of its own folder

    @property
    def ref(self) -> Ref:
        return ref_to(self.cue)


class Settlement(NamedTuple):
    change: Change
    gaining: list[str]  # folders that were asked the question in no wording, and now are
    losing: list[str]


def weigh_members(source: HookSource, finding: Finding, budget: Budget) -> list[Member]:
    cues, resolver = members_of(source, finding), Resolver(source)
    if len(cues) < 2:
        raise EngineError("those cues have changed since the audit")
    reach: dict[tuple[str, str], list[str]] = {(c.hook.folder, c.item.text): [] for c in cues}
    below = reached(set(source.hook_folders()), {cue.hook.folder for cue in cues})
    for folder, (hook, item) in _asking(resolver, below, {cue.item.text for cue in cues}):
        reach.get((hook.folder, item.text), []).append(folder)

    def cost(cue: Placed) -> int:
        folder = cue.hook.folder
        plan = resolver.plan(folder)
        costs = {} if plan.errors else budget.measure(source, folder, plan).costs()
        part = costs.get((QUERIES, folder, cue.item.position))
        return part.size if part else 0

    return [Member(cue, reach[cue.hook.folder, cue.item.text], cost(cue)) for cue in cues]


def settle(
    source: HookSource, survivor: Ref, merged: Sequence[Ref], dropped: Sequence[Ref], lift: bool
) -> Settlement:
    """Merge `merged` into the survivor, and remember that `dropped` are not the same."""
    if not merged:
        return Settlement(mark_distinct(source.root, [survivor, *dropped]), [], [])
    change = merge_group(source, survivor, merged, lift)
    after, texts = Pending.after(source, change), {ref.text for ref in (survivor, *merged)}
    below = reached({*source.hook_folders(), *after.texts}, after.texts.keys())
    had, have = ({f for f, _ in _asking(Resolver(s), below, texts)} for s in (source, after))
    gaining, losing = (sorted(each, key=folders.tree_order) for each in (have - had, had - have))
    notes = [
        f"{verb} the question: {listed(names, _name, 12)}"
        for verb, names in (("No longer asked", losing), ("Newly asked", gaining))
        if names
    ]
    marks = mark_distinct(source.root, [survivor, *dropped], dropped).files if dropped else ()
    change = change._replace(files=(*change.files, *marks), notes=(*change.notes, *notes))
    return Settlement(change, gaining, losing)


def widened_roles(survivor: Item, *merged: Item) -> str:
    """In words, if the merged cue is for more roles than the survivor was."""
    fields = merge_items(survivor, merged).fields
    if set(roles := roles_of(fields)) == set(survivor.roles):
        return ""
    return f"{listed(survivor.roles)} → {listed(roles) or 'all'}"


def _asking(
    resolver: Resolver, names: Iterable[str], texts: set[str]
) -> Iterator[tuple[str, Placed]]:
    for folder in names:
        asked = resolver.plan(folder).queries.values()
        yield from ((folder, cue) for cue in asked if cue.item.text in texts)


def _name(folder: str) -> str:
    return "the root" if folder == folders.ROOT else folder
