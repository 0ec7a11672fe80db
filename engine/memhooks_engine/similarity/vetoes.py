"""Signs that two texts ask different things, however close the model finds them.

The model knows what a text is about, but not what it asks: it puts "before" next to "after", and
one sentence next to itself with another subject.
"""

import functools
from collections.abc import Callable
from itertools import pairwise, product
from typing import TypeAlias

from memhooks_engine.similarity.rewording import NEGATIONS, is_opposite, swaps_sides
from memhooks_engine.similarity.words import BLANK, FRAME, Wording, stems_of, word_of

Closeness: TypeAlias = Callable[[str, str], float]  # the cosine of two words or short phrases

SYNONYM = 0.5  # From this cosine on, two words count as synonyms.
# The words between two bars exclude each other. Those that a slash joins mean the same.
_CONTRASTS = """before/ahead after|enable disable|start/begin/adopt stop/end/abandon/drop
    |add/create remove/delete/strip/drop|increase/raise/grow decrease/reduce/lower/shrink
    |minimum/min/least maximum/max/most|more less/fewer|first/oldest last/latest/newest|old new
    |allow/permit/accept/choose/approve forbid/forbidden/deny/reject/block
    |require/mandatory optional|current/currently original/originally
    |read write|input output|upload download|import export|importer exporter|send receive
    |push pull|open close/fix|login logout|startup shutdown|client server|producer consumer
    |frontend backend|public private/internal|internal external|local remote|inbound outbound
    |incoming outgoing|request response|success/succeed/pass failure/fail|fast/faster slow/slower
    |high low|large/big small|long short|hot/warm cold|soft hard|manual automatic|static dynamic
    |horizontal vertical|left right|above/over below/under|inside outside|buy sell|encode decode
    |encrypt decrypt|include exclude|upgrade downgrade|primary secondary/replica|parent child
    |development/dev staging production/prod|millisecond/ms second minute hour day week month year
    |hourly daily/nightly weekly monthly yearly|byte kb mb gb tb
    |on off|up down|single multi/multiple|keep/preserve/retain discard/drop/remove/delete/strip
    |major minor|first second third|cpu gpu|prefer avoid
    |monday tuesday wednesday thursday friday saturday sunday
    |january february march april june july august september october november december"""
_CONTRASTING_STEMS = [
    [stems_of(synonyms.replace("/", " ")) for synonyms in contrast.split()]
    for contrast in _CONTRASTS.split("|")
]
_NEGATING_PREFIXES = ("un", "de", "dis", "non", "in", "im", "a", "anti")
_OFF = NEGATIONS | stems_of("off disable deactivate stop skip suppress ignore")
_ANSWER_WANTED_BY = {
    **{word_of(word).stem: word for word in ("why", "when", "where")},
    **dict.fromkeys(stems_of("who whom whose"), "who"),
}
_AMOUNTS = stems_of("often long many much")
_DIRECTIONS = stems_of("to into over than instead before after")
# "What makes X slow?" asks why, and "What are the steps?" asks how.
_REASONS = stems_of("reason rationale purpose cause lead led motivate point")


def differ_plainly(ours: Wording, theirs: Wording, closeness: Closeness) -> bool:
    """Whether any of the signs shows that the two ask different things."""
    return (
        _has_other_subject(ours, theirs, closeness)
        or len({_answer_wanted(ours), _answer_wanted(theirs)} - {""}) > 1
        or not ours.shares_names_with(theirs)
        or _contrasts(ours, theirs)
        or _contrasts(theirs, ours)
        or _has_swapped_sides(ours, theirs)
    )


def _has_other_subject(ours: Wording, theirs: Wording, closeness: Closeness) -> bool:
    """Whether the two have one sentence pattern, filled in with a word that is no synonym."""
    if ours.outline != theirs.outline or len(ours.outline.replace(BLANK, "").split()) < 2:
        return False
    return any(
        one.stem != other.stem and closeness(one.written.lower(), other.written.lower()) < SYNONYM
        for one, other in zip(ours.words, theirs.words, strict=True)
    )


def _answer_wanted(wording: Wording) -> str:
    """The kind of answer that it wants, or nothing where its first words leave that open."""
    first, second = [*wording.stems, "", ""][:2]
    if first == "how":
        return "amount" if second in _AMOUNTS else "how"
    return "why" if second in _REASONS else _ANSWER_WANTED_BY.get(first, "")


def _subject_stems(wording: Wording) -> list[str]:
    return [stem for stem in wording.stems if stem not in FRAME]


def _has_swapped_sides(ours: Wording, theirs: Wording) -> bool:
    """Whether two things have changed sides, as in "A over B" and "B instead of A"."""
    one = _subject_stems(ours)
    other = _subject_stems(theirs)
    if ("by" in ours.stems) != ("by" in theirs.stems) and ours.passive != theirs.passive:
        return one == other and len(one) > 2  # "A calls B" and "A is called by B"
    our_targets = _direction_targets(ours)
    their_targets = _direction_targets(theirs)
    for our_target, their_target in product(
        our_targets - their_targets, their_targets - our_targets
    ):
        if _precedes(their_target, our_target, one) and _precedes(our_target, their_target, other):
            return True
    is_swap = len(one) == 3 and ours.passive == theirs.passive and swaps_sides(one, other)
    return is_swap or is_opposite(ours, theirs)


def _precedes(first: str, second: str, stems: list[str]) -> bool:
    return first in stems and second in stems and stems.index(first) < stems.index(second)


def _direction_targets(wording: Wording) -> set[str]:
    """The words that follow one such as "to", "over" or "before"."""
    stems = [stem for stem in wording.stems if stem in _DIRECTIONS or stem not in FRAME]
    return {stem for previous, stem in pairwise(stems) if previous in _DIRECTIONS} - _DIRECTIONS


def _is_switched_off(wording: Wording) -> bool:
    """Whether it negates without a "not", as "is off by default" does but "sign off" does not."""
    stems = set(wording.stems)
    return stems >= stems_of("disable") or stems >= stems_of("off default")


def _contrasts(wording: Wording, other: Wording) -> bool:
    """Whether a word that only it has excludes a word of the other text."""
    stems = set(other.stems)
    if _is_switched_off(wording) and stems.isdisjoint(_OFF):
        return True
    return stems.isdisjoint(NEGATIONS) and any(
        not stems.isdisjoint(opposites_of(stem)) for stem in wording.stems if stem not in stems
    )


@functools.lru_cache(maxsize=50_000)
def opposites_of(stem: str) -> frozenset[str]:
    """The stems that exclude this one, as "before" does "after" and "safe" does "unsafe"."""
    roots = (stem.removeprefix(prefix) for prefix in _NEGATING_PREFIXES if stem.startswith(prefix))
    opposites = {root for root in roots if len(root) > 3}
    for sides in _CONTRASTING_STEMS:
        if any(stem in side for side in sides):
            opposites.update(*(side for side in sides if stem not in side))
    return frozenset(opposites)


def has_word_in_other_term(ours: Wording, theirs: Wording) -> bool:
    """Whether a word is part of different terms, as in "index queue" and "search index"."""
    our_terms = _terms(ours)
    their_terms = _terms(theirs)
    return any(
        our_terms[stem].isdisjoint(their_terms[stem]) for stem in our_terms.keys() & their_terms
    )


def _terms(wording: Wording) -> dict[str, set[str]]:
    """For each word of its subject, the others that stand right beside it."""
    stems = iter(_subject_stems(wording))
    line = [next(stems) if place == BLANK else "" for place in wording.outline.split()]
    beside: dict[str, set[str]] = {}
    for one, other in filter(all, pairwise(line)):
        beside.setdefault(one, set()).add(other)
        beside.setdefault(other, set()).add(one)
    return beside
