"""Links as wiki editors write them are neither dead nor broken by an operation."""

import pytest

from memhooks_engine.memories.audit.run import audit_store
from memhooks_engine.memories.operations import changes as operations
from memhooks_engine.memories.reading.references import references_in_body
from tests.support.stores import applied, memory, store_at

HOME = "acme/shop/_semantic/decisions"
BOXES = f"{HOME}/boxes.memory.md"
CRATES = f"{HOME}/crates.memory.md"
NOTE = "acme/shop/_semantic/knowledge/note.memory.md"
RETITLED = {
    "[[boxes.memory]]": "[[parcels.memory]]",
    "[[Boxes.memory|the sizes]]": "[[parcels.memory|the sizes]]",
    "[[boxes.memory.md]]": "[[parcels.memory.md]]",
    "[[boxes.memory#Prices|Boxes]]": "[[parcels.memory#Prices|Parcels]]",
    "[[boxes.memory#Boxes]]": "[[parcels.memory#Parcels]]",
    "![[boxes.memory#^a1]]": "![[parcels.memory#^a1]]",
    "[[decisions/boxes.memory]]": "[[decisions/parcels.memory]]",
    f"[[{HOME}/boxes.memory]]": f"[[{HOME}/parcels.memory]]",
    "[[../decisions/boxes.memory]]": "[[../decisions/parcels.memory]]",
    "[a](../decisions/boxes.memory.md#boxes)": "[a](../decisions/parcels.memory.md#parcels)",
    "[a](../decisions/boxes.memory.md?plain=1)": "[a](../decisions/parcels.memory.md?plain=1)",
    "<a href='../decisions/boxes.memory.md'>": "<a href='../decisions/parcels.memory.md'>",
    "[a][b]\n\n[b]: ../decisions/boxes.memory.md": "[a][b]\n\n[b]: ../decisions/parcels.memory.md",
}


@pytest.fixture
def shop(repo):
    repo.write(BOXES, memory(1, "Boxes", "We ship three sizes."))
    repo.write(CRATES, memory(2, "Crates", "They are of wood."))
    return repo


def read(repo, name):
    return (repo.path / name).read_text()


def dead(repo):
    return audit_store(store_at(repo), ["MM101", "MM206"]).findings


@pytest.mark.parametrize(("before", "after"), RETITLED.items())
def test_a_link_follows_a_new_title_in_its_own_form(shop, before, after):
    shop.write(NOTE, memory(3, "Note", before))
    assert dead(shop) == []
    applied(shop, operations.retitle, BOXES, "Parcels")
    assert read(shop, NOTE) == memory(3, "Note", after)


@pytest.mark.parametrize(
    "operation",
    [
        (operations.archive, [BOXES]),
        (operations.archive, [NOTE]),
        (operations.move, [BOXES], "_procedural/runbooks"),
        (operations.move, [NOTE], "_procedural/runbooks/old", ["acme", "blog"]),
        (operations.merge, [BOXES], CRATES),
    ],
)
def test_every_form_outlasts_every_operation(shop, operation):
    shop.write(NOTE, memory(3, "Note", "\n\n".join(RETITLED)))
    applied(shop, *operation)
    store = store_at(shop)
    (note,) = (each for each in store.in_order if each.title == "Note")
    references = references_in_body(note.text, note.body_start)
    meant = [store.targets.meant(note.path, each.target, each.is_wiki) for each in references]
    wanted = "Crates" if operation[0] is operations.merge else "Boxes"
    assert [[each.title for each in found] for found in meant] == [[wanted]] * len(RETITLED)


def test_pages_and_pictures_are_found_anywhere_but_a_missing_one_is_dead(shop):
    shop.write("pages/Box terms.md", "Girth.")
    shop.write("files/rates.pdf", "")
    shop.write(NOTE, memory(3, "Note", "[[box terms#Girth]] [[rates.pdf]] [[lost.memory]]"))
    assert [finding.subject for finding in dead(shop)] == ["lost.memory"]


def test_pictures_and_pages_are_still_found_from_a_new_folder(shop):
    for name in "a b.png", "c.png", "terms.md", "../knowledge/terms.md":
        shop.write(f"{HOME}/{name}", "")
    links = (
        '<p><img alt="src=c.png" SRC="{0}a%20b.png" srcset="{0}c.png 1x, {0}c.png 2x"></p>\n\n'
        "![x]({0}c.png?raw=true) <a href={0}terms.md#a>t</a> ![[a b.png|300]] [[{0}terms]] "
        '`<img src="c.png">` <!-- <img src="c.png"> --> ![y][z]\n\n[z]: {0}c.png'
    )
    shop.write(BOXES, memory(1, "Boxes", links.format("")))
    applied(shop, operations.move, [BOXES], "_semantic/entities")
    moved = read(shop, BOXES.replace("decisions", "entities"))
    assert moved.endswith(links.format("../decisions/") + "\n")


def test_links_in_pages_and_properties_follow(shop):
    index = "# Index\r\n\r\n- [[{0}.memory]]\r\n- [b](" + HOME + "/{0}.memory.md)\r\n"
    shop.write("index.md", index.format("boxes").encode())
    shop.write(NOTE, memory(3, "Note", yaml='see:\n  - "[[boxes.memory|sizes]]"\n'))
    before = shop.snapshot()
    applied(shop, operations.retitle, BOXES, "Parcels")
    assert (shop.path / "index.md").read_bytes() == index.format("parcels").encode()
    assert '  - "[[parcels.memory|sizes]]"\n' in read(shop, NOTE)
    shop.run("undo", "--actor", "person")
    assert shop.snapshot() == before


def test_a_deleted_memory_leaves_the_words_of_an_html_link(shop):
    shop.write(NOTE, memory(3, "Note", '<a href="../decisions/boxes.memory.md">sizes</a>'))
    applied(shop, operations.delete, [BOXES])
    assert read(shop, NOTE) == memory(3, "Note", "<a>sizes</a>")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[[#Boxes]]", "[[#Big parcels]]"),
        ("[[#Boxes|Boxes]] [[#Prices]]", "[[#Big parcels|Big parcels]] [[#Prices]]"),
        ("[top](#boxes) `[[#Boxes]]`", "[top](#big-parcels) `[[#Boxes]]`"),
    ],
)
def test_a_link_to_the_own_title_follows_a_new_title(shop, before, after):
    shop.write(BOXES, memory(1, "Boxes", before))
    shop.write(NOTE, memory(3, "Note", f"[[boxes]] {before}"))
    applied(shop, operations.retitle, BOXES, "Big parcels")
    assert after in read(shop, f"{HOME}/big-parcels.memory.md")
    assert f"[[big-parcels]] {before}" in read(shop, NOTE)
