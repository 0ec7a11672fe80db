"""Collect a hook's diagnostics, each at its place, while the hook is read."""

import re

from memhooks_engine.core.diagnostics import Diagnostic
from memhooks_engine.core.display import quoted
from memhooks_engine.core.frontmatter.reading.document import Document
from memhooks_engine.core.frontmatter.reading.mistakes import misreading
from memhooks_engine.core.frontmatter.reading.nodes import Mapping, Node, Scalar
from memhooks_engine.core.frontmatter.reading.parser import YamlError, first_repeated_key
from memhooks_engine.core.frontmatter.reading.scalars import CUT_BY_COMMENT
from memhooks_engine.core.values import Value
from memhooks_engine.hooks.reading.diagnostics import diagnostic
from memhooks_engine.hooks.reading.model import Hook

_BLOCK_SCALAR_HEADER = re.compile(r"[|>].*\n\s*(?=\S)")


class Checker:
    """The hook that is being read, and the diagnostics that were `found` in it so far."""

    document: Document  # once the text has parsed

    def __init__(self, hook: Hook) -> None:
        self.hook = hook
        self.text = hook.text or ""
        self.found: list[Diagnostic] = []
        # Quoted text can be misread only through an escape.
        self._doubtful_starts = '"&!' if "\\" in self.text else "&!"

    def report(self, code: str, message: str, start: int, end: int = 0, help: str = "") -> None:
        """Add a diagnostic for the text between two offsets."""
        if header := _BLOCK_SCALAR_HEADER.match(self.text, start, end):
            start = header.end()  # As the reference does, point at the text itself.
        position = self.hook.lines.position(start)
        length = max(end - start, 1)
        self.found.append(diagnostic(code, message, self.hook.path, position, length, help))

    def at(self, node: Node, code: str, message: str, help: str = "") -> None:
        """Add a diagnostic for a node."""
        self.report(code, message, node.start, node.end, help)

    def unknown_key(self, key: Scalar, code: str, known: tuple[str, ...]) -> None:
        guess = nearest_key(key.text, known)
        help = f"did you mean `{guess}`?" if guess else ""
        self.at(key, code, f"unknown key {quoted(key.text)}", help)

    def wrong_type(self, key: Scalar, value: Node, code: str, expected: str) -> None:
        self.at(
            key,
            code,
            f"{quoted(key.text)} must be {expected}, not {described(value)}",
            self.misreading(value) if expected == "text" else "",
        )

    def misreading(self, node: Node) -> str:
        return misreading(self.document, node)

    def check_text(self, node: Scalar) -> None:
        """Warn if YAML did not read the text as typed: in `Why PR #12?` a comment begins."""
        if self.text[node.start] in self._doubtful_starts and (problem := self.misreading(node)):
            self.at(node, "MX007", problem)
        if not node.style and (cut := CUT_BY_COMMENT.match(self.text, node.end)):
            message = f"{quoted(cut[0].strip())} is read as a comment, and is not part of the text"
            self.report("MX003", message, cut.start() + 1, cut.end())


def opaque(node: Node) -> Value:
    """The value of a node that the protocol passes on unread. Raises if it repeats a key."""
    if type(node) is not Scalar and (repeated := first_repeated_key(node)):
        raise given_twice(repeated)
    return node.to_value()


def given_twice(key: Scalar) -> YamlError:
    """The error for a key that a mapping repeats."""
    return YamlError(f"the key {quoted(key.text)} is given twice", key.start)


def described(node: Node) -> str:
    """What a node is, for a message: "a list", or "the number `3`"."""
    if not isinstance(node, Scalar):
        return "a mapping" if isinstance(node, Mapping) else "a list"
    if node.is_blank:
        return "blank"
    if isinstance(node.value, dict):
        return "a tagged value (text that starts with `!` needs quotes)"
    kinds = {str: "the text ", int: "the number ", float: "the number "}
    return kinds.get(type(node.value), "") + quoted(node.text)


def nearest_key(name: str, known: tuple[str, ...]) -> str | None:
    """The known key of which `name` may be a misspelling."""
    # Its libraries would add a fifth to the start of every command, and few files have a typo.
    from memhooks_engine.similarity.typos import close_matches

    matches = close_matches(name, known)
    return matches[0] if matches else None
