"""A memory's body: its wiki-links, and the lines under `## Relationships`."""

import re
from typing import NamedTuple

from memhooks_engine.core.frontmatter.editing.operations import Splice, apply_splices
from memhooks_engine.memories.reading import mif
from memhooks_engine.memories.reading.markdown import BodyLink, read_markup

# The section and its lines are mnemonic's forms, which are looser than Markdown's.
_HEADING = re.compile(r"^ {0,3}##[ \t]*Relationships[ \t]*\r?$", re.MULTILINE)
_NEXT_HEADING = re.compile(r"^#{1,2}[ \t]", re.MULTILINE)
_BEFORE_LINK = re.compile(r"^[ \t]*-[ \t]+([\w:-]+)[ \t]+(?=\[)", re.MULTILINE)
_MAY_LINK = re.compile(r"\[\[|\][(:]|<urn:|<\w+\s")
_MAY_MATTER = ("[", "<", "```", "~~~", "Relationships")
_UP_TO_A_BLOCK = re.compile(r".*\n\r?\n(?=\S)", re.DOTALL)


class Edge(NamedTuple):
    """A line under `## Relationships`. A remark may follow its link."""

    type: str  # in kebab-case
    target: str  # bare
    start: int  # of its type
    link: BodyLink

    @property
    def relation(self) -> tuple[str, str]:
        """What it states, wherever and however it is written."""
        return self.type, self.target

    @property
    def is_wiki(self) -> bool:
        return self.link.form == "wiki"


class Body(NamedTuple):
    """The parts of a body that validation and migration look at."""

    start: int
    wiki_links: list[BodyLink]  # those of the edges too
    section: range | None  # what is under `## Relationships`
    edges: list[Edge]


def read_body(text: str, start: int) -> Body:
    """Find the wiki links and the Relationships section of the body that begins at `start`."""
    if text.find("[[", start) < 0 and text.find("Relationships", start) < 0:
        return Body(start, [], None, [])
    first = _past_plain_blocks(text, start)
    links, hidden = read_markup(text, first)
    prose = _without_code(text, hidden) if hidden else text
    wiki_links = [link for link in links if link.form == "wiki"]
    heading = _HEADING.search(prose, first)
    if heading is None:
        return Body(start, wiki_links, None, [])
    following = _NEXT_HEADING.search(prose, heading.end())
    section = range(heading.end(), following.start() if following else len(text))
    starting = {link.start: link for link in links if link.target}
    edges = [
        Edge(mif.kebab(line[1]), mif.bare_target(link.target), line.start(1), link)
        for line in _BEFORE_LINK.finditer(prose, section.start, section.stop)
        if (link := starting.get(line.end()))
    ]
    return Body(start, wiki_links, section, edges)


def links_in(text: str, start: int) -> list[BodyLink]:
    """The links that may lead to a memory or a file. `@[[Name|Type]]` is an entity."""
    if not _MAY_LINK.search(text, start):
        return []
    return [
        link
        for link in read_markup(text, _past_plain_blocks(text, start)).links
        if link.target and not (link.form == "wiki" and text[link.start - 1] == "@")
    ]


def _past_plain_blocks(text: str, start: int) -> int:
    """Where parsing has to start: at the first block that may hold a link or code.

    Parsing is slow, and only a fence or HTML reaches past a blank line to an unindented one.
    """
    offsets = [text.find(mark, start) for mark in _MAY_MATTER]
    first = min((offset for offset in offsets if offset >= 0), default=len(text))
    plain = _UP_TO_A_BLOCK.match(text, start, first + 1)
    return plain.end() if plain else start


def prose_in(text: str, start: int = 0) -> str:
    """The text with its code and comments blanked out, so that offsets stay the same."""
    return _without_code(text, read_markup(text, start).hidden)


def _without_code(text: str, hidden: list[tuple[int, int]]) -> str:
    """Blank out the `hidden` spans but for their last line ends, so that offsets still hold."""
    ends = ((start, end - text.endswith("\n", start, end)) for start, end in hidden)
    return apply_splices(text, (Splice(start, end, "\0" * (end - start)) for start, end in ends))


def link_label(title: str) -> str:
    """A title as it can stand between a link's brackets."""
    label = " ".join(title.replace("[", "(").replace("]", ")").split())
    backslashes = len(label) - len(label.rstrip("\\"))
    return label + "\\" if backslashes % 2 else label  # An odd one would escape the bracket.


def edge_text(kind: str, label: str, target: str) -> str:
    """A line under `## Relationships`, without its bullet."""
    label = link_label(label)
    written = mif.written_target(target)
    return f"{kind} [{label}]({f'<{written}>' if re.search(r'[ ()]', written) else written})"
