"""How a memory ages. Only dates in the file count, since a clone resets every mtime."""

import contextlib
import re
from datetime import datetime, timedelta
from typing import NamedTuple

from memhooks_engine.core.values import Value, is_number
from memhooks_engine.memories.reading import checks, mif
from memhooks_engine.memories.reading.checks import Entries

_DAY_ALONE = re.compile(r"\d{4}-\d\d-\d\d")


class Lifetime(NamedTuple):
    """When a memory was made, changed and used, when it expires, and how it decays."""

    created: datetime | None = None
    modified: datetime | None = None
    expires: datetime | None = None
    expiry_key: str = ""  # the key of `temporal` that says so, as it is spelled
    used: datetime | None = None  # when it was last accessed, or else created
    model: str = ""  # empty unless it decays
    half_life: timedelta | None = None
    stored: float = 1.0

    def strength(self, now: datetime) -> float | None:
        """What is left of it at `now`, from 0 to 1; None for a memory that does not decay."""
        if not (self.model and self.half_life and self.used):
            return None
        age = max(0.0, (now - self.used) / self.half_life)
        factors = {"linear": max(0.0, 1 - age), "step": float(age < 1)}
        return min(self.stored, factors.get(self.model, 0.5**age))


def lifetime_of(top: Entries) -> Lifetime:
    """Read a memory's dates and decay settings from its frontmatter."""
    mappings = checks.nested_mappings(top)
    temporal = mappings["temporal",]
    decay = mappings["temporal", "decay"]

    def first(*places: tuple[Entries, str]) -> Value:
        values = (checks.value_in(entries, key) for entries, key in places)
        return next((value for value in values if value is not None), None)

    def time(entries: Entries, key: str) -> datetime | None:
        return checks.moment_of(checks.node_in(entries, key))

    created = time(top, "created")
    accessed = time(temporal, checks.either_spelling(temporal, "last_accessed"))
    model = first((decay, "model"), (top, "decay_model"))
    stored = first((decay, "currentStrength"), (decay, "strength"), (top, "strength"))
    expires, expiry_key = min(_ends(temporal, created), default=(None, ""))
    return Lifetime(
        created,
        time(top, "modified"),
        expires,
        expiry_key,
        accessed or time(top, "last_accessed") or created,
        model.lower() if type(model) is str and model.lower() != "none" else "",
        mif.duration(first((decay, "halfLife"), (decay, "half_life"), (top, "half_life"))),
        stored if is_number(stored) and 0 <= stored <= 1 else 1.0,
    )


def _ends(temporal: Entries, created: datetime | None) -> list[tuple[datetime, str]]:
    """Each time at which it expires, with the key that says so."""
    ends = []
    key = checks.either_spelling(temporal, "valid_until")
    with contextlib.suppress(OverflowError):  # Past the year 9999 is never.
        if until := checks.moment_of(checks.node_in(temporal, key)):
            is_day = _DAY_ALONE.fullmatch(str(checks.value_in(temporal, key)))
            ends.append((until + timedelta(days=1, seconds=-1) if is_day else until, key))
    with contextlib.suppress(OverflowError):
        if created and (ttl := mif.duration(checks.value_in(temporal, "ttl"))):
            ends.append((created + ttl, "ttl"))
    return ends
