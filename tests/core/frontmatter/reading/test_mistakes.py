"""What is typed in good faith and read as something else: its message, and its quick fix."""

import pytest

from memhooks_engine.core.frontmatter.editing.joining import join_blocks
from memhooks_engine.core.frontmatter.reading.document import parse_document
from memhooks_engine.hooks.edits.repairs import repair_for
from memhooks_engine.hooks.reading.reader import read_hook


def hook_of(text):
    return read_hook(".", "MEMHOOKS.md", text)


def with_cue(line):
    return hook_of(f'---\nschema: memhooks/v2\nrecall_queries:\n  - {line}\n  - "Next?"\n---\n')


def repaired(hook):
    fixed = hook_of(repair_for(hook, hook.diagnostics[0])[1])
    assert not fixed.diagnostics
    return fixed


@pytest.mark.parametrize("form", ['"{}"', 'query: "{}"  # why', '{{query: "{}", priority: 1}}'])
@pytest.mark.parametrize(
    "text",
    [r"C:\temp\new", r"In C:\Users\me?", r"Why \d+ # x", r"src\tests", r"Is \n kept?", r"D:\x"],
)
def test_a_backslash_is_named_and_kept(text, form):
    hook = with_cue(form.format(text))
    assert "backslash" in hook.diagnostics[0].message
    assert repaired(hook).queries[0].text == text


def test_a_backslash_before_the_closing_quote():
    hook = with_cue('"What is in build\\"')
    assert "backslash" in hook.diagnostics[0].message
    assert repaired(hook).queries[0].text == "What is in build\\"


@pytest.mark.parametrize("form", ["{}", "query: {}"])
@pytest.mark.parametrize(
    "text",
    [
        *("*args or not?", "**Bold** move", "*.log files", "* star", "&mut self", "&nbsp; here"),
        *("@alice knows", "`make` fails", "%PATH% order", "!important rules", "!= or is not"),
        *("[WIP] Login", "[a, b] order", "[docs](a.md)", "[WIP]", "[WIP]: login", "[[Page]] link"),
        *("{id} in routes", "{{name}} is empty", "> 5 retries", "| pipes", "@alice: why?"),
        *("[a, b]", "[WIP] a, [b]", "{a: b} c", "{{name}}", '"Done" means what?'),
    ],
)
def test_a_leading_sign_is_named_and_kept(text, form):
    hook = with_cue(form.format(text))
    said = " ".join(item.message + item.help for item in hook.diagnostics)
    assert f"starts with {'a backtick' if text[0] == '`' else f'`{text[0]}`'}" in said
    assert repaired(hook).queries[0].text == text


@pytest.mark.parametrize(
    "line",
    [r'"One\ntwo"', r'"C:\\temp"', r"'C:\temp'", r"C:\temp", r'"Caf\u00e9 \"x\""', "!!str 12"],
)
def test_meant_escapes_and_tags_pass(line):
    assert not with_cue(line).diagnostics


FIRST = "---\nschema: memhooks/v2\ntags: [a]\nbackends:\n  m: {k: 1}\nscope: |\n  api\n---\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("opening", ["---\n", "\n\n---\n", "", "---\ninherits: true\n---\n---\n"])
def test_stacked_blocks_are_joined_whole(opening, newline):
    second = (
        "# one\nschema: memhooks/v2\nscope: web  # two\ntags:\n  - a  # three\n  - b  # four\n"
        "backends:\n  m:\n    j: 2  # five\nexclude: [Pay]\n---\nProse.\n"
    )
    hook = hook_of((FIRST + opening + second).replace("\n", newline))
    assert [item.code for item in hook.diagnostics] == ["MX006"]
    fixed = repaired(hook)
    assert [item.text for key in ("tags", "exclude") for item in fixed.items(key)] == [
        "a",
        "b",
        "Pay",
    ]
    assert (fixed.scope, fixed.guidance) == ("api", "Prose.")
    assert fixed.backends == {"m": {"k": 1, "j": 2}}
    for comment in ("one", "two", "three", "four", "five", "scope: web"):
        assert fixed.text.count(f"# {comment}") == 1


@pytest.mark.parametrize(
    "body",
    [
        "---\nNote: be careful\n---\n",
        "---\n# Title\n---\n",
        "---\nnote: a\nand prose\n---\n",
        "tags: x\n",
    ],
)
def test_rules_in_prose_are_no_block(body):
    assert not hook_of(FIRST + body).diagnostics


def test_a_second_block_is_found_below_a_remark():
    text = "---\nscope: a\n---\n<!-- x -->\n---\nexclude: [Pay]\n---\nProse.\n"
    joined = "---\nscope: a\nexclude: [Pay]\n---\n<!-- x -->\nProse.\n"
    assert join_blocks(parse_document(text)) == joined
