"""A merge keeps the survivor's own values, and drops nothing unannounced."""

import pytest

from memhooks_engine.memories.operations import changes as operations
from tests.support.stores import applied, memory, urn

KEPT = "kept.memory.md"
GIVEN = "given.memory.md"
POOL = "The API keeps at most 20 database connections, since PgBouncer refuses more."


def merged(repo, kept, given):
    repo.write(KEPT, kept)
    repo.write(GIVEN, given)
    change = applied(repo, operations.merge, [GIVEN], KEPT)
    return (repo.path / KEPT).read_text(), "\n".join(change.notes)


def test_a_comment_above_the_title_is_taken_over(repo):
    given = memory(2, "Pool", POOL).replace("# Pool", "<!-- # checked in May -->\n# Pool")
    text, _ = merged(repo, memory(1, "Pool", POOL), given)
    assert text.endswith(f"# Pool\n\n{POOL}\n\n<!-- # checked in May -->\n")


def test_a_paragraph_with_the_same_words_is_left_out_and_named(repo):
    reworded = "Our API keeps at most 20 database connections since PgBouncer refuses more!"
    text, notes = merged(repo, memory(1, "Pool", POOL), memory(2, "Pool", reworded))
    assert text.endswith(f"# Pool\n\n{POOL}\n")
    assert reworded in notes


@pytest.mark.parametrize(
    ("other", "note"),
    [
        (POOL.replace("20", "50"), "may contradict each other (one gives 20, the other 50)"),
        (POOL.replace("keeps", "never keeps"), "differ by a negation"),
        (POOL.replace("API", "worker"), "are nearly the same"),
    ],
)
def test_a_paragraph_that_says_anything_else_stays_and_is_named(repo, other, note):
    text, notes = merged(repo, memory(1, "Pool", POOL), memory(2, "Pool", other))
    assert text.endswith(f"{POOL}\n\n{other}\n")
    assert note in notes


def test_each_value_that_is_not_taken_is_named(repo):
    repo.write("third.memory.md", memory(3, "Third"))
    link = f"relationships:\n  - {{type: uses, target: '{urn(3)}', strength: %s}}\n"
    kept = memory(1, "Pool", POOL, "provenance: {confidence: 0.6}\n" + link % 0.2)
    yaml = "provenance: {confidence: 0.9, agent: x} # a guess\ntags: db\n" + link % 0.7
    yaml += f"  - {{type: derived-from, target: '{urn(1)}'}}\n"
    given = memory(2, "Limits", POOL, yaml, "_semantic/knowledge").replace("# Limits", "# Sizes")
    text, notes = merged(repo, kept, given)
    assert "confidence: 0.6" in text and "strength: 0.2" in text
    for words in [
        "`title`: `Pool`, not `Limits`",
        "`namespace`: `_semantic/decisions`, not `_semantic/knowledge`",
        "`provenance.confidence`: `0.6`, not `0.9`",
        "`strength` of the link to `Third`: `0.2`, not `0.7`",
        ": provenance.agent, tags",
        "the heading `Sizes`",
        "the comment `# a guess`",
        "`derived-from` between the two",
    ]:
        assert words in notes
