"""Which memories are about the repository at hand."""

import os
import re
from collections.abc import Callable

from memhooks_engine.memories.locations import default_store
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.memories.store import Store
from memhooks_engine.storage import folders, git
from memhooks_engine.storage.files import decode


def project_name(repository: str) -> tuple[str, str]:
    """Its organisation and project, which mnemonic takes from the `origin` URL."""
    try:
        url = decode(git.run(repository, "config", "remote.origin.url", highest_status=1))
    except git.GitError:
        url = ""
    parts = re.split(r"[/:]+", url.strip().rstrip("/").removesuffix(".git"))
    return (parts[-2], parts[-1]) if len(parts) > 1 else ("default", os.path.basename(repository))


def own_projects(store: Store) -> set[tuple[str, ...]]:
    """Those whose code is in the store's repository. A store inside it needs no project folders."""
    if not store.repository or store.repository == os.path.realpath(default_store()):
        return set()
    organisation, project = (part.casefold() for part in project_name(store.repository))
    names = {(organisation, project), ("default", project), (project,)}
    top = folders.absolute(store.root, store.top)
    present = {store.project_of(memory) for memory in store.memories.values()}
    if top != store.repository and folders.relative(store.repository, top):
        return {each for each in present if len(each) < 2 or each[1].casefold() == project}
    return {each for each in present if tuple(map(str.casefold, each)) in names}


def concerns(store: Store) -> Callable[[Memory], bool]:
    """True of this project's memories, and of those that its organisation or everyone shares."""
    if not store.repository:
        return lambda memory: True
    own, shared = own_projects(store), {"default", project_name(store.repository)[0].casefold()}

    def is_ours(memory: Memory) -> bool:
        project = store.project_of(memory)
        return project in own or not project or (len(project) == 1 and project[0].lower() in shared)

    return is_ours
