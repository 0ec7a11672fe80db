import pytest

from memhooks_engine.core.audit.dismissals import dismissed
from memhooks_engine.hooks.audit.grouping import group_cues, written_texts
from memhooks_engine.hooks.audit.run import audit
from memhooks_engine.similarity.links import Linker


@pytest.fixture
def findings(repo):
    def found(code=""):
        tree = repo.tree()
        links = Linker(tree.root).links(written_texts(tree))
        groups = group_cues(tree, links, dismissed(tree.root))
        results = audit(tree, tree.hook_folders(), groups=groups)
        return [f for result in results for f in result.findings if f.code.startswith(code)]

    return found
