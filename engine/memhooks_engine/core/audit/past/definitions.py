"""The names in code that commits stopped defining. A name that was only used is a library's."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from memhooks_engine.core import git
from memhooks_engine.core.audit.past.commits import FOREIGN_FOLDERS, Commit, Loss, Losses, losses
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import decode

# A changelog goes on naming what is gone, so prose neither defines a name nor keeps it alive.
_PROSE = ("*.md", "*.mdx", "*.rst", "*.txt", "*.adoc", "CHANGES", "CHANGELOG", "NEWS", "HISTORY")
_GENERATED = ("*.lock", "*-lock.*", "*.min.*", "*.map", "*.svg", "*.po", "*.snap")
_NOT_CODE = [
    f":(exclude,glob)**/{pattern}" for pattern in (*_PROSE, *_GENERATED, folders.DISMISSALS)
]
_NOT_OURS = [f":(exclude,glob)**/{folder}/**" for folder in FOREIGN_FOLDERS]

_DEFINITION = rb"""
    (?= [^\n]{0,120}? (?:["']|env\.) (?P<key>[A-Z][A-Z0-9]*+_[A-Z0-9_]++) \b | )
    (?: (?: export|default|pub(?:\(\w+\))?|public|private|protected|internal|static|final|abstract
          | async|unsafe|extern|declare|open|data|sealed|inline|suspend|readonly|typedef) [ ] )*+
    (?: (?: def[ ]self\.|(?:defp?|class|fn|fun|function\*?|struct|enum|trait|interface|type|module
          | mod|record|object|protocol|message|service|rpc|const|let|var|val|\#define)[ ]
          | func[ ](?:\([^)\n]*\)[ ])? | macro_rules![ ]
          | (?i:create[ ](?:or[ ]replace[ ])?(?:table|view|function)[ ]
                (?:if[ ]not[ ]exists[ ])?)["`]?
        ) (?P<declared>\w++) (?![^\n]*(?:require|import)\()
      | (?:self\.|this\.)? (?P<assigned>\w++) (?: :[ ][^=\n]{1,80}? )? [ ]:?=[ ]
        (?![\w.]*\.(?P=assigned)\b)
      | (?!(?:return|new|else|if|for|while|switch|catch|await|throw|case|match)\b)
        (?:[\w<>\[\],*&:?]++[ ]){0,4} \*? (?P<method>\w++) \( [^;\n"']{0,200} \)
        [^;\n(=]{0,60} \{\r?$
      | (?P<setting>[A-Z][A-Z0-9]*+_[A-Z0-9_]++) [=:]
      | (?(key)|(?!))
    )"""
_KINDS = "declared", "assigned", "method", "setting", "key"
_LINE = re.compile(
    rb"""\n(?: (?P<commit>[0-9a-f]{40,64})$
    | @@[ ]-\d+(?:,(?P<old>\d+))?[ ]\+\d+(?:,(?P<new>\d+))?[ ]@@
    | (?P<sign>[-+]) [ \t]*+ %b )"""
    % _DEFINITION,
    re.VERBOSE | re.MULTILINE,
)
_LONGEST_RENAMING_HUNK = 4  # lines; in a longer one, one thing replaced another


class _Hunk(NamedTuple):
    is_short: bool
    removed: list[str]
    added: list[str]


def lost_definitions(root: str, commits: list[Commit]) -> dict[str, Loss]:
    """The latest loss of each name. It may have come back since."""
    return dict(reversed(list(losses(root, commits, _definitions))))


def _definitions(root: str, commits: bytes) -> Iterator[tuple[str, Losses]]:
    options = "--stdin", "-r", "-p", "-U0", "-M", "--diff-filter=DMR", "--relative"
    command = "-c", "core.bigFileThreshold=1m", "diff-tree", *options, "--no-textconv"
    commit, hunks = "", list[_Hunk]()
    for block in git.blocks(root, *command, "--", *_NOT_CODE, *_NOT_OURS, stdin=commits):
        for line in _LINE.finditer(b"\n" + block):
            if line["commit"]:
                yield from [(commit, _lost_in(hunks))] if commit else []
                commit, hunks = line["commit"].decode(), []
            elif not line["sign"]:
                longest = max(int(line["old"] or 1), int(line["new"] or 1))
                hunks.append(_Hunk(longest <= _LONGEST_RENAMING_HUNK, [], []))
            elif hunks:
                names = hunks[-1].added if line["sign"] == b"+" else hunks[-1].removed
                names += (name.decode() for name in line.group(*_KINDS) if name)
    yield from [(commit, _lost_in(hunks))] if commit else []


def _lost_in(hunks: list[_Hunk]) -> Losses:
    removed = {name for hunk in hunks for name in hunk.removed}
    added = {name for hunk in hunks for name in hunk.added}
    lost = dict.fromkeys(sorted(removed - added), "")
    for is_short, old_names, new_names in hunks:
        if is_short and len(old_names) == len(new_names):
            for old, new in zip(old_names, new_names, strict=True):
                if old in lost and new not in removed and old[0].isupper() == new[0].isupper():
                    lost[old] = new
    return lost


def in_code(root: str, names: Collection[str], sparse: bool) -> set[str]:
    """Those of `names` that some file other than prose holds, whether or not it is checked out."""
    plain = "-h", "--no-line-number", "--no-column", "--no-color", "--no-recurse-submodules"
    options = *plain, "-I", "-o", "-w", "-E", "-f", "-"
    pattern = "|".join(sorted(names, key=len, reverse=True)).encode()
    found = set[str]()
    for place in ["--untracked", *(["HEAD"] if sparse else [])]:
        output = git.run(
            root, "grep", *options, place, "--", *_NOT_CODE, stdin=pattern, highest_status=1
        )
        found.update(decode(output).split())
    return found
