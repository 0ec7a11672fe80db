"""Recognise the text that the old tools wrote themselves, so that migration can drop it.

One word's difference makes it a person's, and then it stays.
"""

import functools
import hashlib
import re
from collections.abc import Iterable

_LINES = (
    "## Auto-maintained recall anchors",
    "## In-session retrieval cues",
    "Before substantive work here, recall prior **decisions, constraints, failures, fixes, "
    "rejected approaches, and unresolved issues** involving:",
)
# A block's closing line, in releases 0.2, 0.4 and 0.5.0.
_SENTENCES = (
    "These are retrieval cues, not memory contents.",
    "If this turn establishes a durable non-obvious decision, failure, constraint, or rejected "
    "approach, record one concise future-retrieval question with the MemHooks note helper before "
    "finishing.",
    "This deterministic path maintainer does not guess priority, role applicability, memory "
    "categories, connection emphasis, entity types, or entity salience.",
    "If this turn establishes a durable semantic cue, record it with the MemHooks note helper "
    "before finishing.",
    "This deterministic path maintainer does not guess semantic priority, agent roles, entities, "
    "resources, or backend-specific controls.",
    "The active agent may add a semantic cue when those details are actually known.",
    "Keep these as questions/cues; durable facts belong in the memory backend.",
    "These are routing cues only.",
    "`priority` ranks recall requests under context pressure; `when.roles` scopes applicability; "
    "`memory_types` classify memories; `connection_types` describe semantic/temporal/entity/causal "
    "emphasis; entity `type` and `salience` apply only to the entity.",
    "Durable facts belong in the memory backend.",
    "`priority`, `when.roles`, entities, resources, and tags are backend-neutral.",
    "Provider-native controls belong only under the cue's `backends.<provider>` object.",
    "Durable facts remain in the memory backend rather than in this file.",
)
# The comments in upstream's templates, by `_digest`, each with the keys that it describes.
_TEMPLATE_COMMENTS = {
    "fca8190c8d8d": ("knowledge_pages",),  # 0.1
    "1819d5835070": ("entities",),  # 0.1
    "67a24ec1dfd9": ("tags",),  # 0.1
    "9fba1a8e72eb": ("exclude",),  # 0.1
    "fad6c2e1fbfc": ("memory_types",),  # 0.3-draft
    "3bfc5f431e4c": ("entities",),  # 0.3-draft
    "56737d875e99": ("memory_types",),  # 0.3
    "390a77b90be9": ("connection_types",),  # 0.3
    "52449e77e2b9": ("mental_models", "knowledge_pages", "resources"),  # 0.3
    "4235845e5129": ("entities",),  # 0.3
    "9d9a6563f940": ("entities",),  # 0.4
    "0a71a191eba9": ("entities", "resources", "tags"),  # 0.5-draft
    "cddc26011bcd": ("backends",),  # 0.5-draft
    "20f1c76dab69": ("entities",),  # 0.5-draft
    "fffd2f6a2cec": ("resources",),  # 0.5-draft
    "c72ed5886357": ("tags",),  # 0.5-draft
    "d3727dd08f15": ("exclude",),  # 0.5-draft
    "b727fee71417": ("backends",),  # 0.5
}

_SPACE = r"(?=\s)[ \t]*+(?:\r?\n[ \t]*+)?"  # A formatter may have wrapped the line.


def _any_of(texts: Iterable[str]) -> str:
    return "(?:" + "|".join(_SPACE.join(map(re.escape, text.split())) for text in texts) + ")"


def around_boilerplate(prose: str) -> list[str]:
    """Split `prose` at lines of boilerplate, and drop boilerplate sentences from other lines."""
    if not prose.strip():
        return [prose]
    whole, partial = _patterns()
    return [partial.sub("", piece) for piece in whole.split(prose)]


@functools.cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """The patterns for whole lines of boilerplate, and for its sentences within a line."""
    sentence = _any_of(_SENTENCES)
    run = rf"{sentence}(?:{_SPACE}{sentence})*"
    return (
        re.compile(rf"^(?:{_any_of(_LINES)}|{run})[ \t]*+\r?\n", re.MULTILINE),
        re.compile(rf"^{run}[ \t]++|(?<=[.!?])[ \t]++{run}(?=\s)", re.MULTILINE),
    )


def described_by(comment: str) -> tuple[str, ...]:
    """The keys that these comment lines describe in a template; none if they are a person's."""
    return _TEMPLATE_COMMENTS.get(_digest(comment), ())


def _digest(comment: str) -> str:
    return hashlib.sha256(" ".join(comment.split()).encode()).hexdigest()[:12]
