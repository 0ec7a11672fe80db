"""Our programs load only a part of ruamel.yaml, and must read as the whole of it does."""

import json
import subprocess
import sys

TEXTS = [
    "a: &x [!t b, {c: 1}, !u {d: e}]\nf: *x\n? g\nh: |+\n  i\n\nj: &y 'k'\nl: [m: n, *y]",
    "%YAML 1.1\n--- !!map\na: [b?, c:d]\n...\n",
    "",
    "a: 1\n---\nb: 2",
    "a: 'open",
    "a: b\n- c",
    "a: \x01",
    "a: *nowhere",
    "[a]: b",
]
READING = """
import json, sys
from memhooks_engine.core import process
process.is_ours = sys.argv[1] == "alone"
from memhooks_engine.core.frontmatter.parser import YamlError, parse_yaml

def parts(node):
    slots = [name for kind in type(node).__mro__ for name in getattr(kind, "__slots__", ())]
    return {name: getattr(node, name) for name in slots}

print("ruamel.yaml.main" in sys.modules)
for text in json.load(sys.stdin):
    try:
        print(json.dumps(parse_yaml(text).root, default=parts))
    except YamlError as error:
        print("refused:", error, error.offset)
from ruamel.yaml import YAML
print(YAML().load("a: [b]"), YAML(typ="safe", pure=process.is_ours).load("c: d"))
"""


def test_nodes_and_faults_are_the_same_and_the_library_still_works():
    alone, whole = (
        subprocess.check_output(
            [sys.executable, "-c", READING, how], input=json.dumps(TEXTS), text=True
        )
        for how in ("alone", "whole")
    )
    assert alone.removeprefix("False") == whole.removeprefix("True")
    assert alone.count("refused:") == 6 and alone.endswith("{'a': ['b']} {'c': 'd'}\n")
