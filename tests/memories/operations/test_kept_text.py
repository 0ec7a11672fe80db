import pytest

from memhooks_engine.memories.operations import changes as operations
from memhooks_engine.memories.operations.prose import joined
from memhooks_engine.memories.reading.references import dead_links
from tests.support.stores import applied, memory, store_at, urn

HOME = "acme/shop/_semantic/decisions"
A, B, C = (f"{HOME}/{slug}.memory.md" for slug in "abc")
JOINS = {
    "part of a sentence": ("Never use tabs\n", "use tabs\n", "Never use tabs\n\nuse tabs\n"),
    "own heading": (
        "# A\n\n## Do\n\nRetry.\n\n## Avoid\n\nLocks.\n",
        "# B\n\nWhy.\n\n## Do\n\nRetry.\n\nLocks.\n",
        "# A\n\nWhy.\n\n## Do\n\nRetry.\n\nLocks.\n\n## Avoid\n\nLocks.\n",
    ),
    "new sections": (
        "## Do\n\nx\n\n## Relationships\n\n- uses [[c]]\n",
        "First.\n\n## New\n\ny\n\n## Do\n\n### Later\n\nz\n",
        "\nFirst.\n## Do\n\nx\n\n### Later\n\nz\n\n## New\n\ny\n\n"
        "## Relationships\n\n- uses [[c]]\n",
    ),
    "fences": (
        "Run:\n\n```\na\n\n# b\n```\n",
        "Run:\n\n```\nc\n\n# b\n```\n",
        "Run:\n\n```\na\n\n# b\n```\n\n```\nc\n\n# b\n```\n",
    ),
    "labels": (
        "x[^1] [d]\n\n[^1]: June.\n[d]: /a\n",
        "y[^1] [d] [e][d] `[d]`\n\n[^1]: July.\n[d]: /b\n",
        "x[^1] [d]\n\n[^1]: June.\n[d]: /a\n\n"
        "y[^1-2] [d][d-2] [e][d-2] `[d]`\n\n[^1-2]: July.\n[d-2]: /b\n",
    ),
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("case", JOINS)
def test_joined_prose_keeps_its_meaning(case, newline):
    ours, theirs, wanted = JOINS[case]
    ours = ours.replace("\n", newline)
    assert joined(ours, theirs, []) == wanted.replace("\n", newline)
    assert joined(ours, ours, []) == ours


def test_a_merge_keeps_remarks_and_strengths_and_names_what_it_leaves(repo):
    edges = f"- uses [C]({urn(3)}) for reconnects\n- supersedes [A]({urn(1)}) since July"
    fields = (
        f"summary: Short\nrelationships:\n  - type: uses\n    target: {urn(3)}\n    strength: 0.4\n"
    )
    repo.write(A, memory(1, "A", "Ours."))
    repo.write(B, memory(2, "B", f"## Relationships\n\nAsk ops.\n\n{edges}", fields))
    repo.write(C, memory(3, "C", "Other."))
    assert f"Not taken over from {B}: summary" in operations.merge(store_at(repo), [B], A).notes
    applied(repo, operations.merge, [B], A)
    text = (repo.path / A).read_text()
    assert text.endswith(f"Ask ops.\n\n{edges.replace('supersedes ', '')}\n")
    assert "strength: 0.4\n" in text and store_at(repo).problems == []


def test_tables_embeds_and_bold_titles_follow_a_retitle(repo):
    prose = "![[a]] ![[x.png]] [**Old**](a.memory.md)\n\n| x |\n|---|\n| [[a\\|Old]] |"
    repo.write(A, memory(1, "Old", "Text."))
    repo.write(B, memory(2, "B", prose))
    store = store_at(repo)
    assert dead_links(store, store.memories[B]) == {}
    applied(repo, operations.retitle, A, "In|out")
    wanted = "![[inout]] ![[x.png]] [**In|out**](inout.memory.md)"
    assert f"{wanted}\n\n| x |\n|---|\n| [[inout\\|In\\|out]] |" in (repo.path / B).read_text()


def test_a_picture_stays_in_view_after_a_move(repo):
    repo.write(f"{HOME}/plan.png", "x")
    repo.write(A, memory(1, "A", '![The plan](plan.png "big")'))
    applied(repo, operations.move, [A], "_semantic/knowledge")
    text = (repo.path / "acme/shop/_semantic/knowledge/a.memory.md").read_text()
    assert '![The plan](../decisions/plan.png "big")' in text


def test_links_by_a_defined_name_follow_too(repo):
    repo.write(A, memory(1, "Old", "Text."))
    repo.write(B, memory(2, "B", "[Old][db], [it][DB], [db] and `[db]`.\n\n[db]: a.memory.md"))
    applied(repo, operations.retitle, A, "New")
    wanted = "[New][db], [it][DB], [db] and `[db]`.\n\n[db]: new.memory.md\n"
    assert wanted in (repo.path / B).read_text()
    applied(repo, operations.delete, [f"{HOME}/new.memory.md"])
    assert (repo.path / B).read_text().rstrip().endswith("\nNew, it, db and `[db]`.")
