"""What rules need to know about the repository as a whole. Each part is worked out on first use."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from memhooks_engine.core import git
from memhooks_engine.core.audit.past.lookup import Past
from memhooks_engine.core.audit.past.mentions import code_words
from memhooks_engine.core.files import folders
from memhooks_engine.core.scanning.ignore import IgnoreLookup
from memhooks_engine.core.scanning.tracking import left_out_hooks
from memhooks_engine.hooks.audit.groups import Groups
from memhooks_engine.hooks.audit.kept_cues import KeptCues, read_kept
from memhooks_engine.hooks.audit.safety import SafetyCheck
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.plans.resolver import Resolver
from memhooks_engine.hooks.reading.generated import is_generated
from memhooks_engine.hooks.reading.model import Hook, Item, role_counts
from memhooks_engine.hooks.reading.sources import HookSource
from memhooks_engine.similarity.rewording import MOST_RIVALS, is_reworded, rewording_key
from memhooks_engine.similarity.typos import is_typo
from memhooks_engine.similarity.words import Wording

_MOST_COMMON_ROLES = 50


class WordingIndex:
    """A hook's cues, filed so that only likely rewordings are ever compared."""

    def __init__(self, cues: Iterable[Item]) -> None:
        self._filed: dict[str, list[tuple[Item, Wording]]] = {}
        self._entries: dict[int, tuple[str, Wording]] = {}
        for cue in cues:
            if not is_generated(cue) and (key := rewording_key(wording := Wording.of(cue.text))):
                self._entries[cue.position] = key, wording
                self._filed.setdefault(key, []).append((cue, wording))

    def alike_in(self, cue: Item, other: "WordingIndex") -> Iterator[Item]:
        """The cues of `other` that say what `cue`, one of ours, says in other words."""
        if cue.position in self._entries:
            key, wording = self._entries[cue.position]
            for rival, rival_wording in other._filed.get(key, [])[:MOST_RIVALS]:
                if rival.text != cue.text and is_reworded(wording, rival_wording):
                    yield rival


def _looks_misspelled(rare: str, common: str) -> bool:
    one, other = (re.sub(r"[\W_]", "", role.casefold()) or role for role in (rare, common))
    if one == other:
        return rare != common
    return is_typo(one, other)


class RepositoryFacts:
    """Shared by the audits of all hooks of one state of the repository."""

    def __init__(
        self, source: HookSource, budget: Budget | None = None, groups: Groups | None = None
    ) -> None:
        self.source = source
        self.groups = groups or {}
        self.resolver = Resolver(source)
        self.clone_resolver = Resolver(source.as_cloned()) if source.ignored else self.resolver
        self.ignore = IgnoreLookup(source.root, source.tracked)
        self.budget = budget or Budget.default()
        self.renames = git.Renames()
        self.safety = SafetyCheck(source)
        self._pasts: dict[str, Past] = {}
        self._wordings: dict[int, tuple[Hook, WordingIndex]] = {}

    def reuse(self, earlier: "RepositoryFacts") -> None:
        """Take over the slow answers of an audit since which nothing but hooks has changed."""
        self.renames = earlier.renames
        self._pasts = earlier._pasts
        self.safety.reuse(earlier.safety)

    def past(self, root: str) -> Past:
        """What is gone from the repository at the path `root`. A nested one has its own."""
        if root not in self._pasts:
            self._pasts[root] = Past(root, self.source.tracked, self.ignore, self._names_in_code)
        return self._pasts[root]

    def _names_in_code(self) -> Iterator[str]:
        for folder in self.source.hook_folders():
            yield from code_words(self.source.text(folder) or "")

    @cached_property
    def kept(self) -> KeptCues:
        return read_kept(self.source.root)

    @cached_property
    def children(self) -> dict[str, list[str]]:
        """For each folder with a hook, the nearest such folders below it."""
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
            if counts[rare] * 2 <= uses and _looks_misspelled(rare, common)
        }

    def wordings(self, chain: tuple[Hook, ...]) -> list[WordingIndex]:
        """One index for each hook. Only those of the latest chain are kept."""
        for depth, hook in enumerate(chain):
            if depth not in self._wordings or self._wordings[depth][0] is not hook:
                self._wordings[depth] = hook, WordingIndex(hook.queries)
        return [self._wordings[depth][1] for depth in range(len(chain))]
