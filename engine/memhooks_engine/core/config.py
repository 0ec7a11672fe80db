"""Reading `.memhooks.toml`, the settings that a team keeps at the root of its repository."""

import tomllib
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, get_args

from memhooks_engine.core.display import quoted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import read_text

# `existing` anchors files only in folders that have a hook; `everywhere` also creates hooks.
AnchorMode: TypeAlias = Literal["off", "existing", "everywhere"]

_KEYS_BY_TABLE = {"audit": ("select", "ignore"), "anchors": ("mode", "exclude")}


class ConfigError(EngineError):
    """A setting that cannot be used. Its message names the file."""

    def __init__(self, problem: object) -> None:
        super().__init__(f"{folders.SETTINGS}: {problem}")


@dataclass(frozen=True)
class AuditConfig:
    """Which audit rules run. Each name is a code, the beginning of one, or `ALL`."""

    select: tuple[str, ...] | None = None
    ignore: tuple[str, ...] = ()


@dataclass(frozen=True)
class AnchorConfig:
    """Whether the files that connected agents edit are recorded in generated cues."""

    mode: AnchorMode = "off"
    exclude: tuple[str, ...] = ()  # folders to leave out, as patterns of a `.gitignore`


@dataclass(frozen=True)
class Config:
    """The tables of `.memhooks.toml`."""

    audit: AuditConfig
    anchors: AnchorConfig


def read_config(root: str) -> Config:
    """The settings at `root`, or the defaults without a file. Raises ConfigError."""
    text = read_text(folders.absolute(root, folders.SETTINGS)) or ""
    if "\0" in text:
        raise ConfigError("the file is not UTF-8; it may have been saved as UTF-16")
    try:
        tables = tomllib.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise ConfigError(error) from None
    _check_names(tables)
    return Config(_audit(tables.get("audit", {})), _anchors(tables.get("anchors", {})))


def _check_names(tables: dict[str, Any]) -> None:
    """Refuse unknown tables and keys, which would otherwise be ignored without a word."""
    keys_of = {
        name: " and ".join(f"`{key}`" for key in keys) for name, keys in _KEYS_BY_TABLE.items()
    }
    for name, table in tables.items():
        if name not in _KEYS_BY_TABLE or not isinstance(table, dict):
            places = (f"{keys} go below a line `[{known}]`" for known, keys in keys_of.items())
            raise ConfigError(f"{quoted(name)} is no setting; {'; '.join(places)}")
        for key in table:
            if key not in _KEYS_BY_TABLE[name]:
                raise ConfigError(f"{quoted(key)} is no setting; [{name}] takes {keys_of[name]}")


def _audit(table: dict[str, Any]) -> AuditConfig:
    expected = 'codes, like ["MX207"]'
    select = _strings(table, "select", expected) if "select" in table else None
    return AuditConfig(select, _strings(table, "ignore", expected))


def _anchors(table: dict[str, Any]) -> AnchorConfig:
    mode = table.get("mode", "off")
    if mode not in get_args(AnchorMode):
        raise ConfigError('`mode` must be "off", "existing" or "everywhere"')
    patterns = _strings(table, "exclude", 'folders, like ["public", "src/pages"]')
    return AnchorConfig(mode, tuple(map(_folder_pattern, patterns)))


def _folder_pattern(text: str) -> str:
    """A folder as people type it, as a pattern of a `.gitignore`."""
    if "\\" in text:
        raise ConfigError(f"in `exclude`, write {quoted(text)} with `/` between folders")
    if text.strip() in ("", "!", ".", "./", "/") or ".." in text.split("/"):
        raise ConfigError(f"in `exclude`, {quoted(text)} is no folder below the root")
    return text.removeprefix(".") if text.startswith("./") else text


def _strings(table: dict[str, Any], key: str, expected: str) -> tuple[str, ...]:
    values = table.get(key, [])
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise ConfigError(f"`{key}` must be a list of {expected}")
    return tuple(values)
