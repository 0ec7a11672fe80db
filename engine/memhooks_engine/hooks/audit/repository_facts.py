"""What rules need to know about the repository as a whole. Each part is worked out on first use."""

from functools import cache, cached_property, partial

from memhooks_engine.core import git
from memhooks_engine.core.audit.past.lookup import Past
from memhooks_engine.core.files import folders
from memhooks_engine.core.scanning.ignore import IgnoreLookup
from memhooks_engine.core.scanning.tracking import left_out_hooks
from memhooks_engine.hooks.audit.groups import Groups
from memhooks_engine.hooks.audit.similarity import WordingIndex, looks_misspelled
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.plans.resolver import Resolver
from memhooks_engine.hooks.reading.model import Hook, role_counts
from memhooks_engine.hooks.reading.sources import HookSource

_MOST_COMMON_ROLES = 50


class RepositoryFacts:
    def __init__(
        self, source: HookSource, budget: Budget | None = None, groups: Groups | None = None
    ) -> None:
        self.source = source
        self.groups = groups or {}
        self.resolver = Resolver(source)
        self.clone_resolver = Resolver(source.as_cloned()) if source.ignored else self.resolver
        self.ignore = IgnoreLookup(source.root, source.tracked)
        self.budget = budget or Budget.for_root(source.root)
        self.renames = git.Renames()
        self.past = cache(partial(Past, source, self.ignore))  # by the root of a repository
        self._wordings: dict[int, tuple[Hook, WordingIndex]] = {}

    @cached_property
    def children(self) -> dict[str, list[str]]:
        names = self.source.hook_folders()
        if self.left_out:
            names = sorted({*names, *self.left_out}, key=folders.tree_order)
        return folders.nesting(names)

    @cached_property
    def left_out(self) -> set[str]:
        """The folders whose hook is outside the sparse checkout."""
        if not self.source.tracked.is_sparse(self.source.path(folders.ROOT)):
            return set()
        try:
            return set(left_out_hooks(self.source.root))
        except git.GitError:  # Any may be, so no chain is known to be whole.
            return {folders.ROOT}

    @cached_property
    def misspelled_roles(self) -> dict[str, str]:
        """Each rare role that is spelled almost like a common one, with that one."""
        counts = role_counts(self.source.hooks())
        return {
            rare: common
            for common, uses in reversed(counts.most_common(_MOST_COMMON_ROLES))
            for rare in counts
            if counts[rare] * 2 <= uses and looks_misspelled(rare, common)
        }

    def wordings(self, chain: tuple[Hook, ...]) -> list[WordingIndex]:
        """One index for each hook. Only those of the latest chain are kept."""
        for depth, hook in enumerate(chain):
            if depth not in self._wordings or self._wordings[depth][0] is not hook:
                self._wordings[depth] = hook, WordingIndex(hook.queries)
        return [self._wordings[depth][1] for depth in range(len(chain))]
