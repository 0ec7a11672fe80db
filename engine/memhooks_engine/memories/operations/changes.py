"""Creating, retitling, moving, linking, merging, archiving and deleting, each as one change."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from memhooks_engine.core.display import counted, quoted
from memhooks_engine.core.files.changes import Change
from memhooks_engine.memories.operations import merging, steps
from memhooks_engine.memories.operations.builder import StoreBuilder
from memhooks_engine.memories.reading.store import Store


def create(
    store: Store,
    title: str,
    namespace: str,
    body: str = "",
    project: Sequence[str] = (),
    tags: Sequence[str] = (),
) -> Change:
    """Prepare a new memory."""
    builder = StoreBuilder(store)
    steps.create(builder, title, namespace, body, project, tags)
    return builder.build(f"Create {quoted(title)}")


def retitle(store: Store, name: str, title: str) -> Change:
    """Prepare the change of a memory's title."""
    builder = StoreBuilder(store)
    steps.retitle(builder, name, title)
    return builder.build(f"Retitle {name}")


def move(
    store: Store, names: Collection[str], namespace: str, project: Sequence[str] | None = None
) -> Change:
    """Move memories. Without a `namespace` or a `project`, each keeps its own."""

    def step(builder: StoreBuilder, name: str) -> None:
        builder.text(name)  # It raises if the memory is gone.
        steps.move(builder, name, namespace or store.memories[name].namespace, project)

    return _for_each(store, names, "Move", step)


def link(store: Store, names: Collection[str], kind: str, other: str) -> Change:
    """Prepare a relationship of type `kind` from each of `names` to `other`."""
    return _for_each(
        store, names, "Link", partial(steps.link, kind=kind, other=other), f" to {other}"
    )


def merge(store: Store, names: Collection[str], into: str) -> Change:
    """Prepare the merge of each of `names` into the memory `into`."""
    return _for_each(store, names, "Merge", partial(merging.merge, into=into), f" into {into}")


def archive(store: Store, names: Collection[str]) -> Change:
    """Prepare the move of memories into the archive."""
    return _for_each(store, names, "Archive", steps.archive)


def restore(store: Store, names: Collection[str]) -> Change:
    """Prepare the move of memories out of the archive."""
    return _for_each(store, names, "Restore", steps.restore)


def delete(store: Store, names: Collection[str]) -> Change:
    """Delete memories and the relationships to them. Links in prose become plain text."""
    return _for_each(store, names, "Delete", StoreBuilder.delete).deleting_on_request()


def _for_each(
    store: Store,
    names: Collection[str],
    verb: str,
    step: Callable[[StoreBuilder, str], None],
    title_end: str = "",
) -> Change:
    builder = StoreBuilder(store)
    for name in names:
        step(builder, name)
    what = min(names) if len(names) == 1 else counted(len(names), "memory", "memories")
    return builder.build(f"{verb} {what}{title_end}")
