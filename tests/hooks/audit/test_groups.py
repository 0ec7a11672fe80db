# ruff: noqa: E501
import threading

import pytest

from memhooks_engine.core.audit.dismissals import dismiss
from memhooks_engine.core.writing import writer
from memhooks_engine.hooks.audit.cue_neighbours import CueNeighbours
from memhooks_engine.hooks.audit.fixing import fix_chosen
from memhooks_engine.hooks.audit.groups import SAME, subject_of
from memhooks_engine.live import comparer
from memhooks_engine.live.auditor import Findings
from memhooks_engine.live.repository import LiveRepository
from tests.support.repository import cues, hook_text

A = "Why are prices stored as integers?"
B = "Why do we keep prices in integer form?"
C = "What is the reason for storing prices as integers?"
LOCAL = "Which invariants does this module keep?"

pytestmark = pytest.mark.usefixtures("model")


def lay_out(repo, hooks):
    for folder, yaml in ({".": ""} | hooks).items():
        repo.hook(folder, yaml)


def texts(findings):
    return [[cue.text for cue in finding.citations] for finding in findings]


CASES = {
    "paraphrases": ({"a": cues(A), "b": cues(B), "c/d": cues(C)}, ["MX211"]),
    "copies in cousins": ({"a/x": cues(A), "b/y": cues(A)}, ["MX211"]),
    "an inherited copy": ({".": cues(A), "a": cues(A, "q")}, ["MX105"]),
    "an override": ({".": cues(A), "a": cues(f'{{query: "{A}", priority: 1}}')}, []),
    "a near-duplicate": ({".": cues(A), "a": cues(A.lower())}, ["MX201"]),
    "many siblings": ({name: cues(A) for name in "abc"}, ["MX202"]),
    "a copy below a cut": ({".": cues(A), "a": "inherits: false\n" + cues(A)}, []),
    "each about its folder": ({"a": cues(LOCAL), "b": cues(LOCAL)}, []),
    "reworded in one chain": ({"a": cues(LOCAL), "a/b": cues("What are the invariants of this module?")}, ["MX211"]),
    "vague twice": ({"a": cues("Any gotchas?"), "b": cues("Any gotchas?")}, ["MX214"] * 2),
    "vague but anchored": ({"a": cues('{query: "Any gotchas?", entities: [Stripe]}')}, []),
    "other names": ({"a": cues("Why is user_id cached?"), "b": cues("Why cache user_ids?")}, []),
    "swapped": ({"a": cues("Why does auth call billing?"), "b": cues("Why does billing call auth?")}, ["MX212"]),
    "a swapped list": ({"a": cues("How do auth and billing differ?"), "b": cues("How do billing and auth differ?")}, ["MX211"]),
    "Chinese, unrelated": ({"a": cues("为什么启用缓存？"), "b": cues("为什么删除日志？")}, []),
    "Chinese, reworded": ({"a": cues("为什么启用了缓存？"), "b": cues("为什么启用缓存")}, ["MX211"]),
    "instead of": ({"a": cues("Why do we use Redis instead of Memcached?", "Why do we use Memcached instead of Redis?")}, ["MX212"]),
    "Chinese, negated": ({"a": cues("为什么重试退款？", "为什么不重试退款？")}, ["MX212"]),
    "Chinese, negated in two characters": ({"a": cues("为什么重试退款？", "为什么没有重试退款？")}, ["MX212"]),
    "Chinese, asked from the other end": ({"a": cues("默认算法是什么？"), "b": cues("什么是默认算法？")}, ["MX211"]),
    "Russian, asked from the other end": ({"a": cues("Где хранятся ключи?", "Ключи хранятся где?")}, []),
    "Russian, reordered": ({"a": cues("Почему соль нужна для подписи?", "Почему для подписи нужна соль?")}, []),
    "Russian, swapped": ({"a": cues("Почему мы копируем из Redis в Kafka?", "Почему мы копируем из Kafka в Redis?")}, ["MX212"]),
    "Russian, negated": ({"a": cues("Почему мы кешируем цены?", "Почему мы не кешируем цены?")}, ["MX212"]),
}  # fmt: skip


@pytest.mark.parametrize(("hooks", "codes"), CASES.values(), ids=CASES)
def test_each_cause_is_reported_once(repo, findings, hooks, codes):
    lay_out(repo, hooks)
    assert [finding.code for finding in findings()] == codes


@pytest.mark.parametrize(
    ("choice", "effect", "hooks"),
    [
        (0, "s/a/MEMHOOKS.md, no longer asked in s/b", [".", "s", "s/a"]),
        (1, "s/MEMHOOKS.md, asked in all their folders", [".", "s"]),
    ],
)
def test_a_fix_moves_the_survivor_up_only_if_asked(repo, findings, choice, effect, hooks):
    lay_out(repo, {"s": cues("q"), "s/a": cues(A), "s/b": cues(f"{B}  # since the audit")})
    (group,) = findings("MX211")
    title = group.fixes[choice].title
    assert group.fix == group.fixes[0] and title.endswith(effect)
    change = fix_chosen(repo.tree(), [group.choosing(title)])
    assert change.notes == (() if choice else ("No longer asked a merged question: s/b",))
    writer.commit(change, "person")
    assert A in repo.text(hooks[-1]) and "# since the audit" in repo.text(hooks[-1])
    assert repo.tree().hook_folders() == hooks


@pytest.mark.parametrize(("choice", "home"), [(0, "a"), (1, ".")])
def test_the_survivor_takes_fields_and_comments(repo, findings, choice, home):
    other = f"recall_queries:\n  - {B}\n  - q\n  # Rounding.\n  - query: {B}\n    tags: [money]\n"
    lay_out(repo, {"a": cues(f"query: {A}\n    priority: 0.9"), "b": other})
    (group,) = findings("MX211")
    writer.commit(fix_chosen(repo.tree(), [group.choosing(group.fixes[choice].title)]), "person")
    (cue,) = repo.tree().hook(home).queries
    assert cue.value == {"query": A, "priority": 0.9, "tags": ["money"]}
    assert "# Rounding." in repo.text(home)
    assert repo.text("b") == hook_text(cues("q"))


def test_not_the_same_outlasts_a_new_member(repo, findings):
    lay_out(repo, {"a": cues(A), "b": cues(B)})
    writer.commit(dismiss(repo.root, [f.key for f in findings()]), "person")
    assert findings() == []
    repo.hook(".", cues(C))
    assert texts(findings()) == [[C, A]]


def test_a_dropped_member_leaves_the_rest_a_group(repo, findings):
    lay_out(repo, {"a": cues(A), "b": cues(B), "c": cues(C), "d/e": cues(A)})
    for lines, rest in (
        ([("b", [A, B]), ("b", [B, C])], [A, A, C]),
        ([("d/e", [A])], [A, C]),
    ):
        keys = [(SAME, folder, subject_of(pair)) for folder, pair in lines]
        writer.commit(dismiss(repo.root, keys), "person")
        assert texts(findings()) == [rest]
    writer.commit(dismiss(repo.root, [(SAME, "a", subject_of([A, C]))]), "person")
    assert [A, C] not in texts(findings())


def test_a_path_shows_the_groups_that_reach_into_it(repo):
    lay_out(repo, {"a": cues(A), "b": cues(B), "c": cues("q")})
    (finding,) = repo.json("audit", "b")
    assert finding["folder"] == "b" and [cue["query"] for cue in finding["cues"]] == [A, B]
    assert repo.json("audit", "c") == []


@pytest.mark.parametrize("at_once", [300, 0])
def test_the_background_audit_follows_groups_in_other_folders(repo, monkeypatch, at_once):
    monkeypatch.setattr(comparer, "_AT_ONCE", at_once)
    lay_out(repo, {"a": cues(A), "b": cues("q")})
    live, arrived, seen = LiveRepository(repo.tree()), threading.Condition(), []

    def publish(news):
        if isinstance(news, Findings) and not news.comparing:
            with arrived:
                seen.append(texts(news.found))
                arrived.notify()

    live.publish = publish
    live.start()
    try:
        for cue, expected in ("q", []), (B, [[A, B]]), ("r", []):
            with arrived:
                repo.hook("b", cues(cue))
                live.scan()
                assert arrived.wait_for(lambda wanted=expected: seen[-1:] == [wanted], 30)
    finally:
        live.stop()


@pytest.mark.parametrize("setting", ["", "off"])
def test_neighbours(repo, monkeypatch, setting):
    if setting:
        monkeypatch.setenv("MEMHOOKS_MODEL", setting)
    lay_out(repo, {"a": cues(A, "Who is on call?"), "b": cues("为什么启用缓存？")})
    earlier = CueNeighbours(repo.tree())
    repo.hook("c", cues(B))
    neighbours = CueNeighbours(repo.tree(), earlier)

    def near(text, **options):
        return [each.cue.item.text for each in neighbours.of(text, **options)]

    assert near("why are prices integers")[0] == A
    assert near(A, own_folder="a") == [B]
    assert near("为什么启用") == ["为什么启用缓存？"]


@pytest.mark.parametrize(
    ("query", "warning"),
    [(A.upper(), "the plan already has"), ("Any gotchas?", "too vague"), ("Why is 1.2 slow?", "")],
)
def test_note_warns_and_still_writes(repo, query, warning):
    lay_out(repo, {".": cues(A, "Why is 12 slow?"), "a": ""})
    done = repo.run("note", "--query", query, cwd="a")
    assert done.returncode == 0 and query in repo.text("a")
    assert warning in done.stderr and bool(warning) == bool(done.stderr)
