"""Split a text into words: their stems, and the names and numbers that must match exactly."""

import functools
import re
import unicodedata
from typing import NamedTuple

import snowballstemmer

# Words that are not worth searching for.
STOP_WORDS = frozenset(
    """a about after all an and any are as at be been before but by can could did do does each
    every for from had has have here how i if in into is it its may must never no not of off on or
    our out per s should so still t than that the their then there these they this to up us was we
    were what when where which while who why will with without would""".split()
)
_INFLECTION = re.compile(r"(?:ie[sd]|y?ings?|e[sd]|[sdey])$")
_BRITISH_ENDING = re.compile(r"(?<=\w{3})(?:is(?=ation|$)|our$)")

# Scripts that are written without spaces: each character stands as a word.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"  # `\w` lacks them
_CODE = re.compile(r"[\d_./:+#@$€£%<>=(]|^-")
_CAMEL = re.compile(r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}")
_NO_LETTER = re.compile(r"\W+")
_PROSE = frozenset("and/or e.g i.e".split())
_THIS_PROJECT = re.compile(
    r" (?:in|for|on) (?:this|the|our) (?:project|repo|repository|codebase)\W*$"
)
_CAPITALIZED = re.compile(r"(?<=[^.?!:][ (\"'])(?!I\b)[A-Z]\w*")
_PASSIVE = re.compile(r"\b(?:is|are|was|were|been)\b")
# Words that carry no meaning at all. Unlike the stop words, they leave "not" and "why" in a text.
_FILLER = frozenset(
    """a an the our we i is are was were be been being do does did has have had please exactly
    really actually again ever just here that remind me 的 了 吗 呢""".split()
)
OF = "of"  # the stem of "in", "for", "about" and the like
NOT = "not"
BLANK = "_"  # stands in an outline for a word of the subject
_NUMBERS = "two three four five six seven eight nine ten eleven twelve".split()
# What the stemmer does not join: prepositions, numbers and irregular verbs.
_SAME_WORD = {
    **dict.fromkeys(["in", "for", "about", "regarding", "concerning"], OF),
    **{word: str(number) for number, word in enumerate(_NUMBERS, 2)},
    "which": "what",
    "cannot": NOT,
    "chose": "choose",
    "chosen": "choose",
    "broke": "break",
    "broken": "break",
    "built": "build",
    "made": "make",
    "kept": "keep",
    "wrote": "write",
    "written": "write",
    "ran": "run",
    "sent": "send",
    "found": "find",
    "known": "know",
    "went": "go",
    "gone": "go",
}
_MOST_CHARACTERS = 1000  # A longer text is no question.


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


class Word(NamedTuple):
    """One word of a text. A name is an identifier, a path or a number."""

    written: str
    stem: str  # empty for a word that carries no meaning; a name's is the name
    is_name: bool


@functools.lru_cache(maxsize=50_000)
def word_of(written: str) -> Word:
    """Classify one written word, and find its stem."""
    if written.startswith("`"):
        name = written.strip("` ").removesuffix("()")
        return Word(name, name, True)
    bare, apostrophe, ending = written.partition("'")
    word = NOT if apostrophe and ending.lower() == "t" else bare.casefold()
    if word != NOT and word not in _PROSE and (_CODE.search(bare) or _CAMEL.search(bare)):
        name = bare.removesuffix("()")
        return Word(name, name, True)
    if written.isupper() and written != "I" and word in _FILLER | {"in"}:  # as in "plan A"
        return Word(bare, word, False)
    if word in _FILLER:
        return Word(bare, "", False)
    word = _SAME_WORD.get(word, word)
    if word.isdigit():
        return Word(word, word, True)
    if word.isascii():
        word = uninflected(word)
    return Word(bare, word, False)


def _normalized(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).replace("’", "'")
    return text.lower() if text.isupper() else re.sub(r"^A\b", "a", text)


@functools.cache
def _word_pattern(only_ascii: bool) -> re.Pattern[str]:
    """The ranges above are slow to compile and to match, so ASCII has a pattern without them."""
    letter = r"\w" if only_ascii else rf"(?:[^\W{_UNSPACED}]|[{_MARKS}])"
    unspaced = "(?!)" if only_ascii else f"[{_UNSPACED}]"
    return re.compile(
        rf"""`[^`]{{1,200}}`
        | {unspaced}
        | (?<![\w-])--?{letter}+(?:-{letter}+)*  # a flag
        | (?:(?<![\w.])[./@$])?{letter}+(?:(?:[./]|::){letter}+)*(?:[+\#]+|'[a-zA-Z]+|\(\))?
        | [<>=%$€£]+ | !=""",
        re.VERBOSE,
    )


def _split(text: str) -> list[Word]:
    pattern = _word_pattern(text.isascii())
    return [word_of(written) for written in pattern.findall(text)]


def words_in(text: str) -> list[Word]:
    """The words of a text of any length, without those that carry no meaning."""
    return [word for word in _split(_normalized(text)) if word.stem]


def stems_of(words: str) -> frozenset[str]:
    """The stems of a list of words that spaces separate."""
    return frozenset(word_of(word).stem for word in words.split())


# Words that shape a question and leave its subject alone.
FRAME = stems_of(
    """what why how who whom whose when where whether to of on at by with from into as it its this
    these those there their them they you your my us and or so if than then any some all each can
    could should would will must may might need get make go use take come way step procedure process
    reason rationale purpose cause lead led behind motivate best good possible recall remember
    know past previous prior earlier up down out off handle deal apply implement keep happen
    involve hit see seen contain exist still already"""
)


def _in_outline(word: Word) -> str:
    """How a word shows in `Wording.outline`."""
    if word.stem:
        return word.stem if word.stem in FRAME else BLANK
    return "a" if word.written in ("a", "an", "the") else word.written.lower()


class Wording(NamedTuple):
    """A question taken apart into words, for comparing it with another."""

    words: tuple[Word, ...]  # without filler; none for a text that is too long to be a question
    passive: bool  # whether it has a form of "to be", and so may be in the passive voice
    capitalized: tuple[str, ...] = ()  # the words whose capital marks a proper name
    outline: str = ""  # its words of no subject, with a blank for each of the others

    @classmethod
    @functools.lru_cache(maxsize=40_000)  # The comparison and several rules ask in turn.
    def of(cls, text: str) -> "Wording":
        """Take a text apart."""
        if len(text) > _MOST_CHARACTERS:
            return cls((), False)
        text = _normalized(text)
        words = _split(_THIS_PROJECT.sub("", text))
        capitalized = _CAPITALIZED.findall(text)
        is_title = len(capitalized) * 3 > text.count(" ") * 2
        meant = tuple(word for word in words if word.stem)
        outline = " ".join(map(_in_outline, words))
        proper = () if is_title else tuple(capitalized)
        return cls(meant, bool(_PASSIVE.search(text)), proper, outline)

    @property
    def stems(self) -> list[str]:
        return [word.stem for word in self.words]

    @property
    def code(self) -> frozenset[str]:
        """The numbers and names that no prose could stand for."""
        return frozenset(w.stem for w in self.words if w.is_name and _CODE.search(w.stem))

    def shares_names_with(self, other: "Wording") -> bool:
        """Whether each text has all the identifiers, paths and numbers of the other."""
        return self._has_names_of(other) and other._has_names_of(self)

    def _has_names_of(self, other: "Wording") -> bool:
        """`WebSocket` may be written "websocket", but `userId` is not `UserId` or `userIds`."""
        own = {word.written for word in self.words}
        names = (word.stem for word in other.words if word.is_name)
        plain = {word.written.casefold() for word in self.words if not word.is_name}
        return all(name in own or name.casefold() in plain for name in names)


def is_readable(text: str) -> bool:
    """Whether it is in Latin letters. To the model, all texts in another script look alike."""
    return text.isascii() or all(
        "LATIN" in unicodedata.name(letter, "") for letter in text if letter.isalpha()
    )


def differ_only_in_form(one: str, other: str) -> bool:
    """Whether two texts differ only in case or punctuation, outside numbers and code."""
    letters = [_NO_LETTER.sub("", text).casefold() for text in (one, other)]
    return letters[0] == letters[1] and Wording.of(one).shares_names_with(Wording.of(other))
