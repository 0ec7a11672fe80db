"""A YAML tag on a part of a cue changes neither its type nor its meaning, as in the reference."""

import pytest

from memhooks_engine import api
from memhooks_engine.core.errors import EditError
from memhooks_engine.hooks.edits.combining import enriched, merge_cues
from tests.support.repository import cues

TAGGED = [
    "{query: Why, when: !x {roles: [qa]}, tags: [a], resources: [r]}",
    "{query: Why, when: {roles: !x [qa]}, tags: [a], resources: [r]}",
    "{query: Why, when: {roles: [qa]}, tags: !x [a], resources: [r]}",
    "{query: Why, when: {roles: [qa]}, tags: [a], resources: !x [r]}",
]


def only_cue(repo):
    hook = repo.tree().hook(".")
    assert not hook.diagnostics
    (cue,) = hook.queries
    return cue.roles, cue.tags, cue.resources


@pytest.mark.parametrize("cue", TAGGED)
def test_a_tag_is_ignored(repo, cue):
    repo.hook(".", cues(cue))
    assert only_cue(repo) == (["qa"], ["a"], ["r"])
    assert api.explain(repo.root, roles=["qa"])["effective_queries"]
    assert not api.explain(repo.root, roles=["ops"])["effective_queries"]


@pytest.mark.parametrize("cue", TAGGED)
def test_a_note_adds_to_a_tagged_list(repo, cue):
    repo.hook(".", cues(cue))
    api.note("Why", cwd=repo.root, roles=["ops"], tags=["b"], resources=["s"])
    assert only_cue(repo) == (["qa", "ops"], ["a", "b"], ["r", "s"])


@pytest.mark.parametrize("combine", [enriched, merge_cues])
@pytest.mark.parametrize("malformed", [{"tags": "auth"}, {"when": "qa"}])
def test_combining_cues_refuses_to_drop_a_malformed_field(combine, malformed):
    added = {"query": "Why", "tags": ["b"], "when": {"roles": ["ops"]}}
    with pytest.raises(EditError, match=f"`{next(iter(malformed))}` is not a"):
        combine({"query": "Why"} | malformed, added)
