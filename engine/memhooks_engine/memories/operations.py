"""Creating, retitling, moving, linking, merging, archiving and deleting, each as one change."""

from collections.abc import Callable, Collection, Sequence

from memhooks_engine.display import counted, quoted
from memhooks_engine.memories.store import Store
from memhooks_engine.memories.upkeep import merging, steps
from memhooks_engine.memories.upkeep.builder import StoreBuilder
from memhooks_engine.storage.changes import Change


def create(
    store: Store,
    title: str,
    namespace: str,
    body: str = "",
    project: Sequence[str] = (),
    tags: Sequence[str] = (),
) -> Change:
    steps.create(builder := StoreBuilder(store), title, namespace, body, project, tags)
    return builder.build(f"Create {quoted(title)}")


def retitle(store: Store, name: str, title: str) -> Change:
    steps.retitle(builder := StoreBuilder(store), name, title)
    return builder.build(f"Retitle {name}")


def move(store: Store, name: str, namespace: str, project: Sequence[str] | None = None) -> Change:
    steps.move(builder := StoreBuilder(store), name, namespace, project)
    return builder.build(f"Move {name}")


def link(store: Store, name: str, kind: str, other: str) -> Change:
    steps.link(builder := StoreBuilder(store), name, kind, other)
    return builder.build(f"Link {name} to {other}")


def merge(store: Store, name: str, into: str) -> Change:
    merging.merge(builder := StoreBuilder(store), name, into)
    return builder.build(f"Merge {name} into {into}")


def archive(store: Store, names: Collection[str]) -> Change:
    return _for_each(store, names, "Archive", steps.archive)


def restore(store: Store, names: Collection[str]) -> Change:
    return _for_each(store, names, "Restore", steps.restore)


def delete(store: Store, names: Collection[str]) -> Change:
    """Relationships to them go too, and links in prose become plain text."""
    return _for_each(store, names, "Delete", StoreBuilder.delete)


def _for_each(
    store: Store, names: Collection[str], verb: str, step: Callable[[StoreBuilder, str], None]
) -> Change:
    builder = StoreBuilder(store)
    for name in names:
        step(builder, name)
    what = min(names) if len(names) == 1 else counted(len(names), "memory", "memories")
    return builder.build(f"{verb} {what}")
