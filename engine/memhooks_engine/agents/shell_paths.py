"""The existing paths that a shell command names. It is only read: nothing is run."""

from __future__ import annotations

import os
import re
from itertools import islice

from memhooks_engine.agents.paths import LONGEST_PATH, joined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MAX_WORDS = 2_000
_MAX_CHARACTERS = 1 << 20
_MAX_MATCHES = 64
_SHELLS = ("sh", "bash", "zsh", "dash")
_BEFORE_A_COMMAND = ("{", "!", "if", "then", "else", "do", "time", "builtin")
_TOKEN = (
    r"""\#.*|<<<|<<-?|[\n;&|()<>`]|(?:[^\s;&|()<>`'"\\]+|'[^']*'|"(?:[^"\\]|\\[\s\S])*+"|\\.)++"""
)
_QUOTED = r"""'([^']*)'|"((?:[^"\\]|\\[\s\S])*+)"|\\(.)"""


def paths_in_command(command: str, start: str, depth: int = 0) -> Iterator[str]:
    """Relative ones start where the `cd`s before them lead."""
    here, outer, climbed = start, list[str](), False
    for words in _commands(command[:_MAX_CHARACTERS].replace("\\\n", ""), iter(range(MAX_WORDS))):
        program = words[0]
        if program in ("(", "pushd"):
            outer.append(here)
        elif program in (")", "popd") and outer:
            here = outer.pop()
        if program in ("cd", "pushd"):
            target = next((word for word in words[1:] if not word.startswith("-")), ".")
            # Claude Code reports the folder after the command, from which `cd` may lead nowhere.
            climbed = climbed or ".." in target
            if os.path.isdir(path := os.path.normpath(_joined(here, target))):
                yield (here := path)
        elif os.path.basename(program) in _SHELLS and _takes_a_script(words) and depth < 3:
            yield from paths_in_command(words[2], here, depth + 1)
        else:
            for word in words if "/" in program else words[1:]:
                for each in with_braces_expanded(word, here):
                    yield from _named(each, here) or (_named(each, start) if climbed else ())


def with_braces_expanded(word: str, here: str) -> list[str]:
    """`{a,b}/c` names `a/c` and `b/c`, unless a file has just that name."""
    if "{" not in word or len(word) > LONGEST_PATH or os.path.lexists(_joined(here, word)):
        return [word]
    words = [""]
    for number, part in enumerate(re.split(r"\{([^{},]*,[^{}]*+)\}", word)):
        choices = part.split(",") if number % 2 else [part]
        words = [*islice((each + choice for each in words for choice in choices), _MAX_MATCHES)]
    return words


def _takes_a_script(words: list[str]) -> bool:
    return len(words) > 2 and words[1].startswith("-") and words[1].endswith("c")


def _commands(text: str, allowance: Iterator[int]) -> Iterator[list[str]]:
    """The words of each simple command; a parenthesis is one by itself."""
    search, position, previous = re.compile(_TOKEN).search, 0, ""
    words, delimiters = list[str](), list[str]()
    for _ in allowance:
        if not (found := search(text, position)):
            break
        token, position = found[0], found.end()
        if previous in ("<<", "<<-"):
            delimiters.append(_unquoted(token))
        elif token in "\n;&|()`":
            yield from filter(None, (words, [token] if token in "()" else []))
            words = []
            while token == "\n" and delimiters:  # A here-document is data.
                end = re.compile(rf"(?m)^\t*{re.escape(delimiters.pop(0))}$").search(text, position)
                position = end.end() if end else len(text)
        elif token[0] not in "#<>" and (words or token not in _BEFORE_A_COMMAND):
            words.append(_unquoted(token))
            if "$(" in token and "'" not in token.partition('"')[0] and "\\$" not in token:
                for inner in re.findall(r"\$\(([^()]*)\)", token)[:_MAX_MATCHES]:
                    yield from (["("], *_commands(inner, allowance), [")"])
        previous = token
    if words:
        yield words


def _unquoted(word: str) -> str:
    if "'" in word or '"' in word or "\\" in word:
        return re.sub(_QUOTED, lambda found: found[1] or found[2] or found[3] or "", word)
    return word


def _joined(here: str, word: str) -> str:
    for variable, value in (("$PWD", here), ("${PWD}", here), ("$HOME", "~"), ("${HOME}", "~")):
        if word.startswith(variable + "/"):
            word = value + word[len(variable) :]
    return joined(here, word)


def _named(word: str, here: str) -> list[str]:
    """Also as in `--config=PATH`, `PATH::test`, `PATH:12` and `HEAD:PATH`."""
    if len(word) > LONGEST_PATH or "\0" in word or "://" in word:
        return []
    for text in dict.fromkeys((word, word.partition("=")[2], *word.split(":", 2)[:2])):
        if text and os.path.exists(path := _joined(here, text)):
            return [path]
    if "/" not in word or not any(sign in word for sign in "*?["):
        return []
    from glob import iglob

    # Each wildcard in a folder's place multiplies the search, so only the first two are followed.
    parts = joined("", word).split("/")
    wild = [n for n, part in enumerate(parts) if any(sign in part for sign in "*?[")]
    pattern = "/".join(parts[: wild[2]] if len(wild) > 2 else parts)
    try:
        names = list(islice(iglob(pattern, root_dir=here), _MAX_MATCHES))
    except ValueError:  # It holds a lone surrogate, as no file's name can.
        return []
    return [os.path.join(here, name) for name in names]
