"""English word stems and stop words, for everything that compares texts by their words."""

import functools
import re

import snowballstemmer

STOP_WORDS = frozenset(
    """a about after all an and any are as at be been before but by can could did do does each
    every for from had has have here how i if in into is it its may must never no not of off on or
    our out per s should so still t than that the their then there these they this to up us was we
    were what when where which while who why will with without would""".split()
)
_INFLECTION = re.compile(r"(?:ie[sd]|y?ings?|e[sd]|[sdey])$")
_BRITISH_ENDING = re.compile(r"(?<=\w{3})(?:is(?=ation|$)|our$)")


@functools.lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """The Snowball stem of a word in lower case: "deploy" for "deployed" and "deployment"."""
    # A stemmer holds the word that it works on, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))


def uninflected(word: str) -> str:
    """A key that the forms of one word share, in British and American spelling.

    Unlike `stem`, it keeps derived words apart: "customers" is "customer", but not "custom".
    Use it where equal keys are taken to mean the same.
    """
    root = stem(word)
    shared = len(root)
    while not word.startswith(root[:shared]):  # A stem may end otherwise, as "happi" does.
        shared -= 1
    ending = word[shared:]
    ending = ending.removeprefix(root[-1:])  # the doubled letter of "pinned"
    key = root + _INFLECTION.sub("", ending)
    return _BRITISH_ENDING.sub(lambda found: "iz" if found[0] == "is" else "or", key)
