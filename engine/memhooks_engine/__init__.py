"""The engine behind `memhooks` and `memhooks-tui`. The names below are its supported interface."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks_engine.api import (
        Result,
        context,
        event,
        explain,
        init,
        note,
        prune,
        remove,
        validate,
    )
    from memhooks_engine.core.diagnostics import Diagnostic
    from memhooks_engine.core.errors import EngineError

__all__ = [
    "Diagnostic",
    "EngineError",
    "Result",
    "context",
    "event",
    "explain",
    "init",
    "note",
    "prune",
    "remove",
    "validate",
]

_MODULES = {"Diagnostic": "core.diagnostics", "EngineError": "core.errors"}

if not TYPE_CHECKING:  # Type checkers would take any misspelled name for an attribute.

    def __getattr__(name: str) -> object:
        """Imported on use, since an agent starts `memhooks` at every tool call."""
        from importlib import import_module

        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES.get(name, 'api')}"), name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
