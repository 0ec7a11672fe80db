"""Moving, copying and merging cues, with their fields and comments."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce

from memhooks_engine.core.display import quoted
from memhooks_engine.core.errors import EditError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.frontmatter.editing.lookup import comments_of, node_at, transplant
from memhooks_engine.core.frontmatter.editing.operations import Annotate, Remove, Set
from memhooks_engine.core.scanning.ignore import IgnoreLookup
from memhooks_engine.core.values import Fields
from memhooks_engine.hooks.edits.builder import Act, Edit, HookBuilder, by_folder
from memhooks_engine.hooks.edits.documents import document_of
from memhooks_engine.hooks.edits.refs import Ref, named_cues
from memhooks_engine.hooks.plans.resolver import Placed
from memhooks_engine.hooks.reading.cue_fields import as_fields, merge_cues, restyled
from memhooks_engine.hooks.reading.model import QUERIES, Item
from memhooks_engine.hooks.reading.sources import HookSource


def merged_fields(*cues: Item) -> Fields:
    return reduce(merge_cues, (as_fields(QUERIES, cue.value) for cue in cues))


def rewriting(cue: Placed, fields: Fields) -> Set:
    path = (QUERIES, cue.item.position)
    return Set(
        path, restyled(node_at(document_of(cue.hook), path).to_value(), fields), keep_comments=True
    )


def merging(
    kept: Placed, others: Sequence[Placed], remove: bool = True
) -> Iterator[tuple[str, Edit]]:
    """Edits that fold `others` into `kept`."""
    comments = (
        comment
        for hook, item in others
        for comment in comments_of(document_of(hook), (QUERIES, item.position))
    )
    yield kept.hook.folder, Annotate((QUERIES, kept.item.position), tuple(comments))
    yield kept.hook.folder, rewriting(kept, merged_fields(kept.item, *(o.item for o in others)))
    for hook, item in others if remove else ():
        yield hook.folder, Remove((QUERIES, item.position))


def moving(
    source: HookSource, cue: Placed, destination: str, copy: bool = False
) -> Iterator[tuple[str, Edit]]:
    """Edits that put `cue` in another hook. A cue there with its text is merged, not replaced."""
    there = source.hook(destination)
    twins = [item for item in (there.queries if there else ()) if item.text == cue.item.text]
    if there and twins:
        yield from merging(Placed(there, twins[-1]), [cue], remove=False)
    else:
        yield destination, transplant(document_of(cue.hook), (QUERIES, cue.item.position))
    # An earlier copy that it overrode must not come back to life behind it.
    for item in () if copy else cue.hook.queries[: cue.item.position + 1]:
        if item.text == cue.item.text:
            is_earlier = item.position < cue.item.position
            yield cue.hook.folder, Remove((QUERIES, item.position), keep_comments=is_earlier)


def placed_cues(source: HookSource, refs: Sequence[Ref]) -> list[Placed]:
    cues = []
    for ref in refs:
        item, hook = ref.find(source), source.hook(ref.folder)
        assert hook
        if hook.errors:  # Merging goes by the well-formed fields, and would drop the rest.
            raise EditError(
                f"repair {folders.hook_name(ref.folder)} first: {hook.errors[0].message}"
            )
        cues.append(Placed(hook, item))
    return cues


def _rounds(refs: Sequence[Ref]) -> list[list[Ref]]:
    """No text is twice in a round, so that each copy meets the last one there, and merges."""
    last = {(ref.folder, ref.text): ref for ref in sorted(refs, key=lambda ref: ref.occurrence)}
    rounds: dict[int, list[Ref]] = {}
    seen: Counter[str] = Counter()
    for ref in filter(set(last.values()).__contains__, dict.fromkeys(refs)):
        rounds.setdefault(seen[ref.text], []).append(ref)
        seen[ref.text] += 1
    return list(rounds.values())


def move_cues(
    source: HookSource, refs: Sequence[Ref], destination: str, copy: bool = False
) -> Change:
    """Those of `refs` that are in `destination` already stay as they are."""
    name, builder, notes = folders.hook_name(destination), HookBuilder(source), []
    if (there := source.hook(destination)) and there.errors:
        raise EditError(f"repair {name} first: {there.errors[0].message}")
    if not (coming := [ref for ref in refs if ref.folder != destination]):
        raise EditError(f"{quoted(refs[0].text)} is in {name} already")
    ignore = IgnoreLookup(source.root, source.tracked)
    hides = not copy and ignore.git_ignores(source.path(destination))
    if hides and not all(ignore.git_ignores(source.path(ref.folder)) for ref in coming):
        why = f"Git ignores {name}, so other clones would lose the cue"
        raise EditError("; ".join([why, *source.tracked.warnings]))
    for some in _rounds(coming):
        state, edits = builder.state, list[tuple[str, Edit]]()
        present = there.cues_by_text() if (there := state.hook(destination)) else {}
        for cue in placed_cues(state, some):
            if cue.item.text in present:
                merged = "the two merge, with the higher priority and all roles"
                notes.append(f"{quoted(cue.item.text)} is there already; {merged}")
            edits += moving(state, cue, destination, copy)
        builder.step(Act(by_folder(edits)))
    verb = "Copy" if copy else "Move"
    return builder.build(f"{verb} {named_cues(coming)} to {name}", list(dict.fromkeys(notes)))


def merge_into_first(source: HookSource, refs: Sequence[Ref]) -> Change:
    kept, *others = placed_cues(source, refs)
    builder = HookBuilder(source).step(Act(by_folder(merging(kept, others))))
    return builder.build(f"Merge {len(refs)} cues into {quoted(kept.item.text)}")
