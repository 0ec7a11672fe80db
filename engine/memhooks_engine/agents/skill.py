"""The skill that teaches an agent to recall, note and tidy, in the Agent Skills format.

Its frontmatter holds a checksum of the rest. So a copy that any release installed can be told
from one that a person has edited since.
"""

import hashlib
import re
from importlib import resources

NAME = "memhooks"
_CHECKSUM = re.compile(r"^metadata:\n  checksum: sha256-(\w+)\n", re.MULTILINE)


def skill_text() -> str:
    """The skill as it is printed and installed."""
    text = resources.files(__package__).joinpath("SKILL.md").read_text(encoding="utf-8")
    metadata = f"metadata:\n  checksum: sha256-{_checksum(text)}\n"
    return text.replace("\n---\n", f"\n{metadata}---\n", 1)


def is_unedited(text: str) -> bool:
    """Whether `text`, with LF line ends, is the skill as this or another release wrote it."""
    found = _CHECKSUM.search(text)
    return found is not None and found[1] == _checksum(text.replace(found[0], "", 1))


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
