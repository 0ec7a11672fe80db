"""One line in the table of fields is all that a new field of cues needs."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import memhooks_engine
from tests.support.repository import cues

LAST_FIELD = '    Field("backends", Shape.SETTINGS, adds_to_hook=True),\n'
NEW_FIELDS = (
    '    Field("owner", Shape.TEXT),\n'
    '    Field("confidence", Shape.WEIGHT),\n'
    '    Field("teams", Shape.WORDS, singular="team"),\n'
)
FORM_AND_TABLE = """
from memhooks_tui.hooks.panes.cue_columns import cue_columns
from memhooks_tui.widgets.inputs.fields import ENTRY_FORMS
print(*(field.label for field in ENTRY_FORMS["recall_queries"]))
print(*(name for column in cue_columns("bytes") for name in column.names))
"""


@pytest.fixture
def extended(tmp_path):
    """The environment in which programs use a copy of the engine that has three more fields."""
    package = tmp_path / "copy" / "memhooks_engine"
    shutil.copytree(Path(memhooks_engine.__file__).parent, package)
    schema = package / "hooks/reading/schema.py"
    schema.write_text(schema.read_text().replace(LAST_FIELD, LAST_FIELD + NEW_FIELDS))
    return os.environ | {"PYTHONPATH": str(package.parent)}


def test_new_fields_reach_commands_plans_checks_merges_and_the_app(repo, extended):
    def run(*arguments):
        return repo.run(*arguments, env=extended)

    repo.hook(".", cues("Why UTC"))
    repo.commit()
    run("note", "--query", "Why UTC", "--owner", "ann", "--confidence", "0.5", "--team", "web")
    [cue] = json.loads(run("explain", "--format", "json").stdout)["effective_queries"]
    assert (cue["owner"], cue["confidence"], cue["teams"]) == ("ann", 0.5, ["web"])
    assert "owner: ann  confidence: 0.5  teams: web" in run("explain").stdout
    assert "+owner: ann; +confidence: 0.5; teams +web" in run("diff", "HEAD").stdout

    repo.hook("a", cues("{query: Why UTC, owner: bob, teams: [ops]}"))
    warnings = run("move", "--cwd", "a", "--query", "Why UTC", "--to", ".").stderr
    assert "keeps owner ann, not bob" in warnings
    assert "gains teams ops" in warnings
    run("edit", "--query", "Why UTC", "--clear", "owner")
    assert "owner" not in repo.text()

    repo.hook("a", cues("{query: Who, owner: [bob], confidence: 2}"))
    problems = json.loads(run("validate", "--format", "json").stdout)
    assert [problem["code"] for problem in problems] == ["MH025", "MH004"]

    app = subprocess.check_output([sys.executable, "-c", FORM_AND_TABLE], env=extended, text=True)
    assert {"Owner", "Confidence", "Teams", "owner", "confidence", "team"} <= set(app.split())
