"""A dead link is repaired safely only on proof."""

import pytest

from memhooks_engine.memories.audit.run import audit_store
from tests.support.stores import memory, store_at

HOME = "acme/shop/_semantic"
OLD = f"{HOME}/decisions/overview.memory.md"
SOURCE = f"{HOME}/knowledge/db.memory.md"
LINK = "[why](../decisions/overview.memory.md)"


def start(repo, link=LINK):
    repo.write(OLD, memory(1, "Why Postgres", "It has transactions."))
    repo.write(SOURCE, memory(2, "Database", f"See {link}."))
    repo.commit()


def link_findings(repo):
    return audit_store(store_at(repo), ["MM101", "MM206"]).findings


def fixed(repo, name=SOURCE):
    repo.run(".", "--fix", program="mnemonic-audit")
    return (repo.path / name).read_text().splitlines()[-1]


@pytest.mark.parametrize("committed", [False, True])
@pytest.mark.parametrize(
    ("link", "mended"),
    [(LINK, "[why](../decisions/pg.memory.md)"), ("[[overview.memory]]", "[[pg.memory]]")],
)
def test_a_renamed_memory_is_followed(repo, committed, link, mended):
    start(repo, link)
    (repo.path / OLD).unlink()
    repo.write(f"{HOME}/decisions/pg.memory.md", memory(1, "Postgres", "All new words. " * 40))
    if committed:
        repo.commit()
    assert fixed(repo) == f"See {mended}."


def test_a_link_is_mended_when_its_own_file_was_moved(repo):
    start(repo)
    repo.git("mv", SOURCE, f"{HOME}/db.memory.md")
    assert fixed(repo, f"{HOME}/db.memory.md") == "See [why](decisions/overview.memory.md)."


def test_a_namesake_is_only_offered_even_if_git_sees_a_rename(repo):
    start(repo)
    (repo.path / OLD).unlink()
    repo.write(
        f"{HOME}/entities/overview.memory.md", memory(3, "Why Kafka", "It has transactions.")
    )
    repo.commit()
    assert fixed(repo) == f"See {LINK}."
    (finding,) = link_findings(repo)
    assert finding.code == "MM206"
    assert [fix.title for fix in finding.fixes] == [
        "Remove the link",
        "Point the link at `Why Kafka`",
    ]
