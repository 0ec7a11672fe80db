"""Reasons to review a cue that come from what it recalls. They are signs, never findings.

No fixed score tells a hit from a miss, so each cue is compared with the others. The limits favour
missing a case over a false alarm. Shared words alone are too weak to compare cues by.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from statistics import median

from memhooks_engine.core.display import counted, quoted
from memhooks_engine.hooks.plans.resolver import Resolver
from memhooks_engine.hooks.pruning.ids import Cue, cues_in
from memhooks_engine.hooks.pruning.queue import Kind, Reason
from memhooks_engine.hooks.reading.generated import is_written
from memhooks_engine.hooks.reading.sources import HookSource
from memhooks_engine.recall.interface import Answer, RecallRequest

NOTHING = "Recalls nothing"
DISTANT = "Recalls only poor matches"
SAME = "Recalls the same as another cue"

# A sign that more of the cues share says more about the memories, and moves no cue up the queue.
_RARE_SHARE = 0.2
_CLEARLY_LOWER = 0.75  # A score below this share of another is clearly lower.
_MOST_LEADING = 3
_LEAST_FOR_TWINS = 0.3  # Cues that match worse often share their nearest memory by chance.


@dataclass
class RecallSigns:
    """What asking every cue adds to the review queue."""

    reasons: dict[Cue, list[Reason]] = field(default_factory=dict)
    twins: dict[Cue, Cue] = field(default_factory=dict)  # another cue with the same memories
    checked: list[str] = field(default_factory=list)
    not_checked: list[str] = field(default_factory=list)

    @classmethod
    def unknown(cls, why: object) -> "RecallSigns":
        """No reasons, and a note on why the cues were not asked."""
        return cls(not_checked=[f"what the cues recall: {why}"])


def cue_requests(source: HookSource) -> dict[Cue, RecallRequest]:
    """The request for each written cue, as it is asked in its own folder."""
    resolver = Resolver(source)
    requests = {}
    for hook in source.hooks():
        if hook.errors:
            continue
        plan = resolver.plan(hook.folder)
        for cue, item in zip(cues_in(hook), hook.queries, strict=True):
            if is_written(item):
                requests[cue] = RecallRequest.of_cue(plan, item)
    return requests


def recall_signs(
    answers: Mapping[Cue, Answer], backend: str, name: Callable[[Cue], str]
) -> RecallSigns:
    """Compare the answers of all cues. `name` says how a reason refers to another cue."""
    asked = {cue: answer for cue, answer in answers.items() if not answer.not_asked}
    signs = RecallSigns()
    for cue, reason in _weak_cues(asked):
        signs.reasons[cue] = [reason]
    comparable = {
        cue: answer
        for cue, answer in asked.items()
        if cue not in signs.reasons and _is_good_match(answer)
    }
    for cue, twin, kind in _twins(comparable, _rare_limit(len(asked))):
        signs.twins[cue] = twin
        text = f"recalls the same memories as {name(twin)}"
        signs.reasons[cue] = [Reason(kind, SAME, text, other=twin)]
    if asked:
        signs.checked.append(f"what {counted(len(asked), 'cue')} would recall from {backend}")
    refusals = Counter(answer.not_asked for answer in answers.values() if answer.not_asked)
    for why, count in refusals.items():
        signs.not_checked.append(f"what {counted(count, 'cue')} would recall: {why}")
    return signs


def best_score(answer: Answer) -> float | None:
    """The score of the closest memory: 0 without any, and None if the backend gives no scores."""
    scores = [memory.score for memory in answer.memories if memory.score is not None]
    return max(scores, default=None if answer.memories else 0)


def why_nothing(answer: Answer) -> str:
    """Say why an answer that was given has no memories. It continues "This cue ..."."""
    if answer.withheld:
        return f"recalls only what {quoted(answer.withheld[0].excluded_by)} excludes"
    if answer.ranked_by == "words":
        return "shares no word with any memory, though one may answer it in other words"
    return "recalls nothing, perhaps because its memory is not written yet"


def _rare_limit(cues: int) -> float:
    """The most cues that may share a sign, if it is to set them apart."""
    return max(cues * _RARE_SHARE, 1)


def _weak_cues(asked: Mapping[Cue, Answer]) -> Iterator[tuple[Cue, Reason]]:
    """The cues that recall nothing, or memories far less close than those of the others."""
    best = {cue: best_score(answer) for cue, answer in asked.items()}
    scores = sorted(score for score in best.values() if score is not None)
    usual = median(scores) if scores else 0
    for cue, answer in asked.items():
        score = best[cue]
        if score is None:
            continue
        is_rare = bisect_right(scores, score) <= _rare_limit(len(asked))
        kind = Kind.SIGN if is_rare else Kind.RELATED
        stands_out = is_rare and score < usual * _CLEARLY_LOWER and answer.ranked_by != "words"
        if not answer.memories:
            yield cue, Reason(kind, NOTHING, why_nothing(answer))
        elif stands_out or answer.finds_nothing_close:
            others = f"against {usual:.0%} for the typical cue" if is_rare else "like many others"
            figures = f"at best {max(score, 0):.0%}, {others}"
            yield cue, Reason(kind, DISTANT, f"recalls only poor matches ({figures})")


def _is_good_match(answer: Answer) -> bool:
    """Whether an answer is close enough to say what its cue is about."""
    score = best_score(answer)
    return answer.ranked_by != "words" and (score is None or score >= _LEAST_FOR_TWINS)


def _twins(answered: Mapping[Cue, Answer], rare_limit: float) -> Iterator[tuple[Cue, Cue, Kind]]:
    """Pair each cue with one in other words whose leading memories are the same."""
    groups: dict[frozenset[str], list[Cue]] = {}
    for cue, answer in answered.items():
        groups.setdefault(_leading(answer), []).append(cue)
    for first, *others in groups.values():
        reworded = [cue for cue in others if cue.text != first.text]
        if reworded:
            yield first, reworded[0], Kind.RELATED
        for cue in reworded:
            yield cue, first, Kind.NEAR if len(reworded) <= rare_limit else Kind.RELATED


def _leading(answer: Answer) -> frozenset[str]:
    """The ids of the first memories, without those that are clearly less close than the best."""
    floor = (best_score(answer) or 0) * _CLEARLY_LOWER
    leading = [each for each in answer.close if each.score is None or each.score >= floor]
    return frozenset(memory.id for memory in (leading or answer.close)[:_MOST_LEADING])
