"""The fuzz targets on seeded mutations, so that they run without atheris too."""

import random

import pytest

from memhooks_engine.core.scanning.tracking import Tracked
from memhooks_engine.hooks.migration.blocks import read_blocks
from memhooks_engine.hooks.migration.convert import convert
from memhooks_engine.hooks.migration.decisions import Choices
from memhooks_engine.hooks.plans.resolver import EMPTY
from memhooks_engine.hooks.reading.markers import Damage
from memhooks_engine.hooks.reading.reader import read_hook
from memhooks_engine.memories.migration.upgrade import upgrade
from memhooks_engine.memories.reading.targets import TargetNames
from tests.fuzz.targets import TARGETS, seeds
from tests.support.memories import memory_text


@pytest.mark.parametrize("name", TARGETS)
def test_mutated_files_raise_nothing_unforeseen(name):
    rng = random.Random(0)
    for seed in seeds(name):
        for _ in range(10):
            start = rng.randrange(len(seed))
            noise = bytes(rng.choices(b" \n\r\t-:#[]{},&*!|>'\"?a\xff", k=rng.randint(0, 3)))
            TARGETS[name](seed[:start] + noise + seed[start + rng.randint(0, 3) :])


def test_a_mark_after_the_fence_is_named_since_it_would_shift_every_span():
    (error,) = read_hook(".", "MEMHOOKS.md", "---\n\ufeffschema: memhooks/v2\n---\n").errors
    assert (error.line, "byte-order mark" in error.message) == (2, True)


def test_a_relationship_type_with_a_space_gains_no_line_that_cannot_be_read_back():
    text = memory_text("relationships:\n  - {type: 'see also: notes', target: other}\n")
    assert "## Relationships" not in (upgrade(text, TargetNames(), {}).text or "")


def test_a_tag_on_the_whole_frontmatter_hides_no_key(tmp_path):
    hook = read_hook(".", "MEMHOOKS.md", "---\n!hook\nschema: memhooks/v1\nbank: shop\n---\n")
    migrated = convert(hook, str(tmp_path), ".", EMPTY, Choices(), Tracked()).hook
    assert migrated.backends == {"hindsight": {"bank": "shop"}}


def test_an_open_fence_in_a_block_cannot_turn_a_code_sample_into_cues():
    auto, notes = (f"<!-- memhooks:{kind}:{{}} -->\n" for kind in ("auto", "notes"))
    body = auto.format("start") + "```\n" + auto.format("end") + "```\n"
    body += notes.format("start") + "- Why?\n" + notes.format("end") + "```\n"
    with pytest.raises(Damage, match="never closed"):
        read_blocks(body, 0)
