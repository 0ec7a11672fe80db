"""MX206: find cues that state facts at length, where a question belongs."""

import re
from collections.abc import Iterator

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.display import quoted
from memhooks_engine.hooks.audit.examples import cues
from memhooks_engine.hooks.audit.hook_context import HookContext, HookRule
from memhooks_engine.hooks.edits.moves import rewriting
from memhooks_engine.hooks.plans.resolver import Placed
from memhooks_engine.hooks.reading.cue_fields import as_fields
from memhooks_engine.hooks.reading.model import QUERIES

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)\s+|(?<=[。？])|\n\s*(?=[-*] )")
_REQUEST = re.compile(
    r"(?:recall|remember wh|retrieve|find|search|look|list|check|show|include|focus|summari[sz]e"
    r"|what|why|how|who|which|where)\b",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(
    r"\b(?:this|that|these|those|it|its|they|them|their|then|there|above|such|said|same|again"
    r"|else|the (?:fix|change|decision|issue|problem|incident|bug|outcome|result|cause|reason)"
    r"s?(?! (?:of|for|to|in|with)\b))\b",
    re.IGNORECASE,
)
_SUBJECT_WORD = re.compile(r"\w{4,}")
_NO_SUBJECT = frozenset(
    re.findall(
        r"\w+",
        """what which where when were have been does should could would will about with from still
        recall remember know learn learned happen happened next change changed decide decided
        anything something details context lessons went wrong need take""",
    )
)
_FEWEST_WORDS = 25


def find(context: HookContext) -> Iterator[Finding]:
    for cue in context.written_cues:
        if cue.text.count(" ") < _FEWEST_WORDS - 1:
            continue
        sentences = [part.strip() for part in _SENTENCE_END.split(cue.text) if part.strip()]
        asks = [s for s in sentences if s.endswith(("?", "？")) or _REQUEST.match(s)]
        words = sum(len(s.split()) for s in sentences) - sum(len(s.split()) for s in asks)
        if words >= _FEWEST_WORDS and (len(sentences) - len(asks) > 1 or words >= 40):
            question = " ".join(asks)
            facts = " ".join(s for s in sentences if s not in asks)
            rewording = context.rewording(cue, draft=question)
            fix = None
            if _stands_alone(question, facts) and question not in context.plan.queries:
                fields = as_fields(QUERIES, cue.value) | {"query": question}
                fix = context.fix(
                    "Keep only its question", rewriting(Placed(context.hook, cue), fields)
                )
            message = f"{quoted(cue.text)} states {words} words of fact; store them in memory"
            others = [rewording, context.deletion(cue)]
            yield context.finding(RULE, cue, cue.text, message, fix, alternatives=others)


def _stands_alone(question: str, facts: str) -> bool:
    """Whether the question makes sense without the facts, unlike "Why did that happen?"."""
    words = set(_SUBJECT_WORD.findall(question.lower())) - _NO_SUBJECT
    is_named = any(word[:5] in facts.lower() for word in words)
    return not _POINTS_BACK.search(question) and len(words) >= (1 if is_named else 3)


RULE = HookRule(
    "MX206",
    "Cue holds its own answer",
    grade="review",
    why=(
        "A cue is a question; its answer belongs in the memory store. Facts pasted here are sent "
        "on every call and go stale. Store them first: the fix drops them. Where the question "
        "would lose its subject with them, reword it."
    ),
    before={
        ".": cues(
            "In March the gateway timed out under load because the pool held ten connections.\n"
            "    We raised it to fifty and added a breaker in front of the card processor.\n"
            "    Why did checkout fail in March?"
        )
    },
    after={".": cues("Why did checkout fail in March?")},
    find=find,
    json_name="Pasted memory",
)
