"""Git's ignore rules, asked top down about one name at a time, as Git itself asks them."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from memhooks_engine.storage import folders, git, roots
from memhooks_engine.storage.brackets import BRACKETS, bracket_regex
from memhooks_engine.storage.files import Unreadable, decode, encode, read_text
from memhooks_engine.storage.tracking import Tracked

IGNORE_FILES = (".gitignore", ".ignore")
RULE_NAMES = (".git", *IGNORE_FILES)

# pathspec lets a pattern match all that lies below its match, which gets negation wrong.
# Ending both pattern and path in a marker that no name can hold makes the match exact.
_FOLDER_MARK, _FILE_MARK, _EITHER_MARK = "/\0d", "/\0f", "/\0?"
_TRAILING_SPACES = re.compile(r"(?<!\\) +$")
# Patterns are bytes, so a character above 255 can stand in for a bracket while pathspec reads one.
_STAND_IN = "\u0100"


class _Pattern(NamedTuple):
    regex: str
    anchored: bool  # it is matched against the whole path, not only the last name
    ignores: bool


def _bytewise(text: str) -> str:
    """Git matches bytes, so `?` does not match `é`."""
    return text if text.isascii() else encode(text).decode("latin-1")


def _translate(line: str) -> _Pattern | None:
    glob = _TRAILING_SPACES.sub("", line.removesuffix("\r"))
    if not glob.strip("!/") or glob.startswith("#"):
        return None
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    ignores = not glob.startswith("!")
    mark = _FOLDER_MARK if glob.endswith("/") else _EITHER_MARK
    glob = glob.removeprefix("!").removesuffix("/")
    anchored = "/" in glob
    if glob.endswith("/**"):
        glob += "/*"
    glob = "*" if glob == "**" else glob.removeprefix("/")
    brackets = []

    def set_aside(found: re.Match[str]) -> str:
        if found[0].startswith("\\"):
            return found[0]
        brackets.append(bracket_regex(found))
        return _STAND_IN

    try:
        regex, _ = GitIgnoreSpecPattern.pattern_to_regex(f"/{BRACKETS.sub(set_aside, glob)}{mark}")
    except ValueError:  # Git matches nothing with a malformed pattern.
        return None
    if not regex:
        return None
    parts = re.sub(r"\(\?P<\w+>", "(?:", regex).split(_STAND_IN)
    regex = "".join(part + bracket for part, bracket in zip(parts, [*brackets, ""], strict=True))
    return _Pattern(regex, anchored, ignores)


class _PatternFile:
    def __init__(self, text: str, folder: str, any_case: bool) -> None:
        self._prefix = len(folder.rstrip(os.sep)) + 1
        self._flags = re.DOTALL | re.ASCII | (re.IGNORECASE if any_case else 0)
        lines = _bytewise(text.removeprefix("\ufeff")).split("\n")
        self._patterns = [pattern for line in reversed(lines) if (pattern := _translate(line))]
        # Most names match nothing, which two combined expressions can tell at once.
        self._any_name, self._any_path = (self._combined(anchored) for anchored in (False, True))

    def _combined(self, anchored: bool) -> re.Pattern[str]:
        regexes = [pattern.regex for pattern in self._patterns if pattern.anchored == anchored]
        return re.compile("|".join(regexes) or "(?!)", self._flags)

    def verdict(self, path: str, name: str, mark: str) -> bool | None:
        name = _bytewise(name) + mark
        path = _bytewise(path[self._prefix :]).replace(os.sep, "/") + mark
        if self._any_name.match(name) or self._any_path.match(path):
            for pattern in self._patterns:
                if re.match(pattern.regex, path if pattern.anchored else name, self._flags):
                    return pattern.ignores
        return None


def _verdict(files: tuple[_PatternFile, ...], path: str, name: str, is_folder: bool) -> bool | None:
    for file in files:
        verdict = file.verdict(path, name, _FOLDER_MARK if is_folder else _FILE_MARK)
        if verdict is not None:
            return verdict
    return None


class RuleTexts(NamedTuple):
    """What one folder adds to the rules."""

    names: Sequence[str]  # those of RULE_NAMES that it holds
    settings: tuple[str, ...]  # a repository's `info/exclude`, and the user's own file
    any_case: bool
    gitignore: str
    ignore: str


def rule_texts(folder: str, names: Sequence[str]) -> RuleTexts:
    settings, any_case = tuple[str, ...](), False
    if ".git" in names:
        global_file, any_case = git.ignore_settings(folder)
        settings = _settings_text(git.exclude_file(folder)), _settings_text(global_file)
    texts = (_file_text(os.path.join(folder, n)) if n in names else "" for n in IGNORE_FILES)
    return RuleTexts(names, settings, any_case, *texts)


def _rule_texts_in(folder: str) -> RuleTexts:
    return rule_texts(folder, [n for n in RULE_NAMES if os.path.lexists(os.path.join(folder, n))])


def rules_above(root: str, path: str) -> list[RuleTexts]:
    """Of each folder above `path`, from the top of the repository that holds `root`."""
    top = roots.git_root(root) or root
    above = folders.lineage(folders.relative(top, path) or folders.ROOT)[:-1]
    return [_rule_texts_in(folders.absolute(top, name)) for name in above]


class Verdict(NamedTuple):
    skipped: bool  # by scans, for which `.ignore` has the last word
    by_git: bool  # Git ignores it, so other clones lack it
    inside: IgnoreRules  # what a folder hands down


class IgnoreRules(NamedTuple):
    """The rules in force inside one folder. Each tuple has the strongest file first."""

    tool_files: tuple[_PatternFile, ...] = ()  # `.ignore`, which the reference command honours
    git_files: tuple[_PatternFile, ...] | None = None  # None outside a repository
    any_case: bool = False
    # A pattern for the folder, or one above, covers all in it that is not tracked:
    for_git: bool = False
    for_scans: bool = False  # unless `.ignore` took that back

    def judge(self, path: str, name: str, is_folder: bool, tracked: Tracked) -> Verdict:
        """Git is asked only about a name that one of its patterns covers."""
        tool = _verdict(self.tool_files, path, name, is_folder) if self.tool_files else None
        matched = bool(self.git_files and _verdict(self.git_files, path, name, is_folder))
        if not (matched or tool or self.for_git or self.for_scans):
            return Verdict(False, False, self)
        for_git = matched or self.for_git
        for_scans = (matched or self.for_scans) and tool is None
        by_git = for_git and not tracked.tracks(path)
        inside = self._replace(for_git=for_git, for_scans=for_scans)
        return Verdict(bool(tool) or (by_git and for_scans), by_git, inside)

    def entering(self, folder: str, added: RuleTexts) -> IgnoreRules:
        """The rules inside `folder`, a child of this one."""
        rules = self
        if ".git" in added.names:
            rules = IgnoreRules(rules.tool_files, (), added.any_case)

        def read(*texts: str) -> tuple[_PatternFile, ...]:
            return tuple(_PatternFile(text, folder, rules.any_case) for text in texts if text)

        if rules.git_files is not None:
            own = read(added.gitignore, *added.settings)
            rules = rules._replace(git_files=own + rules.git_files)
        return rules._replace(tool_files=read(added.ignore) + rules.tool_files)


def _file_text(path: str) -> str:
    with contextlib.suppress(Unreadable):  # Git too passes over a linked or unreadable one.
        return read_text(path) or ""
    return ""


def _settings_text(path: Path) -> str:
    try:
        text = decode(path.read_bytes())
    except OSError:
        return ""
    return text if re.search(r"^[^#\s]", text, re.MULTILINE) else ""


class IgnoreLookup:
    """Answers for single paths under a root, without walking the tree."""

    def __init__(self, root: str, tracked: Tracked | None = None) -> None:
        self._top = roots.git_root(root) or root
        self._tracked = tracked or Tracked()
        self._folders: dict[str, Verdict] = {}

    def judge(self, path: str, is_folder: bool = False) -> Verdict:
        folder = os.path.dirname(path)
        if path == self._top or not folders.relative(self._top, path):
            return Verdict(False, False, IgnoreRules())
        if folder not in self._folders:
            own = self.judge(folder, True)
            inside = own.inside.entering(folder, _rule_texts_in(folder))
            self._folders[folder] = own._replace(inside=inside)
        above = self._folders[folder]
        verdict = above.inside.judge(path, os.path.basename(path), is_folder, self._tracked)
        return verdict._replace(skipped=True) if above.skipped else verdict

    def ignores(self, path: str, is_folder: bool = False) -> bool:
        """Whether scans pass it over, on the word of Git or of an `.ignore` file."""
        return self.judge(path, is_folder).skipped

    def git_ignores(self, path: str) -> bool:
        return self.judge(path).by_git
