"""Audit a repository again after hooks were edited, visiting only the hooks that this can affect.

Nothing is kept on disk. Any other change, such as to files, settings or Git, audits every hook.
"""

from collections.abc import Iterator, Set

from memhooks_engine.core import git
from memhooks_engine.core.audit.dismissals import dismissed
from memhooks_engine.core.files import folders, roots
from memhooks_engine.core.files.stamps import stamp
from memhooks_engine.core.scanning.tracking import fetched_state
from memhooks_engine.hooks.audit.groups import Groups
from memhooks_engine.hooks.audit.hook_context import HookRule
from memhooks_engine.hooks.audit.registry import RULES
from memhooks_engine.hooks.audit.repository_facts import RepositoryFacts
from memhooks_engine.hooks.audit.run import HookAudit, audit_hook
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.reading.revisions import head_commit
from memhooks_engine.hooks.reading.sources import HookSource


class IncrementalAudit:
    """Follows one repository, for one thread."""

    def __init__(self) -> None:
        self._facts: RepositoryFacts | None = None  # of the last audit that ran to its end
        self._conditions: list[object] = []
        self._results: dict[str, HookAudit] = {}

    def audit(
        self,
        source: HookSource,
        rules: list[HookRule],
        budget: Budget,
        groups: Groups,
        files_changed: bool,
    ) -> Iterator[HookAudit]:
        """The result for every hook of `source`, which must not change afterwards.

        `files_changed` says whether any file but a hook may have changed since the last call.
        """
        facts = RepositoryFacts(source, budget, groups)
        dismissals = dismissed(source.root)
        conditions: list[object] = [rules, budget, dismissals, set(source.ignored)]
        conditions += facts.kept, facts.misspelled_roles, _git_state(source)
        earlier = self._facts
        self._facts = None
        unaffected = {}
        if earlier and not files_changed and conditions == self._conditions:
            facts.reuse(earlier)
            unaffected = self._unaffected(earlier, facts)

        results = {}
        for folder in source.hook_folders():
            results[folder] = unaffected.get(folder) or audit_hook(facts, folder, rules, dismissals)
            yield results[folder]
        self._facts = facts
        self._conditions = conditions
        self._results = results

    def _unaffected(self, old: RepositoryFacts, new: RepositoryFacts) -> dict[str, HookAudit]:
        """The earlier results that still hold. Rules look at the hooks above and below a hook."""
        changed = _changed_hooks(old.source, new.source)
        above_changed = {above for folder in changed for above in folders.lineage(folder)}
        return {
            folder: result
            for folder, result in self._results.items()
            if folder not in above_changed
            and changed.isdisjoint(folders.lineage(folder))
            and old.groups.get(folder) == new.groups.get(folder)
            # A fix that follows a rename may lead to any other hook.
            and not any("history" in RULES[finding.code].reads for finding in result.findings)
        }


def _changed_hooks(old: HookSource, new: HookSource) -> Set[str]:
    before = {hook.folder: hook for hook in old.hooks()}
    after = {hook.folder: hook for hook in new.hooks()}
    return {folder for folder in before | after if before.get(folder) is not after.get(folder)}


def _git_state(source: HookSource) -> object:
    """A value that differs after a commit, a fetch or a change to the index, or when unsure."""
    states = []
    for base in sorted({source.base(folder) for folder in source.hook_folders()}):
        root = folders.absolute(source.root, base)
        if repository := roots.git_root(root):
            try:
                state = head_commit(root), stamp(git.index_file(repository)), fetched_state(root)
            except git.GitError:
                return object()
            states.append(object() if None in state else state)
    return states
