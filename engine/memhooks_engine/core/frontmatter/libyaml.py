"""ruamel.yaml's C parser, and the classes of its events and errors.

Importing the parser imports all of ruamel.yaml, which is a sixth of an agent's `note`. Our own
programs give it only the modules that parsing uses. Another program may use the parser for more.
"""

import sys
from importlib import import_module
from importlib.machinery import PathFinder
from types import ModuleType

from memhooks_engine.core import process
from memhooks_engine.core.frontmatter import quick_events

# Of each of these the parser imports one name, an error; `True` if that error has marks.
_ONLY_FOR_AN_ERROR = {
    **dict.fromkeys(["scanner", "parser", "composer", "constructor"], True),
    **dict.fromkeys(["reader", "emitter", "serializer", "representer"], False),
}
_IS_ALONE = process.is_ours and "ruamel.yaml" not in sys.modules


def _lay_out_the_package() -> None:
    found = PathFinder.find_spec("ruamel.yaml", import_module("ruamel").__path__)
    assert found and found.submodule_search_locations
    package = sys.modules["ruamel.yaml"] = ModuleType("ruamel.yaml")
    package.__path__ = found.submodule_search_locations
    errors = import_module("ruamel.yaml.error")
    for part, has_marks in _ONLY_FOR_AN_ERROR.items():
        module = sys.modules[f"ruamel.yaml.{part}"] = ModuleType(part)
        name = f"{part.title()}Error"
        base = errors.MarkedYAMLError if has_marks else errors.YAMLError
        setattr(module, name, type(name, (base,), {}))


if _IS_ALONE:
    _lay_out_the_package()

from _ruamel_yaml import CParser  # noqa: E402
from ruamel.yaml import events  # noqa: E402
from ruamel.yaml.error import MarkedYAMLError, YAMLError  # noqa: E402

if _IS_ALONE:
    quick_events.install(events)
    # These copies are ours alone. Whatever imports ruamel.yaml later gets the whole of it, afresh.
    for loaded in [name for name in sys.modules if name.startswith("ruamel.yaml")]:
        del sys.modules[loaded]

__all__ = ["CParser", "MarkedYAMLError", "YAMLError", "events"]
