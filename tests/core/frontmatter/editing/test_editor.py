import pytest

from memhooks_engine.core.errors import EditError
from memhooks_engine.core.frontmatter.editing.editor import edit
from memhooks_engine.core.frontmatter.editing.operations import Append, Remove, Set, SetBody
from memhooks_engine.core.frontmatter.reading.document import parse_document

CASES = {
    "an item takes its own comments and no others": (
        "a:\n  # section\n\n  # x's\n  - x  # beside x\n    # under x\n  # y's\n  - y\n",
        Remove(("a", 0)),
        "a:\n  # section\n\n  # y's\n  - y\n",
    ),
    "a section's heading stays": (
        "a:\n  # --- auth ---\n  - x\n  - y\n",
        Remove(("a", 0)),
        "a:\n  # --- auth ---\n  - y\n",
    ),
    "comments can be left behind": (
        "a:\n  - k: '#1'  # why\n  - y\n",
        Remove(("a", 0), keep_comments=True),
        "a:\n  # - k: '#1'  # why\n  - y\n",
    ),
    "an emptied list says so": ("a:  # c\n- x\nb: 1\n", Remove(("a", 0)), "a: []  # c\nb: 1\n"),
    "a flow list stays one": ("a: [x, y]\n", Append(("a",), "z?"), 'a: [x, y, "z?"]\n'),
    "the last flow item takes its comma": ("a: [x, y]\n", Remove(("a", 1)), "a: [x]\n"),
    "an empty list grows as a block": ("a: []\n", Append(("a",), "x y"), "a:\n  - x y\n"),
    "new keys follow the file's indentation": (
        "a:\n    b: 1\n",
        Set(("c", "d"), {"e": 1}),
        "a:\n    b: 1\nc:\n    d:\n        e: 1\n",
    ),
    "quoting stays": ("a: 'x'\nb: ~\n", Set(("a",), "it's"), "a: 'it''s'\nb: ~\n"),
    "a folded scalar stays folded": ("a: >-\n  x\n", Set(("a",), "y"), "a: >-\n  y\n"),
    "a fence is never written": ("a: |\n  x\n", Set(("a",), "y\n---\nz"), 'a: "y\\n---\\nz"\n'),
    "an alias keeps its value when its anchor changes": (
        "a: &x [1]\nb: *x\n",
        Append(("a",), 2),
        "a: &x [1, 2]\nb: [1]\n",
    ),
    "an alias keeps its value when its anchor goes": (
        "a: &x {k: 1}\nb: *x\n",
        Remove(("a",)),
        "b: {k: 1}\n",
    ),
    "an edit through an alias leaves the anchor": (
        "a: &x\n  k: 1\nb: *x\n",
        Set(("b", "k"), 2),
        "a: &x\n  k: 1\nb:\n  k: 2\n",
    ),
    "an untouched alias stays": ("a: &x 1\nb: *x\n", Set(("c",), 2), "a: &x 1\nb: *x\nc: 2\n"),
    "empty frontmatter takes a key": ("# only\n", Set(("a",), 1), "# only\na: 1\n"),
}


@pytest.mark.parametrize(("before", "operation", "after"), CASES.values(), ids=CASES)
def test_edit(before, operation, after):
    assert edit(parse_document(f"---\n{before}---\n"), [operation]).text == f"---\n{after}---\n"


def test_a_body_starts_on_a_line_of_its_own():
    assert edit(parse_document("---\r\n---"), [SetBody("x")]).text == "---\r\n---\r\nx"


def test_an_edit_that_would_come_out_wrong_is_refused():
    with pytest.raises(EditError):
        edit(parse_document("---\n? a\n: 1\n---\n"), [Set(("b",), 2)])
