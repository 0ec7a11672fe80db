"""The part of `memhooks audit` that compares cues across the repository."""

from memhooks_engine.cli.model_progress import Meter, download_model
from memhooks_engine.cli.runtime import complain
from memhooks_engine.core.audit.dismissals import dismissed
from memhooks_engine.hooks.audit.grouping import group_cues, written_texts
from memhooks_engine.hooks.audit.groups import SAME, Groups
from memhooks_engine.hooks.audit.rule import Rule
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_engine.similarity.links import Linker


def compare(tree: WorkingTree, rules: list[Rule]) -> Groups:
    """It downloads the model if need be, and says in one line what it could not check."""
    texts, meter, failure = written_texts(tree), Meter(), ""
    by_meaning = len(texts) > 1 and any(rule.code == SAME for rule in rules)
    try:
        if by_meaning:
            failure = download_model(meter)
        links = Linker(tree.root, by_meaning).links(texts, meter.show)
    finally:
        meter.clear()
    if links.unchecked:
        complain(
            f"warning: cues were not compared by meaning ({SAME}): {failure or links.unchecked}"
        )
    return group_cues(tree, links, dismissed(tree.root), tree.location.folder)
