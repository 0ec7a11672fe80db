"""Recognise vague cues, and cues such as "this module" whose subject depends on the folder."""

import re

from memhooks_engine.similarity.words import FRAME, Wording, stems_of

# Words that ask for something without saying what.
_UNSPECIFIC = stems_of(
    """anything everything something thing stuff else important relevant useful helpful notable
    interesting noteworthy information info context background history knowledge detail note fact
    overview summary status news tip hint advice insight lesson gotcha pitfall caveat quirk issue
    problem bug concern question decision decide change work aware mind careful learn learnt
    understand tell told said discuss forget wrong practice misc miscellaneous todo"""
)
# Words that fit any folder of any repository.
_GENERIC = (FRAME | _UNSPECIFIC) | stems_of(
    """other more much general generally overall special common usual basic current recent recently
    last latest lately previously before so far now today time worth matter watch look check want
    give show start done doing going new various etc code codebase project repo repository file
    folder directory module package area part component someone anyone one touch edit modify"""
)
_SET_PHRASES = re.compile(
    r"\b(?:(?:recall|relevant|past) memor(?:y|ies)|state of|key (?=\w+s\b)|last time"
    r"|from (?:earlier|previous|prior|past) (?:sessions|conversations))\b",
    re.IGNORECASE,
)
_ASKING = stems_of("know remember recall happen") | _UNSPECIFIC

_PLACE = re.compile(
    r"\b(?:this|these)\b(?! (?:project|repo|repository|codebase|year|quarter|month|week)\b)"
    r"|\bhere\b|\bthe current (?:folder|directory|module|package)\b"
    r"|\b(?:chang|touch|edit|modify)ing (?:it|them)\b"
    r"|这个|这里|此|本模块|\b(?:эт(?:от|ом|ого|ой)|здесь)\b",
    re.IGNORECASE,
)


def is_vague(text: str) -> bool:
    """Whether every word of a cue would fit any repository."""
    if not any(map(str.isalnum, text)):
        return True
    wording = Wording.of(_SET_PHRASES.sub("things ", text))
    if wording.capitalized or not wording.words or not _GENERIC.issuperset(wording.stems):
        return False
    if wording.stems[0] in ("why", "who"):  # Those want one answer, whatever their words.
        return False
    return FRAME.issuperset(wording.stems) or not _ASKING.isdisjoint(wording.stems)


def points_at_its_place(text: str) -> bool:
    """Whether it says "this module" or the like, and so asks something else in another folder."""
    return bool(_PLACE.search(text))
