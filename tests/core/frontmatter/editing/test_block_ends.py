import pytest

from memhooks_engine.core.frontmatter.editing.editor import edit
from memhooks_engine.core.frontmatter.editing.operations import Remove, Set
from memhooks_engine.core.frontmatter.reading.document import parse_document


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("gap", ["", "\n", "\n\n", "# note\n"])
@pytest.mark.parametrize("header", ["|", ">", "|-", "|+", ">+", "|2", "&x |  # why"])
@pytest.mark.parametrize(("rest", "operation"), [("", Set(("b",), 1)), ("b: 1\n", Remove(("b",)))])
def test_a_block_scalar_keeps_its_value_as_keys_come_and_go(header, gap, rest, operation, newline):
    text = f"---\na:\n  k: {header}\n    one\n    two\n{gap}{rest}---\n"
    before = parse_document(text.replace("\n", newline))
    after = edit(before, [operation])
    assert after.root.to_value()["a"] == before.root.to_value()["a"]
    assert after.text.count("# why") == text.count("# why")
    assert "+" in header or f"    one{newline}    two{newline}" in after.text
