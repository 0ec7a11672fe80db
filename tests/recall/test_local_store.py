import pytest

from memhooks_engine.recall.interface import RecallRequest
from memhooks_engine.recall.local import LocalBackend, recallable
from memhooks_engine.recall.runner import RecallRunner
from tests.support import ferry_store
from tests.support.repository import Repository
from tests.support.stores import memory, store_at


@pytest.fixture
def store(tmp_path):
    ferry_store.plant(store := Repository(tmp_path / "store", git=False))
    return store


def recall_in(store, repo, was_named=False):
    return LocalBackend(recallable(store_at(store, repo), was_named))


def slugs(backend, text):
    answer = RecallRunner(backend).ask(RecallRequest(text))
    return [backend.memories[each.id].slug for each in answer.memories]


def in_top_three(backend):
    return sum(slug in slugs(backend, cue)[:3] for cue, slug in ferry_store.ANSWERED.items())


def test_words_rank_most_answers_near_the_top(store, repo):
    assert in_top_three(recall_in(store, repo)) >= 15


def test_meaning_ranks_more_there(store, repo, model):
    backend = recall_in(store, repo)
    assert backend.use_model()
    assert in_top_three(backend) >= 18


def test_a_name_past_what_the_model_reads_is_found(store, repo, model):
    body = "We met on Monday, and went through the list of open points. " * 30 + "Drop qxflag."
    store.write("default/repo/_episodic/sessions/notes.memory.md", memory(99, "Notes", body))
    backend = recall_in(store, repo)
    backend.use_model()
    best = RecallRunner(backend).ask(RecallRequest("Why qxflag?")).close[0]
    assert best.title == "Notes"


def test_tags_are_searched_by_meaning(store, repo, model):
    text = memory(99, "Ask Ines first", "She has the keys.", yaml="tags: [zebras, giraffes]\n")
    store.write("default/repo/_semantic/knowledge/ines.memory.md", text)
    backend = recall_in(store, repo)
    backend.use_model()
    assert slugs(backend, "Who looks after the African animals?")[0] == "ines"


def test_exclusions_reach_past_the_nearest_five(store, repo, model):
    backend = recall_in(store, repo)
    backend.use_model()
    runner = RecallRunner(backend)
    nearest = runner.ask(RecallRequest("How are payments handled?")).memories
    scores = [each.score for each in nearest]
    assert scores == sorted(scores, reverse=True)
    titles = tuple(each.title for each in nearest)
    others = runner.ask(RecallRequest("How are payments handled?", exclusions=titles)).memories
    assert len(others) == 5 and not {each.title for each in others} & set(titles)


def test_the_nearest_are_shown_however_far_they_are(store, repo, model):
    backend = recall_in(store, repo)
    backend.use_model()
    answer = RecallRunner(backend).ask(RecallRequest("How do zebras sleep?"))
    assert len(answer.memories) == 5 and answer.finds_nothing_close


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
