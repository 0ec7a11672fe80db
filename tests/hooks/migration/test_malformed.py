"""Values of the wrong type neither stop a migration nor are read as something else."""

import pytest

from memhooks_engine.hooks.migration.convert import convert
from memhooks_engine.hooks.migration.decisions import Choices
from memhooks_engine.hooks.migration.migrator import Migrator
from memhooks_engine.hooks.plans.resolver import EMPTY
from memhooks_engine.hooks.reading.generated import scoped_text
from memhooks_engine.hooks.reading.model import GENERATED_QUESTION
from tests.hooks.migration.test_hand_edits import migrated
from tests.hooks.migration.test_migrate import block, v1
from tests.hooks.migration.test_old_blocks import with_note
from tests.support.repository import cues, hook_text


def below(repo, parent, child):
    repo.hook(".", parent)
    repo.write("a/MEMHOOKS.md", child)
    return Migrator(repo.tree(), Choices()).outcome("a")


@pytest.mark.parametrize("settings", ["text", "5", "[a]"])
def test_a_parents_settings_are_no_mapping(repo, settings):
    outcome = below(repo, f"backends: {{hindsight: {settings}}}\n", v1("memory_types: [world]\n"))
    assert outcome.text == hook_text("backends:\n  hindsight:\n    memory_types: [world]\n")


@pytest.mark.parametrize("settings", ["memory_types", "5"])
def test_a_cue_merges_with_one_whose_settings_are_no_mapping(repo, settings):
    parent = cues(f"{{query: Q, backends: {{hindsight: {settings}}}}}")
    outcome = below(repo, parent, v1(cues("query: Q\n    memory_types: [world]")))
    assert outcome.text == hook_text(cues("query: Q"))


@pytest.mark.parametrize("key", ["tags", "resources"])
def test_a_generated_cues_lone_word_is_not_split_into_letters(repo, key):
    repo.write("a.py")
    cue = cues(f'{{query: "{GENERATED_QUESTION}", {key}: word}}')
    migrated(repo, hook_text(cue, block("auto", "- `a.py`")))
    repo.run("migrate", "--apply")
    assert "word" in repo.json("explain")["effective_queries"][0][key]


def test_generated_cues_are_not_merged_at_the_cost_of_a_malformed_field(repo):
    twins = (f'{{query: "{text}", tags: word}}' for text in (GENERATED_QUESTION, scoped_text(".")))
    outcome = migrated(repo, hook_text(cues(*twins)))
    assert outcome.text is None and "`tags` must be a list" in outcome.problem


@pytest.mark.parametrize(
    "fields",
    [
        {"priority": "high"},
        {"entities": [{"name": "E", "salience": "low"}]},
        {"tags": 5},
        {"backends": ["x"]},
    ],
)
def test_a_malformed_note_that_is_mended_by_hand_is_compared(repo, fields):
    repo.write("MEMHOOKS.md", with_note(**fields))
    tree = repo.tree()

    proposed = convert(tree.hook("."), tree.root, ".", EMPTY, Choices(), tree.tracked).hook.text
    choices = Choices(edits={".": (proposed, hook_text(cues("Q?")))})
    (difference,) = Migrator(tree, choices).outcome(".").differences
    assert next(iter(fields)) in difference.what and "edited by hand" in difference.why


def test_a_notes_pages_are_named_as_json_spells_them(repo):
    outcome = migrated(repo, with_note(mental_models=[None, True]))
    assert 'name: "true"' in outcome.text and "None" not in outcome.text


@pytest.mark.parametrize(
    "text",
    [
        v1(f'recall_queries: !set ["{GENERATED_QUESTION}"]\n'),
        v1("recall_queries: !set [Q, Q]\n"),
        v1("bank: b\n").replace("---\n", "---\n!hook\n", 1),
    ],
)
def test_a_tagged_collection_is_migrated_or_refused(repo, text):
    outcome = migrated(repo, text)
    assert bool(outcome.problem) != bool(outcome.text)
