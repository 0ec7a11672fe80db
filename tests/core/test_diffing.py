import random

import pytest

from memhooks_engine.core.diffing import reveal_invisible_changes
from memhooks_engine.core.files.changes import FileChange


@pytest.mark.parametrize("size", [0, 30, 3000])
def test_git_can_apply_a_diff(repo, size):
    rng = random.Random(size)
    old = [f"line {rng.randrange(9)}\n" for _ in range(size)]
    new = [line if rng.random() < 0.9 else rng.choice(["", "new\r\n" * 2]) for line in old]
    file = FileChange("f", "".join(old), "".join(new) + "no end")
    repo.write("f", file.before)
    repo.git("apply", str(repo.write("patch", "".join(file.diff()))))
    assert repo.snapshot()["f"] == file.after.encode()


@pytest.mark.parametrize(
    ("before", "after", "shown"),
    [
        ("\ufeff---\n", "---\n", ["-<BOM>---\n", "+---\n"]),
        ("a b\r\n", "a b\n", ["-a b<CR>\n", "+a b\n"]),
        ("\t- a\n", "  - a \n", ["-<tab>- a\n", "+  - a<space>\n"]),
        ("a\xa0b\u200b\n", "a b\n", ["-a<U+00A0>b<U+200B>\n", "+a b\n"]),
        ("a\r\n", "b\r\n", ["-a\r\n", "+b\r\n"]),
    ],
)
def test_only_a_change_that_cannot_be_seen_is_spelled_out(before, after, shown):
    assert list(reveal_invisible_changes(FileChange("f", before, after).diff()))[3:] == shown
