"""Which memories are about the repository at hand."""

import os
import re
from collections.abc import Set
from typing import NamedTuple

from memhooks_engine.core import git
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import decode
from memhooks_engine.memories.reading.locations import default_store


def project_name(repository: str) -> tuple[str, str]:
    """Its organisation and project, which mnemonic takes from the `origin` URL."""
    try:
        url = decode(git.run(repository, "config", "remote.origin.url", highest_status=1))
    except git.GitError:
        url = ""
    parts = re.split(r"[/:]+", url.strip().rstrip("/").removesuffix(".git"))
    return (parts[-2], parts[-1]) if len(parts) > 1 else ("default", os.path.basename(repository))


class Projects(NamedTuple):
    own: set[tuple[str, ...]]  # those whose code is in the repository
    organisation: str

    def concern(self, project: tuple[str, ...]) -> bool:
        """True of our own, and of what our organisation or everyone shares."""
        is_shared = len(project) == 1 and project[0].casefold() in ("default", self.organisation)
        return project in self.own or not project or is_shared


def projects_of(repository: str, top: str, present: Set[tuple[str, ...]]) -> Projects:
    """Among those `present` in the store at `top`. One inside the repository needs no folders."""
    organisation, project = (part.casefold() for part in project_name(repository))
    names = {(organisation, project), ("default", project), (project,)}
    if repository == os.path.realpath(default_store()):
        own = set()
    elif top != repository and folders.relative(repository, top):
        own = {each for each in present if len(each) < 2 or each[1].casefold() == project}
    else:
        own = {each for each in present if tuple(map(str.casefold, each)) in names}
    return Projects(own, organisation)
