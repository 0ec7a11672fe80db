import pytest

from memhooks_engine.core.frontmatter.reading.document import parse_document
from memhooks_engine.memories.migration.upgrade import upgrade
from memhooks_engine.memories.operations.edits import repair_for
from memhooks_engine.memories.reading.model import read_memory
from memhooks_engine.memories.reading.store import Store
from memhooks_engine.recall.word_search import WordIndex
from tests.memories.migration.test_migrate import NAMES, USES, migrate
from tests.support.memories import OTHER_ID, memory_text

CONFLICT = "<<<<<<< HEAD\nours: tokens\n=======\ntheirs: tokens\n>>>>>>> topic\n"


def repair(memory):
    return repair_for(Store("/", None, {}), memory, memory.problems[-1])


@pytest.mark.parametrize("parts", [(f"confidence: 1\n{CONFLICT}",), ("confidence: 1\n", CONFLICT)])
def test_an_unresolved_merge_is_named_and_left_alone(parts):
    memory = read_memory("m", memory_text(*parts), None)
    (error,) = memory.errors
    assert error.code == "MM041" and "unresolved merge" in error.message()
    result = upgrade(memory.text, NAMES, {})
    assert result.text is None and "unresolved merge" in result.error
    assert repair(memory) is None
    index = WordIndex()
    index.update("m", memory)
    assert index.search("tokens") == []


def test_a_second_block_is_joined_to_the_first():
    memory = read_memory("m", memory_text(body="---\ntags: [a]\n---\nBody\n"), None)
    assert [(p.code, p.line) for p in memory.problems] == [("MM042", 8)]
    assert repair(memory)[1] == memory_text("tags: [a]\n")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (r'"Logs go to C:\temp\new"', "backslash"),
        (r'"Logs go to C:\Users"', "backslash"),
        (r'"Match \d+"', "backslash"),
        ("*args are tuples", "`*`"),
        ("**Never** retry", "`*`"),
        ("Revert PR #12", "`#12`"),
        ("#1 rule", "`#`"),
    ],
)
def test_a_misread_title_names_its_cause_and_is_repaired(typed, cause):
    memory = read_memory("m", memory_text(title=typed), None)
    assert cause in memory.problems[-1].message()
    repaired = repair(memory)[1]
    assert parse_document(repaired).root.to_value()["title"] == typed.strip('"')
    assert not read_memory("m", repaired, None).problems


def test_migration_cuts_no_text_at_a_hash(repo):
    repo.write("other.memory.md", memory_text(id=OTHER_ID, title="Revert PR #12"))
    label = "    label: see issue #7\n"
    path = repo.write("m.memory.md", memory_text(f"{USES}{label}tags:\n  - #urgent\n"))
    said = migrate(repo, ".", "--apply").stdout
    assert label in path.read_text() and "[Revert PR #12](" in path.read_text()
    for field, cut in (("relationships[0].label", "#7"), ("tags[0]", "#urgent"), ("title", "#12")):
        assert f"{field} ends before `{cut}`" in said


def test_migration_keeps_the_text_of_a_wiki_link_in_the_frontmatter():
    target = f'"[[{OTHER_ID}|Why we chose it]]"'
    result = upgrade(memory_text(f"relationships:\n- type: uses\n  target: {target}\n"), NAMES, {})
    assert target in result.text and "would be lost" in result.notes[0]
