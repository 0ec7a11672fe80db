"""What must hold for any bytes at all. Each target raises only when it has found a fault."""

import contextlib
import os
import random
import re
import zlib

from memhooks_engine.agents.named_paths import paths_in_command
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files.reading import decode, encode
from memhooks_engine.core.frontmatter.editing.editor import edit
from memhooks_engine.core.frontmatter.reading.document import parse_document
from memhooks_engine.core.frontmatter.reading.nodes import Mapping, Sequence
from memhooks_engine.core.git import GitError
from memhooks_engine.core.lines import split_lines
from memhooks_engine.core.merging.documents import Versions
from memhooks_engine.core.merging.lines import MarkerStyle
from memhooks_engine.core.scanning.tracking import Tracked
from memhooks_engine.hooks.merging.rules import merge_file
from memhooks_engine.hooks.migration.blocks import read_blocks
from memhooks_engine.hooks.migration.convert import convert
from memhooks_engine.hooks.migration.decisions import Choices
from memhooks_engine.hooks.plans.resolver import EMPTY
from memhooks_engine.hooks.reading.reader import read_hook
from memhooks_engine.memories.migration.upgrade import upgrade
from memhooks_engine.memories.reading.model import read_memory
from memhooks_engine.memories.reading.targets import TargetNames
from tests.core.frontmatter.test_editor_properties import inside, random_operation
from tests.support.styled_yaml import StyledFile, random_hook

LEGACY = """\
---
schema: memhooks/v1
inherits: yes
bank: shop
memory_types: [world]
recall_queries:
  - Why retry? # asked often
  - query: Who is on call?
    connection_types: [causal]
knowledge_pages: [Runbook]
---

Prose.

<!-- memhooks:notes:start -->
## In-session retrieval cues
- What broke: login
```json
[{"query": "Why retry?", "priority": 0.5, "entities": ["Cart"]}]
```
<!-- memhooks:notes:end -->

<!-- memhooks:auto:start -->
## Auto-maintained recall anchors
- `src/cart.py`
<!-- memhooks:auto:end -->
"""
UNUSUAL = """\
---
schema: "memhooks/v2"
tags: &shared !!seq [a, 'b']
exclude: *shared
? scope
: >-
  folded
  text
recall_queries:
- query: |+
    kept

  when: {roles: [ops,], }
---
"""
COMMANDS = (
    "(cd fuzz && cat targets.py) | grep -n 'a b' > out; pushd ../tests; ls */*.py; popd",
    "bash -lc 'sed -n 1,9p \"fuzz/targets.py\"' 2>&1 # a comment",
    "cat <<-'EOF' >fuzz/x\n\tit's\n\tEOF\nls ~/a $PWD/fuzz {fuzz,cli}/[a-z]*.py \\\n --to=cli",
    'echo "$(cat fuzz/targets.py)" `ls cli` HEAD:fuzz cli/a.py::test',
)


def seeds(target):
    if target == "shell":
        yield from (command.encode() for command in COMMANDS)
        return
    for seed in range(60):
        rng = random.Random(seed)
        yield StyledFile(rng, random_hook(rng)).text.encode()
    for text in (LEGACY, UNUSUAL):
        yield text.encode()
        yield text.replace("\n", "\r\n").encode()


def reader(data):
    text = decode(data)
    hook = read_hook(".", "MEMHOOKS.md", text)
    for found in hook.diagnostics:
        assert found.line is None or 1 <= found.line <= text.count("\n") + 1
    for cue in hook.queries:
        assert 0 <= cue.start <= cue.end <= len(text)
    read_memory("a.memory.md", text, None)
    if upgraded := upgrade(text, TargetNames(), {}).text:
        assert upgrade(upgraded, TargetNames(), {}).text is None


def _paths(node, above=()):
    if isinstance(node, Mapping | Sequence) and not node.tag:
        keys = [key.text for key in node.keys] if isinstance(node, Mapping) else None
        for step, child in dict(zip(keys or range(10**6), node.values, strict=False)).items():
            yield (*above, step)
            yield from _paths(child, (*above, step))


def editor(data):
    with contextlib.suppress(EngineError):
        document, rng = parse_document(decode(data)), random.Random(zlib.crc32(data))
        paths, chosen = list(_paths(document.root)), []
        for path in rng.sample(paths, min(len(paths), 3)):
            if not any(inside(path, other) or inside(other, path) for other in chosen):
                chosen.append(path)
        value = document.root.to_value()
        result = edit(document, [random_operation(rng, value, path) for path in chosen])
        assert result.body == document.body
        encode(result.text)


def legacy(data):
    hook = read_hook(".", "MEMHOOKS.md", decode(data))
    with contextlib.suppress(EngineError):
        migrated = convert(hook, "/nonexistent", ".", EMPTY, Choices(), Tracked()).hook
        encode(migrated.text)
        document = parse_document(migrated.text)
        assert read_blocks(migrated.text, document.body_start).prose == document.body


def _changed(rng, lines):
    lines = list(lines)
    for _ in range(rng.randint(1, 2)):
        at, other = rng.randrange(len(lines)), rng.choice(lines)
        reworded = re.sub(r"\w+(?=\W*$)", str(rng.random()), lines[at])
        lines[at] = rng.choice(["", other, reworded, reworded + other, "# new\n" + lines[at]])
    return "".join(lines)


def merge(data):
    base, rng = decode(data), random.Random(zlib.crc32(data))
    ours, theirs = (_changed(rng, split_lines(base) or [""]) for _ in range(2))
    with contextlib.suppress(GitError):  # It merges no binary files.
        one, other = (
            merge_file("", Versions(base, *two)) for two in ((ours, theirs), (theirs, ours))
        )
        encode(one.marked(MarkerStyle(shows_base=True)))
        assert bool(one.open) == bool(other.open)
        for item in one.open:
            assert item not in merge_file("", Versions(base, ours, theirs), {item: "theirs"}).open


def shell(data):
    """JSON can carry any surrogate, not only those that stand for bytes."""
    command = decode(data).replace("\udcff", "\ud800")
    for path in paths_in_command(command, os.path.dirname(os.path.dirname(__file__))):
        assert os.path.isabs(path) and os.path.lexists(path)


TARGETS = {target.__name__: target for target in (reader, editor, legacy, merge, shell)}
