import random

from memhooks_engine.core.scanning.tracking import Tracked


def test_what_git_tracks_is_found_among_names_that_hold_each_other(repo):
    rng = random.Random(1)
    steps = ["a", "a b", "H a", "a.b", "a-", "a0", "é", "b" * 200]
    paths = {"/".join(rng.choices(steps, k=rng.randint(1, 4))) for _ in range(1500)}
    files = {path for path in sorted(paths) if path.count("/") == 3 and rng.random() < 0.6}
    for name in files:
        repo.write(name)
    repo.git("add", "-A")
    tracked = Tracked()
    for path in paths:
        expected = any(f"{name}/".startswith(f"{path}/") for name in files)
        assert tracked.tracks(f"{repo.root}/{path}") == expected, path
