"""The vocabulary of the open repository."""

from functools import lru_cache

from memhooks_engine.live.overview import Overview
from memhooks_engine.live.vocabulary import Vocabulary, hook_vocabulary, repository_files
from memhooks_engine.names import Names
from memhooks_tui.session import Session


def vocabulary_of(session: Session) -> Vocabulary:
    """Not for the interface's thread."""
    session.snapshot()  # It waits for the scan.
    return _vocabulary(session.tree.root, session.overview)


@lru_cache(maxsize=1)
def _vocabulary(root: str, overview: Overview) -> Vocabulary:
    return hook_vocabulary(root, overview.hooks.values(), files_of(root, overview))


@lru_cache(maxsize=1)
def files_of(root: str, overview: Overview) -> Names:
    return repository_files(root)
