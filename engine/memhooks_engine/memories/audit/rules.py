"""What the audit of a store looks for."""

from typing import NamedTuple

from memhooks_engine.core.audit.findings import Grade
from memhooks_engine.memories.reading.rules import DEAD_LINK

MOVED_LINK, EXPIRED, FADED, SUPERSEDED = "MM101", "MM201", "MM202", "MM203"
COPY, NEAR_COPY, CODE_GONE = "MM204", "MM205", "MM207"
CODE_RENAMED, MISFILED, DERIVED_FROM_LATER = "MM208", "MM209", "MM210"
CONTRADICTION = "MM211"
BY_MEANING = frozenset([NEAR_COPY, CONTRADICTION])  # These use the sentence model.


class StoreRule(NamedTuple):
    name: str
    grade: Grade
    why: str


STORE_RULES = {
    MOVED_LINK: StoreRule(
        "Link to a moved memory",
        "safe",
        "A link leads nowhere, but the memory that it was made for is still there: Git shows which "
        "id the missing file had, or the file's name begins with an id. The fix points the link "
        "at that memory.",
    ),
    EXPIRED: StoreRule(
        "Expired memory",
        "review",
        "`temporal.validUntil` has passed, or `temporal.ttl` has run out since `created`. "
        "A date without a time lasts to the end of that day, in UTC. Archive it or lift the limit.",
    ),
    FADED: StoreRule(
        "Faded memory",
        "hint",
        "By its own decay model its strength is under 0.1, counted from `lastAccessed` or else "
        "`created`. The strength is never written back. Few tools note an access, so this mostly "
        "measures age.",
    ),
    SUPERSEDED: StoreRule(
        "Superseded but still live",
        "review",
        "A live memory supersedes this one, so a search returns both the old answer and the new.",
    ),
    COPY: StoreRule(
        "Copy of a memory",
        "review",
        "An older memory of the project has the same text, but for spacing and case. "
        "A merge keeps the tags, references and links of both, and archives the copy.",
    ),
    NEAR_COPY: StoreRule(
        "Near-copy of a memory",
        "hint",
        "An older memory of the project seems to say the same in other words. Memories that are "
        "linked, that name different things, or that tell of different days are left alone. "
        "Without the sentence model, only those with one title or one text are compared.",
    ),
    DEAD_LINK: StoreRule(
        "Dead link",
        "review",
        "A relationship, a `[[link]]`, or a Markdown link to an id or a `.memory.md` file means no "
        "memory. The fix removes the relationship, and leaves the words of a link in prose. "
        "If another memory has the link's file name, you may choose to point the link at that.",
    ),
    CODE_GONE: StoreRule(
        "Code that is gone",
        "review",
        "A code reference names a file that the working folder's repository lacks, or a symbol "
        "that its file lacks. Only the memories of that repository's project are checked.",
    ),
    CODE_RENAMED: StoreRule(
        "Code that was renamed",
        "review",
        "Git shows the new name of a code reference's file or symbol. A store serves every "
        "branch, so a person decides whether to follow.",
    ),
    MISFILED: StoreRule(
        "Folder and namespace disagree",
        "review",
        "The file lies in the folder of another namespace, so a search by folder misses it. "
        "Move the file, or take the namespace from the folder.",
    ),
    DERIVED_FROM_LATER: StoreRule(
        "Derived from a later memory",
        "review",
        "It was created before the memory that it claims to come from. The link may be the wrong "
        "way round, or one of the dates is wrong.",
    ),
    CONTRADICTION: StoreRule(
        "Possible contradiction",
        "hint",
        "An older memory of the project says much the same, but the two differ by a negation, a "
        "number, an opposite or a single word. Read both. Then link them as a conflict, let one "
        "supersede the other, or archive one. Memories that are linked are left alone.",
    ),
}
