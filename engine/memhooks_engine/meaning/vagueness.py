"""Texts that name nothing to recall, and texts whose subject is wherever they stand."""

import re

from memhooks_engine.meaning.words import FRAME, Wording, stems_of

# Words that fit any folder of any repository.
_GENERIC = FRAME | stems_of(
    """anything everything something thing stuff else other more much general generally overall
    important relevant useful helpful interesting notable noteworthy special key main common usual
    basic big recent recently last latest lately previously before so far now today time
    information info context background history knowledge memory memories detail note notes fact
    overview summary status state update news tip hint advice insight lesson gotcha pitfall caveat
    quirk issue problem bug concern question decision decide change work worth aware mind matter
    careful watch look check learn learnt understand tell told say said think forget miss want give
    show find start done doing going wrong new practice misc miscellaneous various todo etc
    code codebase project repo repository file folder directory module package area part component
    app application system someone anyone people one agent touch edit modify""",
)
_SPECIFIC_TOGETHER = 4  # so many generic words start to say something
_PLACE = re.compile(
    r"\b(?:this|these)\b(?! (?:project|repo|repository|codebase|year|quarter|month|week)\b)"
    r"|\bhere\b|\bthe current (?:folder|directory|module|package)\b"
    r"|\b(?:chang|touch|edit|modify)ing (?:it|them)\b"
    r"|这个|这里|此|本模块|\b(?:эт(?:от|ом|ого|ой)|здесь)\b",
    re.IGNORECASE,
)
_SUBJECTS = stems_of(
    """memory state status update time key package file folder directory agent code module repo
    repository app application project component system note edit change check context history"""
)
_PLACES = stems_of("code codebase project repo repository folder directory module area")


def is_vague(text: str) -> bool:
    wording = Wording.of(text)
    if wording.capitalized or not wording.words:
        return not any(map(str.isalnum, text))
    if not all(word.stem in _GENERIC and not word.is_name for word in wording.words):
        return False
    own = [stem for stem in wording.stems if stem not in FRAME]
    # "How is state updated?" and "Where are keys kept?" ask about things that have plain names.
    asks_precisely = wording.stems[0] in stems_of("how why where when who")
    if asks_precisely and _SUBJECTS.intersection(own) - _PLACES and not points_at_its_place(text):
        return False
    return len(own) <= _SPECIFIC_TOGETHER and len(_SUBJECTS.intersection(own) - _PLACES) < 2


def points_at_its_place(text: str) -> bool:
    """As "this module" does: the same words ask about something else in another folder."""
    return bool(_PLACE.search(text))
