import pytest

from memhooks_engine.recall.coverage import recallable
from memhooks_engine.recall.local import Recall, RecallIndex, RecallQuery
from memhooks_engine.similarity.encoder import load_encoder
from memhooks_engine.similarity.model import unreported
from tests.support import ferry_store
from tests.support.repository import Repository
from tests.support.stores import memory, store_at


@pytest.fixture
def store(tmp_path):
    ferry_store.plant(store := Repository(tmp_path / "store", git=False))
    return store


def recall_in(store, repo, was_named=False):
    opened, index = store_at(store, repo), RecallIndex()
    for each in opened.in_order:
        index.update(each.path, each)
    return Recall(index, recallable(opened, was_named))


def slugs(recall, text):
    return [each.slug for each in recall.ask(RecallQuery(text)).sent]


def agreement(recall):
    """How many answered cues find their answer, and the unanswered ones that find something."""
    found = sum(slug in slugs(recall, cue) for cue, slug in ferry_store.ANSWERED.items())
    return found, [cue for cue in ferry_store.UNANSWERED if slugs(recall, cue)]


def test_keywords_tell_most_answered_cues_from_the_rest(store, repo):
    found, wrongly = agreement(recall_in(store, repo))
    assert found >= 15 and wrongly == []


def test_meaning_finds_more_and_nothing_wrongly(store, repo, model):
    (recall := recall_in(store, repo)).compute_embeddings(load_encoder(), unreported)
    found, wrongly = agreement(recall)
    assert found >= 18 and wrongly == []


@pytest.mark.parametrize("was_named", [False, True])
def test_the_archive_and_other_projects_are_left_out(store, repo, was_named):
    places = {"old": ".archive/2026-06/default/repo", "theirs": "acme/web", "shared": "default"}
    for number, (slug, place) in enumerate(places.items(), 100):
        store.write(f"{place}/_semantic/decisions/{slug}.memory.md", memory(number, "Zebras"))
    assert slugs(recall_in(store, repo, was_named), "Which zebras?") == ["shared"]


def test_projects_without_an_organisation_are_told_apart(tmp_path, repo):
    store = Repository(tmp_path / "other", git=False)
    for number, project in enumerate(["repo", "blog"]):
        store.write(f"{project}/_semantic/decisions/{project}.memory.md", memory(number, "Zebras"))
    assert slugs(recall_in(store, repo, True), "zebras") == ["repo"]


def test_a_lone_project_is_ours_only_in_a_store_that_was_named(tmp_path, repo):
    ferry_store.plant(store := Repository(tmp_path / "other", git=False), "acme/web")
    assert slugs(recall_in(store, repo), "payout") == []
    assert slugs(recall_in(store, repo, True), "payout") == ["payout"]
