"""The vocabulary of the open repository."""

from memhooks_engine.core.names import Names
from memhooks_engine.hooks.search.vocabulary import Vocabulary, hook_vocabulary, repository_files
from memhooks_engine.live.overview import Overview
from memhooks_tui.hooks.flows.per_overview import per_overview
from memhooks_tui.hooks.session import Session


@per_overview
def vocabulary_of(session: Session, overview: Overview) -> Vocabulary:
    return hook_vocabulary(session.tree.root, overview.hooks.values(), files_of(session))


@per_overview
def files_of(session: Session, overview: Overview) -> Names:
    return repository_files(session.tree.root)
