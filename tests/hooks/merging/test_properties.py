import contextlib
import copy
import json
import random
import re

import pytest

from memhooks_engine.core.frontmatter.editing.editor import edit
from memhooks_engine.core.frontmatter.editing.operations import Set
from memhooks_engine.core.frontmatter.reading.document import parse_document
from memhooks_engine.core.frontmatter.reading.parser import YamlError
from memhooks_engine.core.merging.documents import Versions
from memhooks_engine.core.merging.lines import MarkerStyle
from memhooks_engine.core.values import identity
from memhooks_engine.hooks.merging.rules import HOOK_RULES, merge_file
from tests.support.repository import cues, hook_text
from tests.support.styled_yaml import StyledFile, random_hook


def unordered(value):
    if isinstance(value, dict):
        return frozenset((key, unordered(item)) for key, item in value.items())
    return frozenset(map(unordered, value)) if isinstance(value, list) else identity(value)


def branch(rng, text, side):
    """A side that adds and edits, in place or by writing the file anew. Its words name it."""
    document = parse_document(text)
    value = copy.deepcopy(document.root.to_value())
    queries = value["recall_queries"] = value.get("recall_queries") or []
    for n in range(rng.randint(1, 3)):
        word, at = f"{side}{n}", rng.randrange(len(queries) + 1)
        if at == len(queries) or rng.random() < 0.4:
            queries.insert(at, {"query": f"{word}?", "priority": 0.9})
        else:
            cue = queries[at] if isinstance(queries[at], dict) else {"query": queries[at]}
            queries[at] = cue | {"tags": [*(cue.get("tags") or []), word]}
    if rng.random() < 0.2:
        text = StyledFile(rng, value).text
        return text[: parse_document(text).body_start] + document.body
    lines = edit(document, [Set((), value)]).text.split("\n")
    at = rng.choice([n for n, line in enumerate(lines) if re.match(r" *(- |\w+:)", line)] or [1])
    remarked = "\n".join([*lines[:at], f"# {side}9", *lines[at:]])
    with contextlib.suppress(YamlError):  # The line may lie inside a scalar.
        if parse_document(remarked).root.to_value() == value:
            return remarked
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(150))
def test_nothing_added_is_lost_and_sides_can_swap(seed):
    rng = random.Random(seed)
    base = StyledFile(rng, random_hook(rng)).text
    ours, theirs = branch(rng, base, "leftword"), branch(rng, base, "rightword")
    assert merge_file("", Versions(base, base, theirs)).text == theirs
    assert merge_file("", Versions(base, ours, base)).text == ours
    one, other = (merge_file("", Versions(base, *two)) for two in ((ours, theirs), (theirs, ours)))
    assert not one.open and not other.open
    values = [parse_document(each.text).root.to_value() for each in (one, other)]
    assert unordered(values[0]) == unordered(values[1])
    for word in re.findall(r"(?:left|right)word\d", ours + theirs):
        assert one.text.count(word) == other.text.count(word) == 1


def look_alike_side(rng, base, side):
    """Edit, reword, delete and add among cues that differ by a word. Each edit adds a role."""
    result = {}
    for text, roles in base.items():
        verb = rng.choice(["keep"] * 6 + ["edit", "reword", "delete"])
        if verb != "delete":
            reworded = text.replace("retry", f"retry {side}") if verb == "reword" else text
            result[reworded] = [*roles, f"{side}:{text}"] if verb == "edit" else roles
    if rng.random() < 0.5:
        result[f"Why do we retry upload {side}?"] = ["new"]
    return result


@pytest.mark.parametrize("seed", range(200))
def test_look_alike_cues_never_trade_fields_and_likeness_settles_nothing(seed, monkeypatch):
    rng = random.Random(seed)
    base = {f"Why do we retry upload {n}?": [f"role{n}"] for n in range(4)}
    ours, theirs = (look_alike_side(rng, base, side) for side in ("left", "right"))

    def written(side):
        entries = ({"query": text, "when": {"roles": roles}} for text, roles in side.items())
        return hook_text(cues(*map(json.dumps, entries)))

    versions = Versions(*map(written, (base, ours, theirs)))
    merge = merge_file("", versions)
    lost_edit = any(
        one.get(text, roles) != roles and text not in other
        for one, other in ((ours, theirs), (theirs, ours))
        for text, roles in base.items()
    )
    gone_twice = base.keys() - ours.keys() - theirs.keys()
    added = (ours.keys() | theirs.keys()) - base.keys()
    assert bool(merge.open) == bool(lost_edit or (gone_twice and added))
    for side in ("ours", "theirs"):
        for cue in parse_document(merge.taking(side)).root.to_value().get("recall_queries") or ():
            own = {*ours.get(cue["query"], ()), *theirs.get(cue["query"], ())}
            assert set(cue["when"]["roles"]) == own
    assert all(text in merge.marked(MarkerStyle()) for text in added)
    monkeypatch.setattr(HOOK_RULES, "look_alikes", lambda *_: ())
    assert bool(merge_file("", versions).open) == bool(merge.open)
