import pytest

from memhooks_engine.hooks.reading.reader import load_hook, read_hook
from tests.support.repository import cues, hook_text


def read(text):
    return read_hook(".", "MEMHOOKS.md", text)


def places(hook):
    return [(item.code, item.line, item.column) for item in hook.diagnostics]


def test_a_byte_order_mark_is_read_as_absent_and_warned_of():
    hook = read("\ufeff" + hook_text("odd: 1\n"))
    assert places(hook) == [("MX001", 1, 1), ("MH002", 3, 1)]


def test_an_indented_fence_is_content_while_a_real_one_follows():
    hook = read(hook_text("scope: |\n  a\n  ---\nsensitivity: private\n"))
    assert (hook.scope, hook.sensitivity) == ("a\n---\n", "private")
    assert places(hook) == [("MX002", 5, 3)]


def test_an_indented_fence_closes_a_file_that_has_no_other():
    hook = read("---\nschema: memhooks/v2\n  ---\nBody")
    assert (hook.guidance, places(hook)) == ("Body", [])


def test_text_cut_by_a_hash_is_warned_of_but_a_comment_is_not():
    hook = read(hook_text(cues("What broke in PR #12?", "Fine? # a remark", '"PR #13?"')))
    assert [cue.text for cue in hook.queries] == ["What broke in PR", "Fine?", "PR #13?"]
    assert places(hook) == [("MX003", 4, 22)]


def test_lines_are_counted_by_line_feeds_alone():
    assert places(read(hook_text('scope: "a\u2028b\x85c"\nodd: 1\n'))) == [("MH002", 4, 1)]


def test_punctuation_in_flow_lists_is_text():
    hook = read(
        hook_text('recall_queries: [Why ?, a:b, http://x.invalid/?q=1, {"query":"c?:d"}]\n')
    )
    assert [cue.text for cue in hook.queries] == ["Why ?", "a:b", "http://x.invalid/?q=1", "c?:d"]


ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)
)


@pytest.mark.parametrize(
    ("content", "cause", "line"),
    [
        (hook_text("tags:\n\t- a\n"), "a tab is used", 4),
        (hook_text(cues("query: What broke: login")), "`: ` inside unquoted text", 4),
        (hook_text('scope: "open\nodd: 1\n'), "quoted scalar", 3),
        (hook_text(cues("*important")), "needs quotes", 4),
        (hook_text("scope: a\x07\n"), "U+0007", 3),
        (hook_text("a: " + "[" * 30_000 + "\n"), "deeper than the limit of 128", 3),
        (hook_text("a: &a [*a]\n"), "inside its own anchor", 3),
        (hook_text(ALIAS_BOMB), "aliases expand past the limit", 17),
        (hook_text(cues("{query: a, query: b}")), "given twice", 4),
        ("\n" + hook_text(), "must be line 1", 1),
        (hook_text().replace("\n", "\r"), "carriage return", 1),
        (hook_text().encode("utf-16"), "UTF-16", 1),
        (hook_text("scope: café\n").encode("cp1252"), "not UTF-8 (byte 0xE9)", 3),
        (hook_text(body="x" * 5_000_000), "limit of 4 MiB", None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_unreadable_hook_names_the_cause(repo, content, cause, line):
    repo.write("MEMHOOKS.md", content)
    (error,) = load_hook(repo.root, ".").diagnostics
    assert (error.code, error.line) == ("MH000", line)
    assert cause in error.message


def test_a_block_scalar_is_placed_at_its_text():
    assert places(read(hook_text(cues("a", ">-\n    a")))) == [("MH010", 6, 5)]


@pytest.mark.parametrize(
    "yaml",
    [
        "recall_queries:\n\xa0\xa0- Why?\n  - query: How?\n",
        "recall_queries:\n  -\xa0Why?\n",
        "tags:\u3000[api]\nscope: x\n",
    ],
)
def test_a_pasted_look_alike_of_a_space_is_named(yaml):
    (error,) = read_hook(".", "MEMHOOKS.md", hook_text(yaml)).errors
    assert "needs an ordinary space" in error.message + error.help
