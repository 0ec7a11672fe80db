"""Random hooks in random styles, under random edits."""

import copy
import random

import pytest
from ruamel.yaml import YAML

from memhooks_engine.core.frontmatter.editing.editor import edit
from memhooks_engine.core.frontmatter.editing.operations import Append, Remove, Rename, Set
from memhooks_engine.core.frontmatter.reading.document import parse_document
from memhooks_engine.core.values import same
from tests.support.styled_yaml import TEXTS, StyledFile, random_cue, random_hook, random_settings


def at(data, path):
    for step in path:
        data = data[step]
    return data


def inside(path, outer):
    return path[: len(outer)] == outer


def random_operation(rng, data, path):
    value, roll = at(data, path), rng.random()
    new = rng.choice([rng.choice(TEXTS), 0.5, random_cue(rng), random_settings(rng), ["x", "y z"]])
    if roll < 0.3:
        return Remove(path, keep_comments=rng.random() < 0.3)
    if roll < 0.4 and isinstance(path[-1], str):
        return Rename(path, f"was_{path[-1]}")
    if roll < 0.8 and isinstance(value, list):
        return Append(path, new, ("# brought along",) if rng.random() < 0.2 else ())
    if roll < 0.8 and isinstance(value, dict):
        return Set((*path, "added"), new, before=tuple(rng.sample(list(value), min(len(value), 1))))
    if roll < 0.7 and isinstance(value, str):
        return Set(path, {"query": value, "priority": 0.5})
    return Set(path, new, keep_comments=rng.random() < 0.5)


def expected_data(data, operations):
    data = copy.deepcopy(data)
    located = [(operation, at(data, operation.path[:-1])) for operation in operations]
    for operation, parent in sorted(located, key=rank):
        step = operation.path[-1]
        if isinstance(operation, Remove):
            del parent[step]
        elif isinstance(operation, Rename):
            parent[operation.key] = parent.pop(step)
        elif isinstance(operation, Append):
            parent[step].append(operation.value)
        else:
            parent[step] = operation.value
    return data


def rank(pair):
    """Removals from a list come last and from the end, so that positions stay true."""
    step = pair[0].path[-1]
    return 100 - step if isinstance(pair[0], Remove) and isinstance(step, int) else 0


def lines_free_to_change(file, operation):
    path = operation.path
    if isinstance(operation, Append) or path not in file.owned:
        # Adding changes a line only if it is that of the brackets, or has to gain a comma.
        outer = path if isinstance(operation, Append) else path[:-1]
        own = file.owned[outer]
        return {n for n in own if any(mark in file.lines[n] for mark in "[{")} | {max(own) - 1}
    return file.owned[path]


def is_subsequence(wanted, lines):
    remaining = iter(lines)
    return all(any(line in options for line in remaining) for options in wanted)


def check_seed(seed):
    rng = random.Random(seed)
    data = random_hook(rng)
    file = StyledFile(rng, data)
    document = parse_document(file.text)
    assert same(document.root.to_value(), data)
    targets = []
    for path in rng.sample(sorted(file.owned, key=str), min(len(file.owned), rng.randint(1, 4))):
        if not any(inside(path, other) or inside(other, path) for other in targets):
            targets.append(path)
    operations = [random_operation(rng, data, path) for path in targets]

    result = edit(document, operations)

    expected = expected_data(data, operations)
    assert same(result.root.to_value(), expected)
    yaml = result.text[result.yaml_start : result.yaml_end]
    if seed % 10 == 0:  # A second, independent parser must agree.
        assert same(YAML(typ="safe", pure=True).load(yaml) or {}, expected)
    assert result.text.count("\r\n") == (result.text.count("\n") if "\r" in file.text else 0)
    check_other_lines(file, data, operations, result.text)
    check_comments(file, operations, result.text)


def check_other_lines(file, data, operations, text):
    free = set().union(*(lines_free_to_change(file, operation) for operation in operations))
    removed = [operation.path for operation in operations if isinstance(operation, Remove)]
    for parent in {path[:-1] for path in removed} - {()}:
        if sum(path[:-1] == parent for path in removed) == len(at(data, parent)):
            free |= file.owned[parent]  # It is now empty, and has to say so.
    before, wanted = file.text.split("\n"), []
    for number, line in enumerate(before):
        if number not in free:
            # What follows the first key of an item, or a new key before it, takes over the dash.
            indent = len(line) - len(line.lstrip())
            options = {
                line,
                line[: max(indent - 2, 0)] + "- " + line[indent:],
                line.replace("-", " ", 1),
            }
            if line.strip() or not removed:
                wanted.append(options if len(operations) > 1 or moves_dash(operations) else {line})
    assert is_subsequence(wanted, text.split("\n"))


def moves_dash(operations):
    path = operations[0].path
    return len(path) > 1 and isinstance(path[-2], int)


def check_comments(file, operations, text):
    for comment, owner in file.comments.items():
        over = [operation for operation in operations if inside(owner, operation.path)]
        if (
            over
            and isinstance(over[0], Set)
            and not over[0].keep_comments
            and owner != over[0].path
        ):
            continue  # It belongs to a part of a value that was replaced.
        taken = over and isinstance(over[0], Remove) and not over[0].keep_comments
        is_beside = not any(line.strip() == comment for line in file.lines)
        assert text.count(comment) in ((1,) if not taken else (0,) if is_beside else (0, 1)), (
            comment
        )
    brought = sum(isinstance(op, Append) and bool(op.comments) for op in operations)
    assert text.count("# brought along") == brought


@pytest.mark.parametrize("start", range(0, 2000, 500))
def test_an_edit_changes_only_what_it_is_about(start):
    for seed in range(start, start + 500):
        check_seed(seed)
