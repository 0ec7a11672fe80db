"""Random operations on stores whose links take every form."""

import os
import random
import re

import pytest

from memhooks_engine.core.errors import EditError
from memhooks_engine.core.frontmatter.reading.document import parse_document
from memhooks_engine.core.writing.undo import commit_undo, prepare_undo
from memhooks_engine.core.writing.writer import commit
from memhooks_engine.memories.operations import changes as operations
from memhooks_engine.memories.reading.references import references_in
from tests.support.stores import identifier, memory, store_at, urn

TITLES = ["Use Redis", "Rate limit", "Deploy", "Café [v2]: why?", "缓存", "Retry (twice)"]
NAMESPACES = ["_semantic/decisions", "_episodic/incidents", "_procedural/runbooks"]
PROJECTS = [("acme", "shop"), ("acme", "blog")]


def plant(repo, rng):
    folders = [f"{'/'.join(project)}/{space}" for project in PROJECTS for space in NAMESPACES]
    slugs = ["use-redis", "rate-limit", "deploy", "old notes"]
    places = rng.sample([(folder, slug) for folder in folders for slug in slugs], 8)
    names = [f"{folder}/{slug}.memory.md" for folder, slug in places]

    def target(source):
        number = rng.randrange(len(names))
        paths = os.path.relpath(names[number], source), f"/{names[number]}"
        forms = urn(number), identifier(number), places[number][1], *paths
        return rng.choice(forms).replace(" ", "%20")

    for number, (folder, _) in enumerate(places):
        forms = "[[{}]]", "[[{}|this]]", "[Deploy]({})", "[x](<{}>)", "\n\n[label]: {}\n\n"
        body = " and ".join(form.format(target(folder)) for form in rng.sample(forms, 3))
        links = [(kind, "Deploy", target(folder)) for kind in ("uses", "part-of")[: number % 3]]
        space = folder.split("/", 2)[2]
        text = memory(number, rng.choice(TITLES), f"See {body}", namespace=space, links=links)
        repo.write(names[number], text.replace("\n", rng.choice(["\n", "\r\n"])).encode())


def links_of(store):
    """Those that are alive, as ids, and how many files have one that is not."""
    alive, unclear = set(), set()
    for source in store.in_order:
        for reference in references_in(parse_document(source.text)):
            found = store.targets.meant(source.path, reference.target, reference.is_wiki)
            if len(found) == 1:
                alive.add((source.id, reference.kind, found[0].id))
            else:
                unclear.add(reference.target)
    return alive, unclear


def any_operation(store, rng):
    """A change, and the id that takes over from each that it retires."""
    name, other = rng.sample(sorted(store.memories), 2)
    title, space, project = map(rng.choice, (TITLES, NAMESPACES, PROJECTS))
    archived = [n for n, m in sorted(store.memories.items()) if store.is_archived(m)]
    ours, theirs = store.memories[name].id, store.memories[other].id
    return rng.choice(
        [
            lambda: (operations.create(store, title, space, "New.", project), {}),
            lambda: (operations.retitle(store, name, title), {}),
            lambda: (operations.move(store, [name, other], space, project), {}),
            lambda: (operations.link(store, [name], "relates-to", other), {}),
            lambda: (operations.merge(store, [name], other), {ours: theirs}),
            lambda: (operations.archive(store, [name, other]), {}),
            lambda: (operations.restore(store, archived[:2]), {}),
            lambda: (operations.delete(store, [name]), {ours: None}),
        ]
    )()


def files_of(repo):
    return {path: path.read_bytes() for path in repo.path.rglob("*.memory.md")}


@pytest.mark.parametrize("seed", range(int(os.environ.get("STORE_SEEDS", 8))))
def test_no_link_dies_and_undo_restores_every_byte(repo, seed):
    plant(repo, rng := random.Random(seed))
    states = []
    for _ in range(10):
        store = store_at(repo)
        try:
            change, heirs = any_operation(store, rng)
        except EditError as error:
            assert re.search("already|restore it first", str(error))
            continue
        states += [files_of(repo)] if change.files else []
        commit(change, "person")
        (before, was_unclear), (after, unclear) = links_of(store), links_of(store_at(repo))
        assert unclear <= was_unclear, change.title
        for source, kind, target in before:
            heir = heirs.get(target, target)
            if heir and heirs.get(source, source) and (heir == target or heir != source):
                assert (source, kind, heir) in after, change.title
    for state in reversed(states):
        commit_undo(prepare_undo(store.root, "person"))
        assert files_of(repo) == state
