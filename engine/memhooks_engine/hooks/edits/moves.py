"""Moving, copying and merging cues, with their fields and comments.

Functions such as `moving` give edits, each with the folder of its hook, which audit fixes use too.
Functions such as `move_cues` give a whole change.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from memhooks_engine.core.display import quoted
from memhooks_engine.core.errors import EditError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.frontmatter.editing.lookup import (
    comments_of,
    handing_over,
    node_at,
    transplant,
)
from memhooks_engine.core.frontmatter.editing.operations import (
    Annotate,
    Append,
    Edit,
    Remark,
    Remove,
    Set,
)
from memhooks_engine.core.values import Fields, text_or_empty
from memhooks_engine.hooks.edits.builder import (
    EditGroup,
    HookBuilder,
    by_folder,
    document_of,
    removing_cue,
)
from memhooks_engine.hooks.edits.combining import MergedCue, merge_items
from memhooks_engine.hooks.edits.refs import Ref, named_cues
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.resolver import Placed
from memhooks_engine.hooks.reading.cue_fields import restyled
from memhooks_engine.hooks.reading.model import QUERIES
from memhooks_engine.hooks.reading.sources import HookSource


def rewriting(cue: Placed, fields: Fields) -> Set:
    """The edit that gives `cue` these fields, in the form in which it is written."""
    path = (QUERIES, cue.item.position)
    written = node_at(document_of(cue.hook), path).to_value()
    return Set(path, restyled(written, fields), keep_comments=True)


def remarks_on(cue: Placed, merged: MergedCue) -> Iterator[Remark]:
    """A note for each value in which merged cues differed. `cue` is the one that is edited."""
    text = quoted(wording.brief(text_or_empty(merged.fields["query"])))
    for difference in merged.differences:
        yield Remark((QUERIES, cue.item.position), f"{text} {difference}")


def comments_on(cues: Sequence[Placed]) -> tuple[str, ...]:
    """The comments that travel with these cues."""
    comments: list[str] = []
    for hook, item in cues:
        comments += comments_of(document_of(hook), (QUERIES, item.position))
    return tuple(comments)


def _removing(cue: Placed) -> Iterator[tuple[str, Edit]]:
    """Remove `cue`, and the earlier copies that it overrode, which would come back to life."""
    for copy in cue.hook.queries[: cue.item.position]:
        if copy.text == cue.item.text:
            yield cue.hook.folder, Remove((QUERIES, copy.position), keep_comments=True)
    for edit in removing_cue(cue.hook, (QUERIES, cue.item.position)):
        yield cue.hook.folder, edit


def _twin_in(source: HookSource, folder: str, text: str) -> Placed | None:
    """The copy of `text` that counts in the hook of `folder`."""
    hook = source.hook(folder)
    if hook and (copies := hook.by_text().get(text)):
        return Placed(hook, copies[-1])
    return None


def merging(
    kept: Placed, others: Sequence[Placed], remove: bool = True
) -> Iterator[tuple[str, Edit]]:
    """Edits that merge `others` into `kept`, which keeps its own values."""
    folder = kept.hook.folder
    merged = merge_items(kept.item, [other.item for other in others])
    yield folder, Annotate((QUERIES, kept.item.position), comments_on(others))
    yield folder, rewriting(kept, merged.fields)
    for remark in remarks_on(kept, merged):
        yield folder, remark
    if remove:
        for hook, item in others:
            yield hook.folder, handing_over(document_of(hook), (QUERIES, item.position))


def moving(
    source: HookSource, cue: Placed, destination: str, copy: bool = False
) -> Iterator[tuple[str, Edit]]:
    """Edits that put `cue` in another hook. If a cue there has its text, it is merged into that."""
    if twin := _twin_in(source, destination, cue.item.text):
        yield from merging(twin, [cue], remove=False)
    else:
        yield destination, transplant(document_of(cue.hook), (QUERIES, cue.item.position))
    if not copy:
        yield from _removing(cue)


def merging_into(
    source: HookSource, survivor: Placed, others: Sequence[Placed], destination: str
) -> Iterator[tuple[str, Edit]]:
    """Edits that merge a group into one cue in `destination`, with the survivor's text."""
    members = [survivor, *others]
    if twin := _twin_in(source, destination, survivor.item.text):
        members = [member for member in members if member != twin]
        yield from merging(twin, members, remove=False)
    else:
        merged = merge_items(survivor.item, [other.item for other in others])
        comments = tuple(dict.fromkeys(comments_on(members)))
        yield destination, Append((QUERIES,), rewriting(survivor, merged.fields).value, comments)
        for remark in remarks_on(survivor, merged):
            yield survivor.hook.folder, remark
    for member in members:
        yield from _removing(member)


def placed_cues(source: HookSource, refs: Sequence[Ref]) -> list[Placed]:
    """Find the cues that `refs` name. One in a hook with errors is refused."""
    cues = []
    for ref in refs:
        item = ref.find(source)
        hook = source.hook(ref.folder)
        assert hook
        if hook.errors:  # Merging goes by the well-formed fields, and would drop the rest.
            raise EditError(
                f"repair {folders.hook_name(ref.folder)} first: {hook.errors[0].message}"
            )
        cues.append(Placed(hook, item))
    return cues


def _rounds(refs: Sequence[Ref]) -> list[list[Ref]]:
    """Split cues into rounds with no text twice, so that a later copy merges into an earlier."""
    # Of the copies that one hook has of a text, only the last counts.
    last = {(ref.folder, ref.text): ref for ref in sorted(refs, key=lambda ref: ref.occurrence)}
    rounds: dict[int, list[Ref]] = {}
    seen: Counter[str] = Counter()
    counting = set(last.values())
    for ref in dict.fromkeys(refs):
        if ref not in counting:
            continue
        rounds.setdefault(seen[ref.text], []).append(ref)
        seen[ref.text] += 1
    return list(rounds.values())


def require_destination(source: HookSource, destination: str, origins: Sequence[str]) -> None:
    """Refuse a hook that has errors, or that would hide from Git the cues that `origins` lose."""
    name = folders.hook_name(destination)
    if folders.is_our_own(destination):
        raise EditError(f"{quoted(destination)} holds the review's records; choose another folder")
    if (there := source.hook(destination)) and there.errors:
        raise EditError(f"repair {name} first: {there.errors[0].message}")
    ignore = source.ignore_rules
    hides = origins and ignore.git_ignores(source.path(destination))
    if hides and not all(ignore.git_ignores(source.path(origin)) for origin in origins):
        why = f"Git ignores {name}, so other clones would lose the cue"
        raise EditError("; ".join([why, *source.tracked.warnings]))


def move_cues(
    source: HookSource, refs: Sequence[Ref], destination: str, copy: bool = False
) -> Change:
    """Move or copy cues to the hook of `destination`. Those in it already stay as they are."""
    name = folders.hook_name(destination)
    builder = HookBuilder(source)
    notes = []
    if not (coming := [ref for ref in refs if ref.folder != destination]):
        raise EditError(f"{quoted(refs[0].text)} is in {name} already")
    require_destination(source, destination, [] if copy else [ref.folder for ref in coming])
    for some in _rounds(coming):
        edits: list[tuple[str, Edit]] = []
        there = builder.state.hook(destination)
        present = there.by_text() if there else {}
        for cue in placed_cues(builder.state, some):
            if cue.item.text in present:
                notes.append(f"{quoted(cue.item.text)} is there already, so the two are merged")
            edits += moving(builder.state, cue, destination, copy)
        builder.step(EditGroup(by_folder(edits)))
    verb = "Copy" if copy else "Move"
    return builder.build(f"{verb} {named_cues(coming)} to {name}", notes)


def merge_into_first(source: HookSource, refs: Sequence[Ref]) -> Change:
    """Merge cues into the first of them."""
    kept, *others = placed_cues(source, refs)
    builder = HookBuilder(source).step(EditGroup(by_folder(merging(kept, others))))
    return builder.build(f"Merge {len(refs)} cues into {quoted(kept.item.text)}")


def common_hook(source: HookSource, names: Sequence[str]) -> str:
    """The nearest folder with a hook that Git shares, at or above all of `names`; or their root."""
    above = folders.lineage(folders.common(names), source.base(names[0]))
    shared = (f for f in reversed(above) if source.hook(f) and f not in source.ignored)
    return next(shared, above[0])
