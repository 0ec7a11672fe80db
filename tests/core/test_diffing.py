import random

import pytest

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
