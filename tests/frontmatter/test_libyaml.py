"""Our programs load only a part of ruamel.yaml, and must read as the whole of it does."""

import inspect
import runpy
import subprocess
import sys
from types import SimpleNamespace

import pytest
from ruamel.yaml import events

from memhooks_engine.frontmatter import quick_events

READING = """
import sys
from memhooks_engine import process
process.is_ours = {ours}
from memhooks_engine.frontmatter.parser import YamlError, parse_value
print("ruamel.yaml.main" in sys.modules)
for text in ["a: &x [!t b, {{c: 1}}]\\nd: *x", "a: 'open", "a: b\\n- c", "a: \\x01", "a: [b?, c]"]:
    try:
        print(parse_value(text))
    except YamlError as error:
        print(error, error.offset)
from ruamel.yaml import YAML
print(YAML().load("a: [b]"), YAML(typ="safe", pure=process.is_ours).load("c: d"))
"""


def test_values_and_faults_are_the_same_and_the_library_still_works():
    alone, whole = (
        subprocess.check_output([sys.executable, "-c", READING.format(ours=ours)], text=True)
        for ours in (True, False)
    )
    assert alone.removeprefix("False") == whole.removeprefix("True")
    assert alone.count("invalid YAML") == 2 and alone.endswith("{'a': ['b']} {'c': 'd'}\n")


@pytest.mark.parametrize("name", ["ScalarEvent", "MappingStartEvent", "SequenceStartEvent"])
def test_an_event_is_what_the_installed_library_would_make(name):
    quick_events.install(copy := SimpleNamespace(**runpy.run_path(events.__file__)))
    kinds = getattr(copy, name), getattr(events, name)
    ours, theirs = (
        {key: each.default for key, each in inspect.signature(kind).parameters.items()}
        for kind in kinds
    )
    assert list(ours.items()) == list(theirs.items())
    assert kinds[0](*ours).__getstate__() == kinds[1](*theirs).__getstate__()
