"""How guidance changed, sentence by sentence, so that wrapping its lines anew hides nothing."""

import re

from memhooks_engine.core.diffing import opcodes

_BREAK = re.compile(r"\n\s*\n|\n(?=[ \t]*(?:[-*+>|#]|\d+[.)] |```))|(?<=[^\d\s][.!?])\s+|(?<=。)")


def _sentences(text: str) -> list[str]:
    return [" ".join(part.split()) for part in _BREAK.split(text) if part.strip()]


def sentence_diff(before: str, after: str) -> tuple[str, ...]:
    """Each sentence that goes or comes, behind its sign."""
    old, new, lines = _sentences(before), _sentences(after), list[str]()
    for verb, old_start, old_end, start, end in opcodes(old, new):
        if verb != "equal":
            lines += [f"- {sentence}" for sentence in old[old_start:old_end]]
            lines += [f"+ {sentence}" for sentence in new[start:end]]
    return tuple(lines)
