"""Memories in the folder of another namespace."""

from collections.abc import Iterator

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.files import folders
from memhooks_engine.memories.audit import rules
from memhooks_engine.memories.audit.context import StoreContext
from memhooks_engine.memories.operations import steps
from memhooks_engine.memories.reading import places


def misfiled(context: StoreContext) -> Iterator[Finding]:
    store = context.store
    for memory in context.live:
        namespace = memory.namespace
        parts = folders.parent(folders.below(store.top, store.name_of(memory))).split("/")
        folder = "/".join(parts[len(store.project_of(memory)) :])
        # A flat store is no fault, nor a folder that lacks the `_` or a level.
        if not (places.is_namespace(namespace) and places.begins_namespace(folder)):
            continue
        ours, theirs = (each.removeprefix("_").split("/") for each in (folder, namespace))
        shared = min(len(ours), len(theirs))
        is_legacy = not (places.type_of(folder) and places.type_of(namespace))
        is_legacy_twin = is_legacy and not set(ours).isdisjoint(theirs)
        if ours[:shared] == theirs[:shared] or is_legacy_twin:
            continue
        fixes = [context.fix(f"Move it to {namespace}/", steps.move, memory, namespace)]
        if places.is_namespace(folder):
            title = f"Make its namespace {folder}"
            fixes.append(context.fix(title, steps.set_namespace, memory, folder))
        message = f"its namespace is {namespace}, but it lies in {folder}/"
        yield context.finding(rules.MISFILED, memory, "namespace", namespace, message, *fixes)
