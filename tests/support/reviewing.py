"""The findings and the review queue of a test's repository."""

from memhooks_engine.core.audit.dismissals import dismissed
from memhooks_engine.hooks.audit.grouping import group_cues, written_texts
from memhooks_engine.hooks.audit.run import audit
from memhooks_engine.hooks.pruning.queue import build_queue, compare_cues
from memhooks_engine.similarity.links import Linker


def findings_of(repo):
    tree = repo.tree()
    links = Linker(tree.root).links(written_texts(tree))
    groups = group_cues(tree, links, dismissed(tree.root))
    results = audit(tree, tree.hook_folders(), groups=groups)
    return [finding for result in results for finding in result.findings]


def queue_of(repo, proposed=(), **options):
    tree = repo.tree()
    return build_queue(tree, findings_of(repo), proposed, compare_cues(tree), **options)


def texts_of(queue):
    return [entry.cue.text for entry in queue.entries]
