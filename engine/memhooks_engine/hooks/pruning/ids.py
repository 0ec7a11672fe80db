"""Short ids for cues, and a record of a cue that shows whether it has changed since."""

import base64
import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, field

from memhooks_engine.hooks.edits.refs import Ref
from memhooks_engine.hooks.reading.model import QUERIES, Hook, Item


def cue_id(folder: str, text: str, occurrence: int = 0) -> str:
    """The id of a cue, such as `cq4mzk7ta`. It depends on nothing but the arguments.

    Where a hook lists a text several times, the later copies end in `-2`, `-3` and so on, so that
    one copy can be deleted. The leading letter keeps an id from being read as a number.
    """
    name = "c" + _short_hash([folder, text])
    return f"{name}-{occurrence + 1}" if occurrence else name


def _short_hash(value: object) -> str:
    """40 bits: about one in 1,800 repositories of 35,000 cues has two that share them."""
    digest = hashlib.sha256(json.dumps(value, sort_keys=True).encode()).digest()
    return base64.b32encode(digest[:5]).decode().lower()


@dataclass(frozen=True)
class Cue:
    """A cue as it was when someone decided about it. Two are equal if they have one id."""

    folder: str
    text: str
    occurrence: int = 0  # which of its hook's cues with that text
    # A hash of its other fields, and of how many copies its hook has.
    version: str = field(default="", compare=False)

    @classmethod
    def of(cls, hook: Hook, item: Item) -> "Cue":
        """One cue of a hook, as it is now."""
        occurrence = Ref.to(hook, QUERIES, item).occurrence
        copies = len(hook.by_text()[item.text])
        fields = {key: value for key, value in item.fields.items() if key != "query"}
        return cls(hook.folder, item.text, occurrence, _short_hash([fields, copies]))

    @property
    def id(self) -> str:
        return cue_id(self.folder, self.text, self.occurrence)

    @property
    def ref(self) -> Ref:
        return Ref(self.folder, QUERIES, self.text, self.occurrence)


def cues_in(hook: Hook) -> Iterator[Cue]:
    """A `Cue` for each of `hook.queries`, in the same order."""
    return (Cue.of(hook, item) for item in hook.queries)
