import random

from memhooks_engine.core.names import Names


def test_names_answer_as_a_list_of_them_does():
    rng = random.Random(1)
    listed = ["".join(rng.choices("abé/", k=rng.randint(1, 12))) for _ in range(30_000)]
    names = Names.of(listed)
    assert list(names) == listed and len(names) == len(listed)
    for part in (listed[0], listed[-1], "ab/é", "abababababab", "x", "a\0b"):
        assert (part in names) == (part in listed)
        assert list(names.containing(part)) == [name for name in listed if part in name]
    assert not Names.of([]) and list(Names()) == []
