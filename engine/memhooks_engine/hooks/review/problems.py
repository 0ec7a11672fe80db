"""The diagnostics and findings that a branch introduces, at a cost that goes by its size."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.audit.problem_changes import ProblemChange, diagnostic_changes
from memhooks_engine.hooks.audit.run import audit, enabled_rules
from memhooks_engine.hooks.plans.comparison import Comparison, reached
from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.review.successions import cues_of

MAX_AUDITED = 200
# The summary tells of the budget itself, and the other rules search the whole repository.
_ON_HOOKS = {"MX104", "MX105", "MX106", "MX201", "MX202", "MX203", "MX204", "MX206"}
_LEFT_BEHIND = "MX103"
_ON_FILES = {"MX101", "MX102", _LEFT_BEHIND, "MX205", "MX207"}
_ON_ROLES = {"MX208"}
_MAX_SOUGHT = 50
_PATH_WORD = re.compile(r"[\w.-]+")


class Problems(NamedTuple):
    found: list[ProblemChange]
    unaudited: int = 0  # hooks past the limit


def introduced(diff: Comparison, deleted: set[str] | None) -> Problems:
    """`deleted` has the files that are gone; it is None if the later state is not checked out."""
    changed = [name for name in diff.changed if folders.contains(diff.top, name)]
    found = [
        p for p in diagnostic_changes(diff.before, diff.after, changed, diff.renamed) if p.comes
    ]
    suspects = _suspects(diff, sorted(changed, key=folders.tree_order))
    names = list(dict.fromkeys([*suspects, *_naming(diff, deleted or set())]))
    unaudited = max(len(names) - MAX_AUDITED, 0)
    names = sorted(names[:MAX_AUDITED], key=folders.tree_order)
    codes = _ON_HOOKS | (set() if deleted is None else _ON_FILES)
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
    new = [
        f
        for f in now
        if (f.code, diff.renamed.get(f.owner, f.owner), f.subject) not in was
        or (deleted and not deleted.isdisjoint(_missed_files(f)))
    ]
    found.sort(key=lambda p: (p.diagnostic.severity != "error", folders.tree_order(p.folder)))
    # One screen may hold only the first few, and what `audit --fix` mends needs no reviewer.
    new.sort(key=lambda f: (f.safe, folders.tree_order(f.owner)))
    shown = (f for f in new if folders.contains(diff.top, f.owner))
    return Problems(found + [ProblemChange(f.owner, f.diagnostic, True) for f in shown], unaudited)


def _missed_files(finding: Finding) -> Iterator[str]:
    """What its fixes take to be absent, as a path from the root or from the hook."""
    for check in (check for fix in finding.fixes for check in fix.checks if not check.exists):
        for path in (check.file, folders.child(finding.owner, check.name)):
            yield from map(posixpath.normpath, (path, re.split("[#:]", path)[0]))


def _naming(diff: Comparison, files: set[str]) -> Iterator[str]:
    """The hooks that spell the path of one of the files, from the root or from their folder."""
    by_last_word: dict[str, list[str]] = {}
    for file in files:
        for word in _PATH_WORD.findall(file)[-1:]:
            by_last_word.setdefault(word, []).append(file)
    for name in sorted(diff.after.hook_folders(), key=folders.tree_order) if files else ():
        text = (diff.after.text(name) or "") if folders.contains(diff.top, name) else ""
        words = by_last_word.keys() & _PATH_WORD.findall(text)
        paths = (file for word in words for file in by_last_word[word])
        if any((folders.below(name, p) if folders.contains(name, p) else p) in text for p in paths):
            yield name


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
