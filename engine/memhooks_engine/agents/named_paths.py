"""The existing paths that a shell command or a prompt names. Commands are read and never run."""

from __future__ import annotations

import os
import re
from itertools import islice

TYPE_CHECKING = False  # This runs at every tool call, where importing `typing` would show.
if TYPE_CHECKING:
    from collections.abc import Iterator

LONGEST_PATH = 4096
MAX_WORDS = 2_000
_MAX_CHARACTERS = 1 << 20
_MAX_MATCHES = 64
_MAX_NESTED_SHELLS = 3

_SHELLS = ("sh", "bash", "zsh", "dash", "ksh")
_POWERSHELLS = ("pwsh", "powershell")
_CHANGE_FOLDER = ("cd", "chdir", "set-location", "sl")
_PUSH_FOLDER = ("pushd", "push-location")
_POP_FOLDER = ("popd", "pop-location")
_BEFORE_A_COMMAND = ("{", "!", "if", "then", "else", "do", "time", "builtin")

# Patterns are compiled on first use, since most events need none.
_TOKEN = (
    r"\#.*|<<<|<<-?|[\n;&|()<>`]"  # a comment or an operator
    r"""|(?:[^\s;&|()<>`'"\\]+|'[^']*'|"(?:[^"\\]|\\[\s\S])*+"|\\.)++"""  # a word with its quotes
)
_QUOTED = r"""'([^']*)'|"((?:[^"\\]|\\[\s\S])*+)"|\\(.)"""
_MENTION = r"""(?<![\w@])@(?:file:|folder:)?(?:"([^"\n]+)"|((?:\\ |\S)+))"""


def joined(start: str, text: str) -> str:
    """A path as an agent writes it: absolute, from `start`, or from `~`."""
    try:
        return os.path.join(start, os.path.expanduser(text))
    except ValueError:  # No user can have the name after the tilde.
        return os.path.join(start, text)


def paths_in_prompt(prompt: str, start: str) -> Iterator[str]:
    """The files and folders attached as `@a/b.py`, `@"a b.py"`, `@a\\ b.py` or `@a.py#L3`."""
    if "@" not in prompt:
        return
    for mention in islice(re.finditer(_MENTION, prompt), MAX_WORDS):
        text = mention[1] or mention[2].replace("\\ ", " ")
        without_lines = re.split(r"#|:\d|['\u2019]s\b", text)[0]
        without_punctuation = without_lines.rstrip(".,;:!?)]}\"'`*")
        candidates = (joined(start, each) for each in (text, without_punctuation) if each)
        yield from islice(filter(os.path.exists, candidates), 1)


def paths_in_command(
    command: str, start: str, powershell: bool = False, depth: int = 0
) -> Iterator[str]:
    """The paths in a command's words. Relative ones start where the `cd`s before them lead."""
    command = command[:_MAX_CHARACTERS]
    if powershell:
        command = _powershell_as_posix(command)
    here = start
    previous = start  # where `cd -` leads
    outer_folders: list[str] = []
    has_climbed = False
    for words in _simple_commands(command.replace("\\\n", ""), iter(range(MAX_WORDS))):
        program = words[0].lower()
        if program in ("(", *_PUSH_FOLDER):
            outer_folders.append(here)
        elif program in (")", *_POP_FOLDER) and outer_folders:
            here = outer_folders.pop()

        if program in (*_CHANGE_FOLDER, *_PUSH_FOLDER):
            target = next((word for word in words[1:] if not word.startswith("-")), ".")
            if words[1:] == ["-"]:
                target = previous
            has_climbed = has_climbed or ".." in target
            path = os.path.normpath(_shell_path(here, target))
            if os.path.isdir(path):
                previous = here
                here = path
                yield here
            continue

        words, script, is_powershell = _split_at_shell(words)
        # A program is a path only with a slash: the shell looks for any other on PATH.
        for word in words if "/" in program else words[1:]:
            for choice in with_braces_expanded(word, here):
                path = _path_in_word(choice, here)
                # Claude Code reports the folder after the command, so `..` was taken twice.
                if not path and has_climbed:
                    path = _path_in_word(choice, start)
                if path:
                    yield path
        if script and depth < _MAX_NESTED_SHELLS:
            yield from paths_in_command(script, here, is_powershell, depth + 1)


def with_braces_expanded(word: str, here: str) -> list[str]:
    """`{a,b}/c` names `a/c` and `b/c`, unless a file has just that name."""
    if "{" not in word or len(word) > LONGEST_PATH or os.path.lexists(_shell_path(here, word)):
        return [word]
    words = [""]
    for number, part in enumerate(re.split(r"\{([^{},]*,[^{}]*+)\}", word)):
        is_in_braces = number % 2 == 1
        choices = part.split(",") if is_in_braces else [part]
        longer = (each + choice for each in words for choice in choices)
        words = list(islice(longer, _MAX_MATCHES))
    return words


def _powershell_as_posix(command: str) -> str:
    """In PowerShell, `\\` separates folders, a backtick escapes, and a comma separates paths."""
    command = command.replace("\r\n", "\n").replace("\\", "/").replace("`", "\\")
    return re.sub(r"""('[^']*'|"[^"]*")|,""", lambda found: found[1] or " ", command)


def _split_at_shell(words: list[str]) -> tuple[list[str], str, bool]:
    """Split a command like `env A=1 bash -e -c SCRIPT`. One that runs no script stays whole.

    Returns the words before the shell, the script, and whether that is PowerShell's.
    """
    for position, word in enumerate(words):
        program = os.path.basename(word).lower().removesuffix(".exe")
        if program in _SHELLS and (script := _operand_after_c(words[position + 1 :])):
            return words[:position], script, False
        if program in _POWERSHELLS:
            for option in range(position + 1, len(words)):
                if words[option].lower() in ("-c", "-command"):
                    return words[:position], " ".join(words[option + 1 :]), True
    return words, "", False


def _operand_after_c(arguments: list[str]) -> str:
    """A shell's first operand, if `-c` is among the options before it."""
    has_c = False
    remaining = iter(arguments)
    for word in remaining:
        if not word.startswith(("-", "+")):
            return word if has_c else ""
        letters = "" if word.startswith("--") else word
        has_c = has_c or "c" in letters
        if "o" in letters.lower() or word in ("--rcfile", "--init-file"):
            next(remaining, "")  # The option's value, as in `-euo pipefail`.
    return ""


def _simple_commands(text: str, allowance: Iterator[int]) -> Iterator[list[str]]:
    """The unquoted words of each simple command; a parenthesis is a command by itself.

    Each token uses up one item of `allowance`, which nested commands share.
    """
    tokens = re.compile(_TOKEN)
    position = 0
    previous = ""
    words: list[str] = []
    heredoc_ends: list[str] = []
    for _ in allowance:
        found = tokens.search(text, position)
        if not found:
            break
        token = found[0]
        position = found.end()
        if previous in ("<<", "<<-"):
            heredoc_ends.append(_unquoted(token))
        elif token in "\n;&|()`":
            if words:
                yield words
            if token in "()":
                yield [token]
            words = []
            while token == "\n" and heredoc_ends:  # A here-document is data.
                last_line = re.compile(rf"(?m)^\t*{re.escape(heredoc_ends.pop(0))}$")
                end = last_line.search(text, position)
                position = end.end() if end else len(text)
        elif token[0] not in "#<>" and (words or token not in _BEFORE_A_COMMAND):
            words.append(_unquoted(token))
            for inner in _substitutions(token):
                yield ["("]
                yield from _simple_commands(inner, allowance)
                yield [")"]
        previous = token
    if words:
        yield words


def _substitutions(word: str) -> list[str]:
    """The commands of each `$(…)` inside a word's double quotes."""
    is_literal = "'" in word.partition('"')[0] or "\\$" in word
    if "$(" not in word or is_literal:
        return []
    return re.findall(r"\$\(([^()]*)\)", word)[:_MAX_MATCHES]


def _unquoted(word: str) -> str:
    if "'" in word or '"' in word or "\\" in word:
        return re.sub(_QUOTED, lambda found: found[1] or found[2] or found[3] or "", word)
    return word


def _shell_path(here: str, word: str) -> str:
    """A word as a path from `here`. Of all variables, only a leading PWD or HOME is known."""
    for variable, value in (("$PWD", here), ("${PWD}", here), ("$HOME", "~"), ("${HOME}", "~")):
        if word.startswith(variable + "/"):
            word = value + word[len(variable) :]
    return joined(here, word)


def _path_in_word(word: str, here: str) -> str:
    """The path that a word names, also as `--config=PATH`, `PATH::test` or `HEAD:PATH`."""
    if len(word) > LONGEST_PATH or "\0" in word or "://" in word:
        return ""
    for text in dict.fromkeys((word, word.partition("=")[2], *word.split(":", 2)[:2])):
        if text and os.path.exists(path := _shell_path(here, text)):
            return path
    if "/" in word and _has_wildcard(word):
        return _holder_of_matches(word, here)
    return ""


def _has_wildcard(text: str) -> bool:
    return any(sign in text for sign in "*?[")


def _holder_of_matches(pattern: str, here: str) -> str:
    """The deepest path that holds every match: a wildcard over many folders is work in none."""
    from glob import iglob

    # Each wildcard in a folder's place multiplies the search, so only the first two are followed.
    parts = joined("", pattern).split("/")
    wild = [position for position, part in enumerate(parts) if _has_wildcard(part)]
    followed = "/".join(parts[: wild[2]] if len(wild) > 2 else parts)
    try:
        matches = list(islice(iglob(followed, root_dir=here), _MAX_MATCHES))
    except ValueError:  # It holds a lone surrogate, as no file's name can.
        return ""
    if len(matches) == _MAX_MATCHES:  # The matches that were not looked at may lie anywhere.
        matches = ["/".join([*parts[: wild[0]], ""])]
    return os.path.commonpath([os.path.join(here, each) for each in matches]) if matches else ""
