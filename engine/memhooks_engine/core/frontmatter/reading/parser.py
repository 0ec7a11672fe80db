"""Parse YAML text into nodes, and explain its faults in plain words.

The nodes are built from libyaml's events, since its own composer recurses without a limit and
keeps no useful spans.
"""

import contextlib
import copy
import re
import unicodedata
from typing import Any, NamedTuple

from _ruamel_yaml import CParser
from ruamel.yaml import events
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.frontmatter.reading.nodes import (
    Collection,
    Mapping,
    Node,
    Scalar,
    Sequence,
)
from memhooks_engine.core.frontmatter.reading.scalars import (
    CORE_TAG,
    backslash_problem,
    plain_value,
    sign_problem,
    starts_with_sign,
    tagged_value,
    value_on_line,
)
from memhooks_engine.core.lines import BOM, line_start, next_line
from memhooks_engine.core.values import Value

MAX_DEPTH = 128
MAX_ALIAS_NODES = 100_000
MAX_ALIAS_CHARACTERS = 4 * 1024 * 1024

_STILL_OPEN = -1  # the end of a collection that is being read

_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_FALSE_SPACE = re.compile("[ -]*(?:\\w+:)?([\xa0\u2000-\u200a\u202f\u3000])")
_COLON = re.compile(r"[ \t]*:")
_ESCAPED_END = re.compile(r'(?:: |- ) *"[^"\n]*(?<!\\)(\\")[ \t]*\r?$', re.MULTILINE)

# libyaml 0.1.7 rejects `?` and `:` inside plain text in flow collections, as in `[Why?, a:b]`.
# Swapping them for noncharacters of the same length keeps both its speed and its offsets.
_MASKED_QUESTION_MARK = "\ufdd0"
_MASKED_COLON = "\ufdd1"
_INNER_QUESTION_MARK = re.compile(r"((?:^|[\[{,])[ \t-]*+\?)|\?", re.MULTILINE)
_QUESTION_MARK_AFTER_TEXT = re.compile(r"\?(?<=\w\?)")  # the usual one, and far quicker to find
_INNER_COLON = re.compile(r""":(?<![\s"'\[\]{},]:)(?![\s,?\[\]{}]|\Z)""")
_AUTO_TAG = "[memhooks:auto"  # the tags of an automatic cue, and the colon that most hooks have
_MASKS_IN_USE = re.compile("[\ufdd0\ufdd1]|\\\\u(?:0000)?fdd[01]", re.IGNORECASE)


class YamlError(EngineError):
    """A fault in the frontmatter, at `offset` in its file."""

    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message)
        self.offset = offset


class NotAMapping(YamlError):
    """The frontmatter is a list or a lone value."""


class Parsed(NamedTuple):
    """The nodes of one YAML text."""

    root: Node | None
    aliases: dict[Node, Node]  # each alias, and the anchored node that it repeats


def parse_yaml(text: str, base: int = 0) -> Parsed:
    """Read one YAML document that starts at offset `base` of its file."""
    if text.startswith(BOM):  # libyaml would skip it, and count every offset one short.
        raise YamlError("a stray byte-order mark (U+FEFF) follows the opening `---`", base)
    try:
        return _parse(text, base)
    except (YAMLError, YamlError, UnicodeError) as error:
        if forbidden := _FORBIDDEN.search(text):  # libyaml rejects them too, but not so clearly.
            problem = f"the control character U+{ord(forbidden[0]):04X} is not allowed in YAML"
            raise YamlError(problem, base + forbidden.start()) from None
        if isinstance(error, MarkedYAMLError):
            raise _explained(error, text, base) from None
        raise


def _parse(text: str, base: int) -> Parsed:
    """Parse the text as it is and, if libyaml rejects it, again with `?` and `:` masked."""
    # Text that is likely to be rejected is masked at once, unless masks could alter a tag in it.
    has_flow_question = "?" in text and ("?," in text or "?]" in text or "?}" in text)
    if (has_flow_question or _AUTO_TAG in text) and "!" not in text and _can_mask(text):
        if has_flow_question:
            masked = _masked(text)
        else:
            masked = text.replace(_AUTO_TAG, _AUTO_TAG.replace(":", _MASKED_COLON))
        with contextlib.suppress(MarkedYAMLError):
            return _Builder(masked, base, masked=True).build()
    try:
        return _Builder(text, base, masked=False).build()
    except MarkedYAMLError:
        if not _can_mask(text):
            raise
        return _Builder(_masked(text), base, masked=True).build()


def _can_mask(text: str) -> bool:
    """Whether the stand-in characters are absent from the text, also as escapes."""
    return (text.isascii() and "\\" not in text) or not _MASKS_IN_USE.search(text)


def _masked(text: str) -> str:
    text = _INNER_COLON.sub(_MASKED_COLON, text)
    text = _QUESTION_MARK_AFTER_TEXT.sub(_MASKED_QUESTION_MARK, text)
    if "?" in text:
        text = _INNER_QUESTION_MARK.sub(lambda found: found[1] or _MASKED_QUESTION_MARK, text)
    return text


def _explained(error: MarkedYAMLError, text: str, base: int) -> YamlError:
    """Reword libyaml's error as its likely cause, and point at that."""
    problem = str(error.problem)
    offset = error.problem_mark.index
    ran_out = offset >= len(text) or problem == "could not find expected ':'"
    if ran_out and error.context_mark:
        offset = error.context_mark.index  # The fault is what was left open.
    if odd := false_space(text, offset):
        problem = odd
    elif text[offset : offset + 1] == "\t":
        problem = "a tab is used for indentation, where YAML needs spaces"
    elif "escape" in problem or "hexdecimal" in problem:  # libyaml's own spelling
        offset = text.rfind("\\", 0, offset + 1)
        problem = backslash_problem(text[offset : offset + 2])
    elif unclosed := _ESCAPED_END.search(text, 0, next_line(text, offset)):
        problem = backslash_problem(unclosed[1])
        offset = unclosed.start(1)
    elif signed := _signed_text(text, offset, error.context_mark):
        problem = sign_problem(signed[2])
        offset = signed.start(2)
    elif problem == "did not find expected key" and text[offset - 1 : offset] in ("'", '"'):
        problem = "a quote inside quoted text is not escaped"
    elif problem.startswith("mapping values are not allowed"):
        problem = "`: ` inside unquoted text, or a key indented too far"
    elif error.context:
        problem = f"{problem} {error.context}"
    return YamlError(f"invalid YAML: {problem}", base + min(offset, len(text)))


def _signed_text(text: str, offset: int, context: Any) -> re.Match[str] | None:
    """The line at the fault, if its value starts with a character that is special in YAML."""
    for place in (offset, context.index if context else offset):
        line = value_on_line(text, place)
        if line and line[1].strip() and line.start(2) <= place and starts_with_sign(line[2]):
            return line
    return None


def false_space(text: str, offset: int) -> str:
    """Describe a pasted look-alike of a space in the indent of this line or the last, if any."""
    start = line_start(text, min(offset, len(text)))
    for line in (start, line_start(text, max(start - 1, 0))):
        if found := _FALSE_SPACE.match(text, line):
            name = unicodedata.name(found[1]).lower()
            return f"U+{ord(found[1]):04X} ({name}) stands where YAML needs an ordinary space"
    return ""


class _Size(NamedTuple):
    """What a node comes to with its aliases expanded."""

    nodes: int
    characters: int
    depth: int


class _Builder:
    """Builds the nodes of one text. `masked` says that it has the stand-ins for `?` and `:`."""

    def __init__(self, text: str, base: int, masked: bool) -> None:
        self.text = text
        self.base = base
        self.masked = masked
        self.anchors: dict[str, Node] = {}
        self.aliases: dict[Node, Node] = {}
        self.sizes: dict[Node, _Size] = {}
        self.expanded_nodes = self.expanded_characters = 0

    def build(self) -> Parsed:
        """Turn the parser's events into nodes, with a stack in place of recursion."""
        top = Sequence(self.base, self.base, flow=False)
        stack: list[Collection] = [top]
        parent: Collection = top
        for event in iter(CParser(self.text).get_event, None):
            kind = type(event)
            if kind is events.ScalarEvent:
                parent.values.append(self._scalar(event, parent))
            elif kind is events.MappingStartEvent or kind is events.SequenceStartEvent:
                collection = self._open(event, len(stack))
                parent.values.append(collection)
                stack.append(collection)
                parent = collection
            elif kind is events.MappingEndEvent or kind is events.SequenceEndEvent:
                self._close(stack.pop(), event)
                parent = stack[-1]
            elif kind is events.AliasEvent:
                parent.values.append(self._expand(event, len(stack) - 1))
            elif kind is events.DocumentStartEvent and top.values:
                problem = "the frontmatter holds more than one YAML document"
                raise YamlError(problem, event.start_mark.index + self.base)
        return Parsed(top.values[0] if top.values else None, self.aliases)

    def _scalar(self, event: Any, parent: Collection) -> Scalar:
        text = event.value
        style = event.style
        if self.masked and not text.isascii():
            text = text.replace(_MASKED_QUESTION_MARK, "?").replace(_MASKED_COLON, ":")
        start = event.start_mark.index + self.base
        end = event.end_mark.index + self.base
        node = Scalar(start, end, text, text if style else plain_value(text), style)
        if event.ctag or not text or style in ("|", ">"):
            self._finish_unusual(node, event.ctag, parent)
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def _open(self, event: Any, depth: int) -> Collection:
        start = event.start_mark.index + self.base
        if depth > MAX_DEPTH:
            raise _too_deep(start)
        kind = Mapping if type(event) is events.MappingStartEvent else Sequence
        node = kind(start, _STILL_OPEN, event.flow_style)
        if event.ctag and not str(event.ctag).startswith(CORE_TAG):
            node.tag = str(event.ctag)
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def _close(self, node: Collection, event: Any) -> None:
        if node.flow and event.end_mark.index > event.start_mark.index:
            node.end = event.end_mark.index + self.base
        else:  # The end mark of a block lies past the next item's comments.
            node.end = node.values[-1].end
        if isinstance(node, Mapping):  # Until now, its keys and values came in turns.
            keys: list[Any] = node.values[::2]
            for key in keys:
                if not isinstance(key, Scalar):
                    raise self._odd_key(key)
            node.keys = keys
            del node.values[::2]

    def _finish_unusual(self, node: Scalar, tag: object, parent: Collection) -> None:
        """Apply a tag, and correct the span of a block scalar or of a missing value."""
        base = self.base
        if tag:
            try:
                node.value = tagged_value(str(tag), node.text, not node.style)
            except ValueError as error:
                raise YamlError(str(error), node.start) from None
        if node.style in ("|", ">"):
            source = self.text[node.start - base : node.end - base]
            keeps_blank_lines = node.text.endswith("\n\n")
            kept = source.rstrip(" ").removesuffix("\n") if keeps_blank_lines else source.rstrip()
            node.end = node.start + len(kept.removesuffix("\r"))
        elif node.start == node.end and type(parent) is Mapping and len(parent.values) % 2:
            key_end = parent.values[-1].end
            colon = _COLON.match(self.text, key_end - base)
            node.start = node.end = colon.end() + base if colon else key_end

    def _odd_key(self, key: Node) -> YamlError:
        problem = "a key must be text, not a list or mapping"
        if (sign := self.text[key.start - self.base]) in "[{":
            problem += f"; {sign_problem(sign)}"
        return YamlError(problem, key.start)

    def _expand(self, event: Any, depth: int) -> Node:
        """The node of an alias: a copy of its anchor's. Raises past the limits on expansion."""
        start = event.start_mark.index + self.base
        target = self.anchors.get(event.anchor)
        if target is None:
            problem = f"`*{event.anchor}` names no anchor; {sign_problem('*')}"
            raise YamlError(problem, start)
        if target.end == _STILL_OPEN:
            raise YamlError(f"`*{event.anchor}` is used inside its own anchor", start)
        size = self._measure(target)
        self.expanded_nodes += size.nodes
        self.expanded_characters += size.characters
        if depth + size.depth > MAX_DEPTH:
            raise _too_deep(start)
        if self.expanded_nodes > MAX_ALIAS_NODES or self.expanded_characters > MAX_ALIAS_CHARACTERS:
            limits = f"{MAX_ALIAS_NODES:,} values or {MAX_ALIAS_CHARACTERS:,} characters"
            raise YamlError(f"aliases expand past the limit of {limits}", start)
        alias = copy.copy(target)
        alias.start, alias.end = start, event.end_mark.index + self.base
        self.aliases[alias] = target
        self.sizes[alias] = size
        return alias

    def _measure(self, node: Node) -> _Size:
        if isinstance(node, Scalar):
            return _Size(1, len(node.text), 0)
        assert isinstance(node, Collection)
        if node not in self.sizes:
            keys = node.keys if isinstance(node, Mapping) else []
            parts = [self._measure(child) for child in (*keys, *node.values)]
            self.sizes[node] = _Size(
                1 + sum(part.nodes for part in parts),
                sum(part.characters for part in parts),
                1 + max((part.depth for part in parts), default=0),
            )
        return self.sizes[node]


def _too_deep(offset: int) -> YamlError:
    return YamlError(f"values are nested deeper than the limit of {MAX_DEPTH}", offset)


def parse_value(text: str) -> Value:
    """The data in a piece of YAML that someone typed. Nothing at all is None."""
    root = parse_yaml(text).root
    if root is None:
        return None
    if repeated := first_repeated_key(root):
        raise YamlError(f"`{repeated.text}` is given twice", repeated.start)
    return root.to_value()


def first_repeated_key(node: Node) -> Scalar | None:
    """Find the first key that a mapping has twice, at any depth."""
    if isinstance(node, Mapping):
        seen = set()
        for key in node.keys:
            if key.text in seen:
                return key
            seen.add(key.text)
    if isinstance(node, Collection):
        for child in node.values:
            if type(child) is not Scalar and (repeated := first_repeated_key(child)):
                return repeated
    return None
