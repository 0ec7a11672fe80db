"""Merging cues that ask the same into one survivor."""

from collections.abc import Iterator, Sequence

from memhooks_engine.core.display import quoted
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.frontmatter.editing.lookup import comments_of
from memhooks_engine.core.frontmatter.editing.operations import Append, Remove
from memhooks_engine.hooks.edits.builder import Act, Edit, HookBuilder, by_folder
from memhooks_engine.hooks.edits.documents import document_of
from memhooks_engine.hooks.edits.moves import merged_fields, merging, placed_cues, rewriting
from memhooks_engine.hooks.edits.refs import Ref
from memhooks_engine.hooks.plans.resolver import Placed
from memhooks_engine.hooks.reading.model import QUERIES
from memhooks_engine.hooks.reading.sources import HookSource


def common_hook(source: HookSource, names: Sequence[str]) -> str:
    """The nearest folder with a hook that Git shares, at or above all of `names`; or their root."""
    above = folders.lineage(folders.common(names), source.base(names[0]))
    shared = (f for f in reversed(above) if source.hook(f) and f not in source.ignored)
    return next(shared, above[0])


def merging_into(
    source: HookSource, survivor: Placed, others: Sequence[Placed], destination: str
) -> Iterator[tuple[str, Edit]]:
    """Edits after which one cue in `destination` has the survivor's text, and what all said."""
    members, there = [survivor, *others], source.hook(destination)
    twins = there.cues_by_text().get(survivor.item.text) if there else None
    if there and twins:
        kept = Placed(there, twins[-1])
        members = [member for member in members if member != kept]
        yield from merging(kept, members, remove=False)
    else:
        value = rewriting(survivor, merged_fields(*(member.item for member in members))).value
        comments = (
            comment
            for hook, item in members
            for comment in comments_of(document_of(hook), (QUERIES, item.position))
        )
        yield destination, Append((QUERIES,), value, tuple(dict.fromkeys(comments)))
    for hook, item in members:  # An earlier copy that one overrode must not come back to life.
        for copy in hook.queries[: item.position + 1]:
            if copy.text == item.text:
                is_earlier = copy.position < item.position
                yield hook.folder, Remove((QUERIES, copy.position), keep_comments=is_earlier)


def merge_group(
    source: HookSource, survivor: Ref, others: Sequence[Ref], lift: bool = False
) -> Change:
    """The survivor takes the others' fields and comments. `lift` moves it to their common hook."""
    kept, *rest = cues = placed_cues(source, [survivor, *others])
    destination = common_hook(source, [c.hook.folder for c in cues]) if lift else kept.hook.folder
    edits = by_folder(merging_into(source, kept, rest, destination))
    title = f"Merge {len(cues)} cues into {quoted(kept.item.text)}"
    return HookBuilder(source).step(Act(edits)).build(title)
