"""Read and write a proposal's JSON: a list of actions that name cues by their ids.

The text comes from an agent, or from anyone who can write a file. So all of it is checked, and
each problem is worded so that its author can mend it.
"""

import contextlib
import json
import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence

from memhooks_engine.core.display import UNSAFE_IN_LINE, counted, listed, quoted, shorten, to_json
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import MAX_FILE_BYTES
from memhooks_engine.core.frontmatter.editing.editor import edit
from memhooks_engine.core.frontmatter.editing.operations import Append
from memhooks_engine.core.values import Fields, Value, is_list, is_mapping, is_number
from memhooks_engine.hooks.edits.builder import document_of
from memhooks_engine.hooks.edits.bulk import with_values
from memhooks_engine.hooks.edits.commands.notes import collapsed, note_fields
from memhooks_engine.hooks.pruning.actions import (
    Add,
    Delete,
    Keep,
    Merge,
    Move,
    ProposedAction,
    Reword,
    SetFields,
)
from memhooks_engine.hooks.pruning.clashes import clashes, why_stale
from memhooks_engine.hooks.pruning.ids import Cue, cues_in
from memhooks_engine.hooks.reading.checker import nearest_key
from memhooks_engine.hooks.reading.model import QUERIES
from memhooks_engine.hooks.reading.reader import read_hook
from memhooks_engine.hooks.reading.schema import CUE_FIELDS, Field, Shape
from memhooks_engine.hooks.reading.sources import HookSource

MAX_TEXT_LENGTH = 2000  # in characters, of a cue's text and of a reason

_FIELDS = {field.name: field for field in CUE_FIELDS}
# The keys that each kind of action needs, besides `do` and `reason`.
_REQUIRED_KEYS = {
    Delete.do: ("cue",),
    Keep.do: ("cue",),
    Merge.do: ("cue", "into"),
    Reword.do: ("cue", "text"),
    Move.do: ("cue", "to"),
    SetFields.do: ("cue",),
    Add.do: ("text", "to"),
}
_EXAMPLE = '{"do": "delete", "cue": "ID", "reason": "…"}'
# A line of JSON cannot start with a backtick, so this matches nothing in plain JSON.
_MARKDOWN_FENCE = re.compile(rb"^(?:\xef\xbb\xbf)? *```.*\n((?s:.*?))^ *```", re.MULTILINE)


class InvalidProposal(EngineError):
    """A proposal that is refused as a whole. `problems` has a line for each thing to mend."""

    def __init__(self, *problems: str) -> None:
        super().__init__("; ".join(problems))
        self.problems = problems


def read_proposal(source: HookSource, data: bytes) -> list[ProposedAction]:
    """The actions of a proposal about the hooks of `source`. Raises InvalidProposal."""
    known: dict[str, list[Cue]] = {}
    for hook in source.hooks():
        for cue in cues_in(hook):
            known.setdefault(cue.id, []).append(cue)
    actions: dict[int, ProposedAction] = {}  # by position, counted from 1
    problems: list[tuple[list[int], str]] = []
    for position, entry in enumerate(_entries(parse_json(data)), 1):
        try:
            action = read_action(entry, source.root, known)
        except InvalidProposal as error:
            problems += [([position], problem) for problem in error.problems]
            continue
        actions[position] = action
        if why := why_stale(source, action):
            problems.append(([position], why))
    positions = list(actions)
    for clash in clashes(list(actions.values())):
        problems.append(([positions[index] for index in clash.positions], clash.message))
    if problems:
        raise InvalidProposal(*(_with_positions(*problem) for problem in sorted(problems)))
    return list(actions.values())


def _with_positions(positions: list[int], problem: str) -> str:
    *others, last = map(str, positions)
    place = f"actions {listed(others)} and {last}" if others else f"action {last}"
    return f"{place}: {problem}"


def parse_json(data: bytes) -> Value:
    """Parse JSON, or the one block of it in a Markdown text. Raises InvalidProposal."""
    if len(data) > MAX_FILE_BYTES:
        raise InvalidProposal("it is larger than the limit of 4 MiB; send it in parts")
    blocks = list(_MARKDOWN_FENCE.finditer(data))
    if len(blocks) > 1:
        raise InvalidProposal(f"it has {len(blocks)} Markdown code blocks; send one JSON list")
    if blocks:  # Blank lines take the place of what comes before, so that line numbers hold.
        data = b"\n" * data.count(b"\n", 0, blocks[0].start(1)) + blocks[0][1]
    if not data.strip():
        raise InvalidProposal(f"it is empty; send a JSON list such as [{_EXAMPLE}]")
    try:
        value: Value = json.loads(data, object_pairs_hook=_without_repeated_keys)
    except json.JSONDecodeError as error:
        found = quoted(error.doc[error.pos :].partition("\n")[0].strip() or "the end")
        raise InvalidProposal(
            f"it is not valid JSON: {error}, at {found}; "
            "send one list, with double quotes, and without comments or trailing commas"
        ) from None
    except UnicodeDecodeError:
        raise InvalidProposal("it is not valid UTF-8; save it in that encoding") from None
    except (ValueError, RecursionError):
        raise InvalidProposal("it is nested too deeply, or has too long a number") from None
    return value


def _without_repeated_keys(pairs: list[tuple[str, Value]]) -> Fields:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            start = shorten(to_json(dict(pairs)), 80)
            raise InvalidProposal(f"{start} has {quoted(key)} twice; write an action for each")
    return dict(pairs)


def _entries(document: Value) -> list[Value]:
    """The list of actions. It may be wrapped in an object, and one action needs no list."""
    if is_mapping(document):
        if "do" in document:
            return [document]
        lists = [value for value in document.values() if is_list(value)]
        document = lists[0] if len(lists) == 1 else None
    if not is_list(document):
        raise InvalidProposal(f"it must be one JSON list of actions, such as [{_EXAMPLE}]")
    return document


def read_action(entry: Value, root: str, known: Mapping[str, Sequence[Cue]]) -> ProposedAction:
    """Read one action. `known` has the cues by their ids. Raises InvalidProposal."""
    if not is_mapping(entry):
        raise InvalidProposal(f"it must be an object, such as {_EXAMPLE}")
    reader = _ActionReader(entry, root, known)
    action = reader.read()
    if reader.problems:
        raise InvalidProposal(*reader.problems)
    return action


class _ActionReader:
    """Reads the keys of one action. For a bad one it notes the problem and gives a stand-in."""

    def __init__(self, entry: Fields, root: str, known: Mapping[str, Sequence[Cue]]) -> None:
        self.entry = entry
        self.root = root
        self.known = known
        self.problems: list[str] = []

    def read(self) -> ProposedAction:
        kind = self.entry.get("do")
        kind = kind.strip().lower() if isinstance(kind, str) else to_json(kind)
        if kind not in _REQUIRED_KEYS:
            found = f"is {quoted(kind)}" if "do" in self.entry else "is missing"
            raise InvalidProposal(f"`do` {found}; use one of {', '.join(_REQUIRED_KEYS)}")
        self.check_keys(kind)
        reason = ""
        if kind != Keep.do or self.entry.get("reason"):  # Only a keep needs none.
            reason = self.text("reason")
        match kind:
            case Keep.do:
                return Keep(self.cue("cue"), reason)
            case Delete.do:
                return Delete(self.cue("cue"), reason)
            case Merge.do:
                return Merge(self.cue("cue"), self.cue("into"), reason)
            case Reword.do:
                return Reword(self.cue("cue"), self.cue_text(), reason)
            case Move.do:
                return Move(self.cue("cue"), self.folder(), reason)
            case Add.do:
                return Add(self.cue_text(), self.folder(), self.values(), reason)
        if self.entry.keys().isdisjoint({*_FIELDS, "when"}):
            self.problems.append(f"`set` needs a field to set: {', '.join(_FIELDS)}")
        return SetFields(self.cue("cue"), self.values(), reason)

    def check_keys(self, kind: str) -> None:
        allowed = ("do", *_REQUIRED_KEYS[kind], "reason")
        if kind in (SetFields.do, Add.do):
            allowed = (*allowed, *_FIELDS, "when")
        for key in self.entry:
            if key not in allowed:
                meant = nearest_key(key, allowed)
                advice = f"write `{meant}`" if meant else f"it takes {', '.join(allowed)}"
                self.problems.append(f"`{kind}` has no key {quoted(key)}; {advice}")

    def string(self, key: str) -> str:
        """The value of a key that must hold some text."""
        value = self.entry.get(key)
        if isinstance(value, str) and value.strip():
            return value
        if value is None or isinstance(value, str):
            self.problems.append(f"`{key}` is missing or empty")
        else:
            self.problems.append(f"`{key}` must be one string, not {shorten(to_json(value))}")
        return ""

    def text(self, key: str) -> str:
        """Such a value as one line, within the limit."""
        text = collapsed(self.string(key))
        if len(text) > MAX_TEXT_LENGTH:
            limit = counted(MAX_TEXT_LENGTH, "character")
            self.problems.append(f"`{key}` is longer than the limit of {limit}; shorten it")
        return text

    def cue_text(self) -> str:
        text = self.text("text")
        if found := UNSAFE_IN_LINE.search(text):
            character = f"U+{ord(found[0]):04X}"
            self.problems.append(f"`text` has the invisible character {character}; remove it")
        return text

    def cue(self, key: str) -> Cue:
        """The cue whose id the key holds."""
        given = self.string(key).strip()
        cues = self.known.get(given.lower(), ())
        if len(cues) == 1:
            return cues[0]
        if cues:
            texts = " and ".join(quoted(cue.text) for cue in cues)
            self.problems.append(f"{texts} share the id {given}; change one with `memhooks edit`")
        elif given:
            self.problems.append(
                f"no cue has the id {quoted(given)}; take `{key}` from `memhooks cues`, "
                "and use the old id of a cue that this proposal rewords or moves"
            )
        return Cue(folders.ROOT, "")

    def folder(self) -> str:
        """The folder of `to`, which may also be given as its hook or as an absolute path."""
        given = self.string("to")
        name = None
        with contextlib.suppress(ValueError):  # It has a character that no path can have.
            path = os.path.normpath(os.path.join(self.root, given))
            if os.path.basename(path) == folders.HOOK:
                path = os.path.dirname(path)
            name = folders.relative(self.root, os.path.realpath(path))
        if name is None or ".git" in name.split("/"):
            self.problems.append(
                f"{quoted(given)} is outside the repository's files; "
                "give `to` from the root, such as `src/api`, or `.` for the root itself"
            )
        return name or folders.ROOT

    def values(self) -> Fields:
        """The cue fields that the action gives. Roles may stand under `when`, as in a hook."""
        given = dict(self.entry)
        if "when" in given:
            when = given["when"]
            if is_mapping(when) and list(when) == ["roles"] and "roles" not in given:
                given["roles"] = when["roles"]
            else:
                self.problems.append('`when` holds only roles; write "roles": ["reviewer"]')
        values = {}
        for name, field in _FIELDS.items():
            if name in given:
                try:
                    values[name] = _checked_value(field, given[name])
                except EngineError as error:
                    self.problems.append(f"`{name}` is {shorten(to_json(given[name]))}: {error}")
        return values


def _checked_value(field: Field, value: Value) -> Value:
    """A field's value as it is to be written. Raises if a hook with it would have a problem."""
    if value is None:
        return None
    if field.shape is Shape.WEIGHT:
        if isinstance(value, str):
            with contextlib.suppress(ValueError):
                value = float(value)
        if not (is_number(value) and 0 <= value <= 1):
            raise EngineError("give a number from 0 to 1, such as 0.5, or null for none")
        return float(value)
    if field.is_list and not is_list(value):
        raise EngineError('give a list, such as ["one", "two"], or [] for none')
    value = field.value_in(note_fields("?", {field.name: value}))
    sample = with_values({"query": "?"}, {field.name: value})
    text = edit(document_of(None), [Append((QUERIES,), sample)]).text
    if problems := read_hook(folders.ROOT, "", text).diagnostics:
        raise EngineError(problems[0].message)
    return value


def as_json(action: ProposedAction) -> Fields:
    """An action in the form that `read_action` reads."""
    entry: Fields = {"do": action.do}
    if not isinstance(action, Add):
        entry["cue"] = action.cue.id
    if isinstance(action, Merge):
        entry["into"] = action.into.id
    if isinstance(action, Reword | Add):
        entry["text"] = action.text
    if isinstance(action, Move | Add):
        entry["to"] = action.to
    if isinstance(action, SetFields | Add):
        entry |= action.values
    return entry | {"reason": action.reason}
