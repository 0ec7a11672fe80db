"""A line that ends in ` <` is one that the edit should delete."""

import pytest

from memhooks_engine.core.frontmatter.editing.editor import edit
from memhooks_engine.core.frontmatter.editing.lookup import transplant
from memhooks_engine.core.frontmatter.editing.operations import Remove, Set
from memhooks_engine.core.frontmatter.reading.document import parse_document

X = Remove(("a", 0))
REMOVALS = {
    "commented-out item above": (
        "a:\n  # Off for now\n  # - query: v\n  #   k: 1\n  - x <\n  # y's\n  - y",
        X,
    ),
    "commented-out item below": ("a:\n  - x <\n    # - v\n  - y", X),
    "without a space": ("a:\n  - y\n  #- v\n  - x <", Remove(("a", 1))),
    "commented-out field": ("a:\n  - query: x <\n    # priority: 1 <\n  - y", X),
    "over a group": ("a:\n  # all about the login\n  - x <\n  - y", X),
    "over a spaced group": ("a:\n  # all about the login\n  - x <\n\n  - y", X),
    "over commented-out items": (
        "a:\n  - y\n  # all about the login\n  - x <\n  # - v",
        Remove(("a", 1)),
    ),
    "a heading over an annotated item": ("a:\n  # Billing\n  - x <\n  # y's\n  - y", X),
    "over a group with a remark": ("a:\n  # for billing only\n  - x <\n  # y's\n  - y\n  - z", X),
    "counting its group": ("a:\n  # the next 2 are billing's\n  - x <\n  # y's\n  - y", X),
    "among the fields": ("a:\n  - query: x <\n  # - query: v\n  #   k: 1\n    k: 2 <\n  - y", X),
    "one of each item's": ("a:\n  # about x <\n  - x <\n  # about y\n  - y", X),
    "its own": ("a:\n  # Added after the outage in March <\n  - x  # beside <\n  # y's\n  - y", X),
    "in brackets": ("a: [\n  y,\n  # v,\n  x, <\n  ]", Remove(("a", 1))),
    "a whole key": (
        "a: <\n  # Auth\n  - x <\n  # - v\n  - y  # y's <\n  # - w\nb: 1",
        Remove(("a",)),
    ),
    "a commented-out key": ("b: 1\n# c: 2\na: 1 <", Remove(("a",))),
    "over several keys": ("# owned by the payments team\na: 1 <\nb: 1", Remove(("a",))),
    "naming its key": ("# Memory types <\nmemory_types: [] <\nb: 1", Remove(("memory_types",))),
    "a key set apart": ("b: 1\n <\n# why it is one <\na: 1 <\n\nc: 1", Remove(("a",))),
    "the last key": ("b: 1\n <\na: 1 <", Remove(("a",))),
    "a list that is set": ("a:\n  - y\n  # - v\n  - x <", Set(("a",), ["y"])),
}


def document(yaml):
    return parse_document(f"---\n{yaml}\n---\n")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("yaml", "operation"), REMOVALS.values(), ids=REMOVALS)
def test_a_removal_takes_only_what_is_surely_its_own(yaml, operation, newline):
    lines = ["---", *yaml.split("\n"), "---", ""]
    before = parse_document(newline.join(line.removesuffix(" <") for line in lines))
    after = newline.join(line for line in lines if not line.endswith(" <"))
    assert edit(before, [operation]).text == after


def test_commented_out_items_beside_or_inside_an_item_stay():
    before = document("a:\n  - x  # - v\n  - tags:\n      - t\n      # - w\n    k: 1\n  - y")
    after = edit(before, [X, Remove(("a", 1))])
    assert after.text.split() == "--- a: # - v # - w - y ---".split()


def test_an_emptied_list_keeps_its_commented_out_items():
    before = document("a:\n  # - v\n  - x\n  # - w")
    assert edit(before, [X]).text == document("a: []\n  # - v\n  # - w").text


def test_a_block_scalar_does_not_swallow_the_comments_left_below_it():
    after = edit(document("b: |\n  text\na:\n  # - v\n  - x\nc: 1"), [Remove(("a",))])
    assert after.text == document("b: |\n  text\n# - v\nc: 1").text


@pytest.mark.parametrize(
    ("yaml", "moved"),
    [
        ("a:\n  # - v\n  - x  # x's\n    # - w\n  - y", "- x  # x's"),
        ("a:\n  - query: x\n  # - v\n    k: 1\n  - y", "- query: x\n  k: 1"),
        ("a:\n  - x  # - v\n  - y", "- x"),
        ("a:\n  # Billing\n  - x\n  - y", "- x"),
        ("a:\n  # Payments and refunds, per Dana\n  - x\n  - y", "- x"),
        ("a:\n  # added after the outage\n  - x\n  - y", "# added after the outage\n- x"),
    ],
)
def test_a_move_brings_remarks_but_no_headings_or_commented_out_items(yaml, moved):
    after = edit(document("a:\n- z"), [transplant(document(yaml), ("a", 0))])
    assert after.text == document(f"a:\n- z\n{moved}").text
