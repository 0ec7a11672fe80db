"""The skill that teaches an agent to recall, note and tidy, in the Agent Skills format.

A copy's frontmatter holds a checksum of the rest. So a copy that any release installed can be
told from one that a person has edited since.
"""

import hashlib
import re
from pathlib import Path

from memhooks_engine.core.files.reading import encode

SKILLS_FOLDER = Path(__file__).with_name("skills")
SKILL_FILE = "memhooks/SKILL.md"  # inside any folder of skills
_CHECKSUM = re.compile(r"^metadata:\n  checksum: sha256-(\w+)\n", re.MULTILINE)


def skill_text() -> str:
    """The skill as it is printed and installed."""
    text = (SKILLS_FOLDER / SKILL_FILE).read_text(encoding="utf-8")
    metadata = f"metadata:\n  checksum: sha256-{_checksum(text)}\n"
    return text.replace("\n---\n", f"\n{metadata}---\n", 1)


def is_unedited(text: str) -> bool:
    """Whether `text`, with LF line ends, is the skill as this or another release wrote it."""
    found = _CHECKSUM.search(text)
    return found is not None and found[1] == _checksum(text.replace(found[0], "", 1))


def _checksum(text: str) -> str:
    return hashlib.sha256(encode(text)).hexdigest()[:16]
