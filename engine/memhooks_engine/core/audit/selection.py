"""Which rules run: the root's settings file, and `--select` and `--ignore` on top of it."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from memhooks_engine.core.config import ConfigError, read_config
from memhooks_engine.core.display import quoted
from memhooks_engine.core.errors import EngineError


class Selection(NamedTuple):
    """Codes, beginnings of codes, or `ALL`."""

    select: Sequence[str] | None = None
    ignore: Sequence[str] = ()

    def within(self, family: str) -> "Selection":
        """Less what it says of the other audit: one file sets the rules of hooks and memories."""
        others = tuple({"MX", "MM"} - {family})
        select, ignore = (
            [n for n in names or () if not n.strip().upper().startswith(others)] for names in self
        )
        return Selection(select or (None if self.select else self.select), ignore)

    def applied(self, active: Collection[str], known: Collection[str]) -> list[str]:
        """`select` starts afresh. The longer of two matching names wins, and `ignore` a tie."""
        votes = sorted(
            (len(start), drops, start)
            for drops, names in enumerate((self.select or (), self.ignore))
            for start in (_start(name, known) for name in names)
        )
        on = dict.fromkeys(active if self.select is None else (), True)
        for _, drops, start in votes:
            on |= {code: not drops for code in known if code.startswith(start)}
        return [code for code in known if on.get(code)]


def _start(name: str, known: Collection[str]) -> str:
    start = name.strip().upper()
    if start == "ALL":
        return ""
    if not start or not any(code.startswith(start) for code in known):
        codes = f"{min(known)} to {max(known)}"
        raise EngineError(f"{quoted(name)} is no audit rule; `memhooks rule` lists them, {codes}")
    return start


def enabled_codes(root: str, known: Collection[str]) -> list[str]:
    """Select the `known` codes that the root's settings leave on."""
    config = read_config(root).audit
    try:
        return Selection(config.select, config.ignore).within(min(known)[:2]).applied(known, known)
    except EngineError as error:
        raise ConfigError(error) from None
