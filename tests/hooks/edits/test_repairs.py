import pytest

from memhooks_engine.hooks.edits.repairs import repair_for
from memhooks_engine.hooks.reading.reader import read_hook
from tests.support.repository import cues, hook_text

CASES = [
    ("MH003", cues("quer: q  # c"), cues("query: q  # c")),
    ("MH005", cues("query: q\n    prority: '0.5'"), cues("query: q\n    priority: 0.5")),
    ("MH005", cues("query: q\n    role: qa"), cues("query: q\n    when:\n      roles: [qa]")),
    ("MH007", cues("{query: q, when: {role: qa}}"), cues("{query: q, when: {roles: [qa]}}")),
    ("MH002", "tag: a, b\n", "tags: [a, b]\n"),
    ("MH000", "tags: foo  # c\n", "tags: [foo]  # c\n"),
    ("MH000", "recall_queries: null\n", "recall_queries: []\n"),
    ("MH000", "inherits: no\n", "inherits: false\n"),
    ("MH000", cues("query: What broke: login  # c"), cues('query: "What broke: login"  # c')),
    ("MH000", 'scope: "the "old" API"\n', 'scope: "the \\"old\\" API"\n'),
    ("MH003", cues("What broke: login?"), cues('"What broke: login?"')),
    ("MH003", cues("Note: why?"), cues('"Note: why?"')),
    ("MH000", cues("Note: a: b?  # c"), cues('"Note: a: b?"  # c')),
    ("MH000", cues("Note: a: b?\n    tags: [t]"), cues('Note: "a: b?"\n    tags: [t]')),
    ("MH000", cues("Query: a: b?"), cues('Query: "a: b?"')),
    ("MH000", "exclude:\n  - TODO: a: b\n", 'exclude:\n  - "TODO: a: b"\n'),
    ("MH025", cues('{query: q, priority: "0.5"}'), cues("{query: q, priority: 0.5}")),
    ("MH025", cues("{query: q, when: {roles: qa}}"), cues("{query: q, when: {roles: [qa]}}")),
    ("MH026", "entities: [2024]\n", 'entities: ["2024"]\n'),
    ("MH004", cues("{query: q, priority: 80}"), cues("{query: q, priority: 0.8}")),
    ("MH016", "bank: b  # c\n", "backends:\n  hindsight:\n    # c\n    bank: b\n"),
    ("MH017", cues("{query: q, memory_types: []}"), cues("{query: q}")),
    ("MX002", "scope: |\n  a\n  ---\ntags: [t]\n", 'scope: "a\\n---\\n"\ntags: [t]\n'),
    ("MX003", cues("What broke in PR #12?  # c"), cues('"What broke in PR #12?"  # c')),
]


def repaired(text, code):
    hook = read_hook(".", "", text)
    repair = repair_for(hook, next(item for item in hook.diagnostics if item.code == code))
    return repair and repair[1]


@pytest.mark.parametrize(("code", "before", "after"), CASES)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_quick_fix(code, before, after, newline):
    before, after = (hook_text(yaml).replace("\n", newline) for yaml in (before, after))
    assert repaired(before, code) == after


def test_fixes_outside_the_keys():
    assert repaired("\ufeff" + hook_text(), "MX001") == hook_text()
    assert repaired("---\nscope: s\n---\n", "MH001") == hook_text("scope: s\n")
    assert repaired("\n" + hook_text(), "MH000") == hook_text()


@pytest.mark.parametrize(
    ("code", "yaml"),
    [("MH002", "owner: me\n"), ("MH002", "tags: [a]\ntag: [b]\n"), ("MH000", "tags: [a\n")],
)
def test_no_fix_is_guessed(code, yaml):
    assert repaired(hook_text(yaml), code) is None
