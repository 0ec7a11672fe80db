"""Findings that are kept between audits and between runs, while their evidence holds."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from memhooks_engine.core.audit.dismissals import dismissed
from memhooks_engine.core.cache.memo import Table, is_worth_saving
from memhooks_engine.core.parallel import parallel_map
from memhooks_engine.hooks.audit.groups import Groups
from memhooks_engine.hooks.audit.keeping.evidence import Evidence, Survey, Witness, digest
from memhooks_engine.hooks.audit.repository_facts import RepositoryFacts
from memhooks_engine.hooks.audit.rule import Rule
from memhooks_engine.hooks.audit.run import HookAudit, audit_hook
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.reading.sources import WorkingTree


class _Entry(NamedTuple):
    result: HookAudit
    evidence: Evidence
    key: bytes


class KeptAudits:
    """For one repository, and one thread."""

    def __init__(self) -> None:
        self._section = ""
        self._entries: dict[str, _Entry] = {}
        self._unsaved = 0

    def audit(
        self,
        tree: WorkingTree,
        names: Sequence[str],
        rules: list[Rule],
        budget: Budget,
        groups: Groups | None = None,
    ) -> Iterator[HookAudit]:
        """As `run.audit`, in any order. Only hooks whose evidence has changed meet the rules."""
        survey, witness, unwanted = Survey(tree), Witness(tree), dismissed(tree.root)
        facts = RepositoryFacts(witness, budget, groups)
        self._load(tree.root, rules, budget)
        key_of = _keys(survey, facts, sorted(map(ascii, unwanted)))
        stale = []
        for folder in names:
            entry = self._entries.get(folder)
            if entry and entry.key == key_of(folder, entry.evidence):
                yield entry.result
            else:
                stale.append(folder)

        def witnessed(folder: str) -> tuple[HookAudit, Evidence | None]:
            witness.forget()
            return audit_hook(facts, folder, rules, unwanted), witness.evidence(folder)

        for result, evidence in parallel_map(witnessed, stale):
            if evidence and (key := key_of(result.folder, evidence)):
                self._entries[result.folder] = _Entry(result, evidence, key)
                self._unsaved += 1
            yield result
        if is_worth_saving(self._unsaved, len(self._entries)):
            self._entries = {f: entry for f, entry in self._entries.items() if tree.is_listed(f)}
            self._table.save(self._entries)
            self._unsaved = 0

    def _load(self, root: str, rules: list[Rule], budget: Budget) -> None:
        section = f"audit {budget.agent.name} {budget.cap} {' '.join(r.code for r in rules)}"
        if section != self._section:
            self._section, self._unsaved = section, 0
            self._table = Table[_Entry](root, section)
            self._entries = self._table.entries()


def _keys(
    survey: Survey, facts: RepositoryFacts, dismissals: list[str]
) -> Callable[[str, Evidence], bytes | None]:
    """What rules take from `facts` counts too: it was worked out once, for all of them."""
    roles, children = sorted(facts.misspelled_roles.items()), facts.children
    shared = digest([survey.setting, roles, sorted(facts.left_out), dismissals])

    def key_of(folder: str, evidence: Evidence) -> bytes | None:
        own = survey.key(folder, evidence)
        if own is None:
            return None
        groups = [
            (code, [(survey.chain_key(h.folder), h.folder, i.position) for h, i in (at, *members)])
            for code, members, at in facts.groups.get(folder, ())
        ]
        below = children.get(folder)
        return digest([shared + own, below, groups]) if below or groups else shared + own

    return key_of
