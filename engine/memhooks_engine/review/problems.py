"""The diagnostics and findings that a branch introduces, at a cost that goes by its size."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memhooks_engine.audit.problem_changes import ProblemChange, diagnostic_changes
from memhooks_engine.audit.run import audit, enabled_rules
from memhooks_engine.hooks import generated
from memhooks_engine.plans.comparison import Comparison, reached
from memhooks_engine.review.successions import cues_of
from memhooks_engine.storage import folders

MAX_AUDITED = 200
# The summary tells of the budget itself, and the other rules search the whole repository.
_ON_HOOKS = {"MX104", "MX105", "MX106", "MX201", "MX202", "MX203", "MX204", "MX206"}
_LEFT_BEHIND = "MX103"
_ON_FILES = {"MX101", "MX102", _LEFT_BEHIND, "MX205", "MX207"}
_ON_ROLES = {"MX208"}
_MAX_SOUGHT = 50


class Problems(NamedTuple):
    found: list[ProblemChange]
    unaudited: int = 0  # hooks past the limit


def introduced(diff: Comparison, on_disk: bool) -> Problems:
    """`on_disk` says whether the files that are checked out are those of the later state."""
    changed = [name for name in diff.changed if folders.contains(diff.top, name)]
    found = [
        p for p in diagnostic_changes(diff.before, diff.after, changed, diff.renamed) if p.comes
    ]
    names = list(dict.fromkeys(_suspects(diff, sorted(changed, key=folders.tree_order))))
    unaudited = max(len(names) - MAX_AUDITED, 0)
    names = sorted(names[:MAX_AUDITED], key=folders.tree_order)
    codes = _ON_HOOKS | (_ON_FILES if on_disk else set())
    codes |= _ON_ROLES if _has_new_role(diff, names) else set()
    rules = [rule for rule in enabled_rules(diff.after.root) if rule.code in codes]
    now = [f for each in audit(diff.after, names, rules, False, diff.budget) for f in each.findings]
    old_names = list(dict.fromkeys(diff.renamed.get(f.found_in, f.found_in) for f in now))
    rules = [rule for rule in rules if any(finding.code == rule.code for finding in now)]
    earlier = list(audit(diff.before, old_names, rules, False, diff.budget))
    was = {finding.key for each in earlier for finding in each.findings}
    # The earlier hooks are held against today's files, in which their folder is renamed already.
    old_folders = set(diff.renamed.values())
    was = {key for key in was if not (key[0] == _LEFT_BEHIND and key[1] in old_folders)}
    found += [
        ProblemChange(f.folder, f.diagnostic, True)
        for f in now
        if (f.code, diff.renamed.get(f.folder, f.folder), f.subject) not in was
        and folders.contains(diff.top, f.folder)
    ]
    ranks = {"error": 0, "warning": 1, "note": 2}
    found.sort(key=lambda p: (ranks[p.diagnostic.severity], folders.tree_order(p.folder)))
    return Problems(found, unaudited)


def _suspects(diff: Comparison, changed: list[str]) -> Iterator[str]:
    """The changed hooks, their parents, and those below that repeat what is new."""
    yield from (name for name in changed if diff.after.hook(name))
    new_texts: dict[str, list[str]] = {}
    for name in changed:
        old, new = map(cues_of, diff.hooks_of(name))
        if texts := [t for t in new if t not in old and not generated.has_stock_text(new[t])]:
            new_texts[name] = texts[:_MAX_SOUGHT]
            yield from (hook.folder for hook in diff.after.chain(name)[-2:-1])
    for name in reached(diff.before.hook_folders(), new_texts.keys()) if new_texts else ():
        text = diff.before.text(name) or ""
        if any(new in text for above in folders.lineage(name) for new in new_texts.get(above, ())):
            yield name


def _has_new_role(diff: Comparison, names: list[str]) -> bool:
    """Only then is it worth reading every hook to see whether a role is misspelled."""
    roles = set[str]()
    for old, new in (map(cues_of, diff.hooks_of(name)) for name in names):
        roles |= {r for cue in new.values() for r in cue.roles} - {
            r for cue in old.values() for r in cue.roles
        }
    texts = [diff.before.text(name) or "" for name in diff.before.hook_folders()] if roles else []
    patterns = (re.compile(rf"{re.escape(role)}(?![\w-])") for role in roles)
    return any(not any(map(pattern.search, texts)) for pattern in patterns)
