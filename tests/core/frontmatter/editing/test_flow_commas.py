import pytest

from memhooks_engine.core.frontmatter.editing.editor import edit
from memhooks_engine.core.frontmatter.editing.operations import Set
from memhooks_engine.core.frontmatter.reading.document import parse_document


@pytest.mark.parametrize(
    ("written", "value", "result"),
    [
        ("{q: Q, p: 1}", {"q": "Q"}, "{q: Q}"),
        ("{q: Q,\n  p: 1}", {"q": "Q"}, "{q: Q}"),
        ("{q: Q, p: 1}", {"q": "Q", "x": 2}, "{q: Q, x: 2}"),
        ("{q: Q, p: 1, t: 1}", {"q": "Q", "x": 2}, "{q: Q, x: 2}"),
        ("{p: 1}", {"x": 2}, "{x: 2}"),
    ],
)
def test_the_last_key_takes_its_comma_along(written, value, result):
    document = parse_document(f"---\ncue: {written}\n---\n")
    assert edit(document, [Set(("cue",), value)]).text == f"---\ncue: {result}\n---\n"
