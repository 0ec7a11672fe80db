"""Where a body's links and its code are, as a CommonMark parser reads it."""

from __future__ import annotations

import functools
import html
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple

from memhooks_engine.core.lines import Lines

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline

# In a table, the bar is escaped.
_WIKI = re.compile(r"\[\[(?P<target>[^\[\]|\n]+?)(?:\\?\|(?P<label>[^\[\]\n]*))?\]\]")
_VERBATIM_HTML = re.compile(r"\s*<(?:(?:pre|script|style|textarea)\b|!--(?!.*-->))", re.I | re.S)
_CODE_TAG = re.compile(r"<(/?)code[\s>]", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\s+([^\s"'<>/=]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'<>`]+))""")
_LINKING_ATTRIBUTES = ("href", "src", "poster", "data")
_IN_SRCSET = re.compile(r"(?:^|,)\s*([^\s,]+)")
_PLAIN_LINK = re.compile(r"\[([^\[\]\\`<\r\n]*+)\]\((urn:mif:[\w-]++)\)")
_PLAIN_SECTION = re.compile(
    rf"## Relationships(?:[\r\n]*\n- [a-z][\w:-]*+ {_PLAIN_LINK.pattern})*+\s*"
)
_DEFINED_LABEL = re.compile(r"\[(?:[^\\\]]|\\.)*+\]:", re.DOTALL)
_SPACE = re.compile(r"\s*")


class BodyLink(NamedTuple):
    """A link in a memory's body. All offsets are into the whole file."""

    form: Literal["inline", "image", "wiki", "autolink", "definition", "html"]
    target: str  # without Markdown's escapes
    start: int
    end: int
    target_span: tuple[int, int]  # as written, with any `<>` around it
    label_span: tuple[int, int]  # empty if it shows no text of its own

    def is_embedded(self, text: str) -> bool:
        """Whether the link is an embed, as in `![[x]]`, which shows a picture or another note."""
        return self.form == "wiki" and text.endswith("!", 0, self.start)


class Markup(NamedTuple):
    """The links of a body, and the spans in which nothing is a link."""

    links: list[BodyLink]
    hidden: list[tuple[int, int]]  # code, comments and HTML tags


def read_markup(text: str, start: int) -> Markup:
    """Find the links and the code in all that follows `start`, where a block must begin."""
    # Most memories end in a section just as the tools write it. Parsing it would double a run.
    if _PLAIN_SECTION.fullmatch(text, start):
        plain = _PLAIN_LINK.finditer(text, start)
        return Markup(
            [BodyLink("inline", m[2], *m.span(), m.span(2), m.span(1)) for m in plain], []
        )
    return _parsed(text, start)


def _parsed(text: str, start: int) -> Markup:
    parser = _parser()
    found = Markup([], [])
    # The parser's own way with line ends would shift every offset.
    source = text[start:].replace("\r", " ")
    lines = Lines(source)
    definitions: dict[str, dict[str, dict[str, list[int]]]] = {}
    for block in parser.block.parse(source, parser, definitions, []) or ():
        if not (block.map and block.content):
            continue
        first, last = (lines.offset(number + 1, 1) for number in block.map)
        if block.type in ("fence", "code_block") or (
            block.type == "html_block" and _VERBATIM_HTML.match(block.content)
        ):
            found.hidden.append((start + first, start + last))
        elif "[" in block.content or "<" in block.content:
            # Its lines as written, bullets and all, since tokens carry no offsets.
            inline = source[first:last]
            parser.inline.parse(
                inline, parser, {"collector": _LinkCollector(inline, start + first, found)}, []
            )
    for definition in definitions.get("references", {}).values():
        if label := _DEFINED_LABEL.search(source, lines.offset(definition["map"][0] + 1, 1)):
            target, span = _destination(source, label.end(), start)
            opening = start + label.start()
            found.links.append(
                BodyLink("definition", target, opening, span[1], span, (opening, opening))
            )
    found.links.sort(key=lambda link: link.start)
    return found


def _destination(source: str, at: int, shift: int) -> tuple[str, tuple[int, int]]:
    """Parse the link target at `at`. Its span is moved by `shift`, to count from the file."""
    at = space.end() if (space := _SPACE.match(source, at)) else at
    found = _parser().helpers.parseLinkDestination(source, at, len(source))
    return found.str, (shift + at, shift + max(at, found.pos))


class _LinkCollector:
    """Notes the links and the code that the inline rules match in one block."""

    def __init__(self, source: str, shift: int, found: Markup) -> None:
        self.source = source
        self.shift = shift
        self.found = found
        self.in_code_tag = False

    def note(self, rule: str, state: StateInline, start: int) -> None:
        shift = self.shift
        end = state.pos
        whole = (shift + start, shift + end)
        no_label = (shift + start, shift + start)
        if rule in ("backticks", "html_inline"):
            self.found.hidden.append(whole)
            if tag := _CODE_TAG.match(self.source, start):
                self.in_code_tag = not tag[1]
            elif rule == "html_inline" and self.source[start + 1].isalpha():
                self._note_attributes(start, end)
        elif self.in_code_tag:
            return
        elif rule in ("link", "image"):
            bracket = start + (rule == "image")
            label_end = state.md.helpers.parseLinkLabel(state, bracket)
            target, span = _destination(self.source, label_end + 2, shift)
            label = shift + bracket + 1, shift + label_end
            self.found.links.append(
                BodyLink("image" if rule == "image" else "inline", target, *whole, span, label)
            )
        elif rule == "autolink":
            target = self.source[start + 1 : end - 1]
            self.found.links.append(BodyLink("autolink", target, *whole, whole, no_label))
        elif wiki := _WIKI.match(self.source, start):
            span = shift + wiki.start("target"), shift + wiki.end("target")
            label = (shift + wiki.start("label"), whole[1] - 2) if wiki["label"] else no_label
            self.found.links.append(BodyLink("wiki", wiki["target"].strip(), *whole, span, label))

    def _note_attributes(self, start: int, end: int) -> None:
        """Note the addresses in one HTML tag. Each link spans its whole attribute."""
        for attribute in _ATTRIBUTE.finditer(self.source, start, end):
            name = attribute[1].lower()
            first, last = attribute.span(attribute.lastindex or 0)
            if name == "srcset":
                found = _IN_SRCSET.finditer(self.source[first:last])
                spans = [(first + each.start(1), first + each.end(1)) for each in found]
            elif name in _LINKING_ATTRIBUTES:
                spans = [(first, last)]
            else:
                continue
            opening = self.shift + attribute.start()
            for first, last in spans:
                link = BodyLink(
                    form="html",
                    target=html.unescape(self.source[first:last]).strip(),
                    start=opening,
                    end=self.shift + attribute.end(),
                    target_span=(self.shift + first, self.shift + last),
                    label_span=(opening, opening),
                )
                self.found.links.append(link)


def _wiki(state: StateInline, silent: bool) -> bool:
    """The parser's rule for `[[wiki links]]`. Inside another link's text they are only text."""
    found = not (silent or state.linkLevel) and _WIKI.match(state.src, state.pos, state.posMax)
    if found:
        state.pos = found.end()
    return bool(found)


def _noting(
    name: str, rule: Callable[[StateInline, bool], bool]
) -> Callable[[StateInline, bool], bool]:
    """Wrap an inline rule of the parser, so that the collector learns where it matched."""

    def noted(state: StateInline, silent: bool) -> bool:
        start = state.pos
        matched = rule(state, silent)
        # An image's description is parsed as a text of its own.
        if matched and not silent and state.src is state.env["collector"].source:
            state.env["collector"].note(name, state, start)
        return matched

    return noted


@functools.cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt, rules_inline  # It is slow to import; many runs need none.

    parser = MarkdownIt("commonmark").disable(["emphasis", "entity", "newline"])
    parser.inline.ruler2.enableOnly([])
    parser.normalizeLink = str  # type: ignore[method-assign,assignment]  # Nothing is rendered.
    for name, rule in {
        "backticks": rules_inline.backtick,
        "html_inline": rules_inline.html_inline,
        "autolink": rules_inline.autolink,
        "link": rules_inline.link,
        "image": rules_inline.image,
    }.items():
        parser.inline.ruler.at(name, _noting(name, rule))
    parser.inline.ruler.after("link", "wiki", _noting("wiki", _wiki))
    return parser
