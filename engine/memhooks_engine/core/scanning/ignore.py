"""Decide which paths are ignored, by `.gitignore`, Git's exclude files and `.ignore`.

As in Git, the rules are applied from the top down, one name at a time, and a tracked file is never
ignored by Git's patterns.
"""

import contextlib
import hashlib
import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from memhooks_engine.core import git
from memhooks_engine.core.files import folders, roots
from memhooks_engine.core.files.reading import Unreadable, read_text
from memhooks_engine.core.scanning.ignore_patterns import PatternFile
from memhooks_engine.core.scanning.tracking import Tracked

IGNORE_FILES = (".gitignore", ".ignore")
RULE_NAMES = (".git", *IGNORE_FILES)


def _first_verdict(
    files: tuple[PatternFile, ...], path: str, name: str, is_folder: bool
) -> bool | None:
    """What the strongest file with a matching pattern says; None if no pattern matches."""
    for file in files:
        verdict = file.verdict(path, name, is_folder)
        if verdict is not None:
            return verdict
    return None


class RuleTexts(NamedTuple):
    """What one folder adds to the rules."""

    names: Sequence[str]  # those of RULE_NAMES that it holds
    settings: tuple[str, ...]  # a repository's `info/exclude`, and the user's own file
    any_case: bool
    shared_folder: str  # tells whether a `.git` makes it a worktree of an outer repository
    gitignore: str
    ignore: str

    def digest(self) -> bytes:
        return hashlib.sha256(repr(self).encode()).digest()


def rule_texts(folder: str, names: Sequence[str]) -> RuleTexts:
    """Read the rules of a folder that holds `names`, which are among RULE_NAMES."""
    settings: tuple[str, ...] = ()
    any_case = False
    shared = ""
    if ".git" in names:
        global_file, any_case = git.ignore_settings(folder)
        settings = _settings_text(git.exclude_file(folder)), _settings_text(global_file)
        shared = git.shared_folder(folder)
    gitignore = _file_text(os.path.join(folder, ".gitignore")) if ".gitignore" in names else ""
    ignore = _file_text(os.path.join(folder, ".ignore")) if ".ignore" in names else ""
    return RuleTexts(tuple(names), settings, any_case, shared, gitignore, ignore)


def rule_texts_in(folder: str) -> RuleTexts:
    """Read the rules of a folder that has not been listed."""
    return rule_texts(folder, [n for n in RULE_NAMES if os.path.lexists(os.path.join(folder, n))])


def rules_above(root: str, path: str) -> list[RuleTexts]:
    """Read the rules of each folder above `path`, from the top of the repository of `root`."""
    top = roots.git_root(root) or root
    above = folders.lineage(folders.relative(top, path) or folders.ROOT)[:-1]
    return [rule_texts_in(folders.absolute(top, name)) for name in above]


class IgnoreRules(NamedTuple):
    """The rules in force inside one folder. Each tuple has the strongest file first."""

    tool_files: tuple[PatternFile, ...] = ()  # `.ignore`, which the reference command honours
    git_files: tuple[PatternFile, ...] | None = None  # None outside a repository
    any_case: bool = False
    # A pattern for the folder, or one above, covers all in it that is not tracked:
    covered_for_git: bool = False
    covered_for_scans: bool = False  # unless `.ignore` took that back

    def judge(self, path: str, name: str, is_folder: bool, tracked: Tracked) -> "IgnoreStatus":
        """Decide about one entry of the folder. Git is asked only if a pattern covers it."""
        tool = _first_verdict(self.tool_files, path, name, is_folder)
        matched = bool(_first_verdict(self.git_files or (), path, name, is_folder))
        if not (matched or tool or self.covered_for_git or self.covered_for_scans):
            return IgnoreStatus(False, False, self)
        covered_for_git = matched or self.covered_for_git
        covered_for_scans = (matched or self.covered_for_scans) and tool is None
        by_git = covered_for_git and not tracked.tracks(path)
        inside = self._replace(covered_for_git=covered_for_git, covered_for_scans=covered_for_scans)
        return IgnoreStatus(bool(tool) or (by_git and covered_for_scans), by_git, inside)

    def entering(self, folder: str, added: RuleTexts) -> "IgnoreRules":
        """The rules inside `folder`, a child of this one."""
        rules = self
        if ".git" in added.names:
            rules = IgnoreRules(rules.tool_files, (), added.any_case)

        def read(*texts: str) -> tuple[PatternFile, ...]:
            return tuple(PatternFile(text, folder, rules.any_case) for text in texts if text)

        if rules.git_files is not None:
            own = read(added.gitignore, *added.settings)
            rules = rules._replace(git_files=own + rules.git_files)
        return rules._replace(tool_files=read(added.ignore) + rules.tool_files)


class IgnoreStatus(NamedTuple):
    """Whether a file or folder is ignored."""

    skipped: bool  # by scans, for which `.ignore` has the last word
    by_git: bool  # Git ignores it, so other clones lack it
    inside: IgnoreRules  # what a folder hands down


def _file_text(path: str) -> str:
    with contextlib.suppress(Unreadable):  # Git too passes over a linked or unreadable one.
        return read_text(path) or ""
    return ""


def _settings_text(path: str) -> str:
    """The text of an exclude file; empty if it holds no pattern."""
    try:
        text = git.settings_text(path)
    except OSError:
        return ""
    return text if re.search(r"^[^#\s]", text, re.MULTILINE) else ""


class IgnoreLookup:
    """Tells whether single paths under a root are ignored, without walking the tree."""

    def __init__(self, root: str, tracked: Tracked | None = None) -> None:
        self._root = root
        self._top = roots.git_root(root) or root
        self._in_other_worktree: dict[str, bool] = {}
        self._tracked = tracked or Tracked()
        self._folders: dict[str, IgnoreStatus] = {}

    def judge(self, path: str, is_folder: bool = False) -> IgnoreStatus:
        """Decide about an absolute path, after each of the folders above it."""
        folder = os.path.dirname(path)
        if path == self._top or not folders.relative(self._top, path):
            return IgnoreStatus(False, False, IgnoreRules())
        if folder not in self._folders:
            own = self.judge(folder, True)
            if (added := rule_texts_in(folder)).names:
                own = own._replace(inside=own.inside.entering(folder, added))
            self._folders[folder] = own
        above = self._folders[folder]
        verdict = above.inside.judge(path, os.path.basename(path), is_folder, self._tracked)
        return verdict._replace(skipped=True) if above.skipped else verdict

    def ignores(self, path: str, is_folder: bool = False) -> bool:
        """Whether scans pass it over: it is ignored, or lies in another worktree."""
        return self.judge(path, is_folder).skipped or self.in_other_worktree(path)

    def in_other_worktree(self, path: str) -> bool:
        """Whether `path` is, or lies in, a worktree of the repository that is below the root."""
        if not folders.relative(self._root, path) or path == self._root:
            return False
        if path not in self._in_other_worktree:
            above = self.in_other_worktree(os.path.dirname(path))
            self._in_other_worktree[path] = above or git.is_nested_worktree(path)
        return self._in_other_worktree[path]

    def git_ignores(self, path: str) -> bool:
        return self.judge(path).by_git
