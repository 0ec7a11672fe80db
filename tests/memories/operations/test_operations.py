import os
import re

import pytest

from memhooks_engine.core.errors import EditError
from memhooks_engine.core.writing.writer import commit
from memhooks_engine.memories.operations import changes as operations
from memhooks_engine.memories.operations import edits
from memhooks_engine.memories.operations.problem_changes import problem_changes
from memhooks_engine.memories.reading.store import open_store
from tests.support.stores import applied, identifier, memory, store_at, urn

HOME = "acme/shop/_semantic/decisions"
REDIS, NOTE = f"{HOME}/use-redis.memory.md", f"{HOME}/note.memory.md"
PROSE = "See [[use-redis]], [Use Redis](use-redis.memory.md#why) and `[[use-redis]]`."


@pytest.fixture
def shop(repo):
    repo.write(REDIS, memory(1, "Use Redis", "It is quick.", "tags: [cache]\n"))
    repo.write(NOTE, memory(2, "Note", PROSE, links=[("uses", "Use Redis", urn(1))]))
    return repo


def read(repo, name):
    return (repo.path / name).read_bytes().decode()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_title_takes_its_heading_file_and_links_along(shop, newline):
    for name in REDIS, NOTE:
        shop.write(name, read(shop, name).replace("\n", newline).encode())
    os.chmod(shop.path / REDIS, 0o600)
    note = read(shop, NOTE)
    applied(shop, operations.retitle, REDIS, "Use Valkey")
    new = f"{HOME}/use-valkey.memory.md"
    assert sorted(store_at(shop).memories) == [NOTE, new]
    assert f"# Use Valkey{newline}" in read(shop, new)
    assert re.search(rf"Z{newline}modified: [\d-]+T[\d:]+Z{newline}title: ", read(shop, new))
    assert os.stat(shop.path / new).st_mode & 0o777 == 0o600
    wanted = "See [[use-valkey]], [Use Valkey](use-valkey.memory.md#why) and `[[use-redis]]`."
    assert read(shop, NOTE) == note.replace(PROSE, wanted).replace("[Use Redis]", "[Use Valkey]")


def test_a_taken_name_is_never_overwritten(shop):
    redis = read(shop, REDIS)
    applied(shop, operations.retitle, NOTE, "Use Redis")
    applied(shop, operations.create, "Use Redis", "_semantic/decisions", "Mine.", ["acme", "shop"])
    assert read(shop, REDIS) == redis
    store = store_at(shop)
    assert [m.slug for m in store.in_order] == ["use-redis-2", "use-redis-3", "use-redis"]
    assert store.problems == []


def test_a_new_memory_does_not_take_over_a_slug(shop):
    applied(shop, operations.create, "Use Redis", "_episodic/incidents", "", ["acme", "shop"])
    assert f"See [[{identifier(1)}]]," in read(shop, NOTE)


def test_the_form_moves_a_file_and_its_links(shop):
    shop.write(f"{HOME}/plan.png", "x")
    shop.write(REDIS, memory(1, "Use Redis", "The [plan](plan.png)."))
    original = edits.fields_of(store_at(shop), REDIS)
    edited = original | {"namespace": "_procedural/runbooks"}
    applied(shop, edits.update_fields, REDIS, original, edited)
    text = read(shop, "acme/shop/_procedural/runbooks/use-redis.memory.md")
    assert "type: procedural\n" in text and "(../../_semantic/decisions/plan.png)" in text
    assert "(../../_procedural/runbooks/use-redis.memory.md#why)" in read(shop, NOTE)


def test_links_from_outside_the_open_folder_follow(shop):
    shop.write(other := "acme/blog/_semantic/x/a.memory.md", memory(3, "A", "[[use-redis]]"))
    store = open_store(str(shop.path / "acme/shop"), None)
    commit(operations.retitle(store, REDIS, "Cache"), "person")
    assert "[[cache]]" in read(shop, other)


def test_a_link_is_written_in_both_places_once(shop):
    applied(shop, operations.link, [REDIS], "RelatesTo", NOTE)
    assert read(shop, REDIS).endswith(f"## Relationships\n\n- relates-to [Note]({urn(2)})\n")
    assert store_at(shop).problems == []
    with pytest.raises(EditError, match="already has"):
        operations.link(store_at(shop), [REDIS], "relates-to", NOTE)


def test_a_merge_keeps_all_that_either_said(shop):
    links = [("part-of", "Note", urn(2)), ("relates-to", "Use Redis", urn(1))]
    body = "It is quick.\n\nIt has sorted sets."
    shop.write(copy := f"{HOME}/c.memory.md", memory(3, "C", body, "tags: [db]\n", links=links))
    shop.write(NOTE, memory(2, "Note", "[[c]]", links=[("uses", "R", urn(n)) for n in (3, 1)]))
    applied(shop, operations.merge, [copy], REDIS)
    text, store = read(shop, REDIS), store_at(shop)
    assert text.endswith(
        f"# Use Redis\n\n{body}\n\n## Relationships\n\n- part-of [Note]({urn(2)})\n"
    )
    assert "tags: [cache, db]" in text
    assert read(shop, NOTE) == memory(2, "Note", "[[use-redis]]", links=[("uses", "R", urn(1))])
    assert [m.slug for m in store.in_order if store.is_archived(m)] == ["c"]
    assert store.problems == []


def test_the_archive_gives_back_every_byte(shop):
    before = {name: read(shop, name) for name in (REDIS, NOTE)}
    change = applied(shop, operations.archive, [REDIS])
    (name,) = (file.name for file in change.files if file.before is None)
    assert re.fullmatch(rf"\.archive/\d{{4}}-\d\d/{REDIS}", name)
    applied(shop, operations.restore, [name])
    assert {name: read(shop, name) for name in store_at(shop).memories} == before


def test_a_deletion_leaves_the_words_of_its_links(shop):
    change = applied(shop, operations.delete, [REDIS])
    assert read(shop, NOTE) == memory(2, "Note", "See Use Redis, Use Redis and `[[use-redis]]`.")
    assert change.notes == (f"Links change in 1 other memory: {NOTE}",)


def test_links_that_an_edit_breaks_are_one_line(shop):
    for number in range(3, 33):
        shop.write(
            f"{HOME}/m{number}.memory.md", memory(number, "M", links=[("uses", "R", urn(1))])
        )
    shop.write(prose := f"{HOME}/prose.memory.md", memory(40, "P", f"See [it]({urn(1)})."))
    store, text = store_at(shop), read(shop, REDIS)
    change = edits.replace_source(store, REDIS, text, text.replace(identifier(1), identifier(99)))
    declared, in_prose = problem_changes(store, change)
    assert (declared.code, len(declared.names), declared.is_new) == ("MM039", 31, True)
    assert (in_prose.code, in_prose.names) == ("MM206", (prose,))


def test_a_problem_that_moves_with_its_file_neither_comes_nor_goes(shop):
    shop.write(REDIS, memory(1, "Use Redis", "[[lost]]", "tags: [Cache]\n"))
    store = store_at(shop)
    assert problem_changes(store, operations.retitle(store, REDIS, "Cache")) == []


@pytest.mark.parametrize("namespace", ["../out", "/", "a b/c", ".archive/x"])
def test_what_is_no_namespace_is_refused(shop, namespace):
    with pytest.raises(EditError, match=r"is no namespace|a namespace is needed"):
        operations.move(store_at(shop), [REDIS], namespace)


def test_a_date_of_change_keeps_its_style(shop):
    for name, quote in (REDIS, ""), (NOTE, '"'):
        shop.write(
            name, read(shop, name).replace("title:", f"modified: {quote}2026-01-06{quote}\ntitle:")
        )
    change = operations.retitle(store_at(shop), REDIS, "Cache")
    dates = [re.search("modified: (.*)", file.after)[1] for file in change.files if file.after]
    assert sorted(re.sub(r"[\d:-]", "", date) for date in dates) == ['"TZ"', "TZ"]


@pytest.mark.parametrize("typed", ["_episodic/incidents_semantic/knowledge", "a/_semantic"])
def test_two_namespaces_run_together_are_refused(shop, typed):
    with pytest.raises(EditError, match="runs two namespaces together"):
        operations.move(store_at(shop), [REDIS], typed)
