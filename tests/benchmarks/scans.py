"""Whole-repository scans with a warm cache, an empty one and none, beside the reference."""

import os
import tempfile
import time
from functools import partial
from unittest import mock

from tests.benchmarks.commands import REFERENCE, timed
from tests.benchmarks.figures import median


def again(repo, hook, words, edit=lambda text, n: f"{text}Remark {n}.\n", **options):
    """Each run follows a change to one hook, made a moment before as an editor would."""
    original = hook.read_text()

    def attempt(number):
        hook.write_text(edit(original, number))
        time.sleep(0.03)
        return timed(repo, words, runs=1, **options)

    attempt("first")
    figure = median(attempt)
    hook.write_text(original)
    return figure


def _filling(repo, words, number):
    with tempfile.TemporaryDirectory() as cache, mock.patch.dict(os.environ, XDG_CACHE_HOME=cache):
        return timed(repo, words, runs=1)


def _with_new_cue(text, number):
    return text.replace("recall_queries:\n", f"recall_queries:\n  - Who packs crate {number}?\n")


def hook_jobs(repo, deepest):
    audit = repo, repo.path / deepest / "MEMHOOKS.md", "audit"
    yield "`audit`, again", again(*audit, statuses=(0, 1))
    yield "`audit`, again, a new cue", again(*audit, _with_new_cue, statuses=(0, 1))
    for words in ("validate --all", "prune --all --dry-run"):
        yield f"`{words}`, again", again(repo, repo.path / deepest / "MEMHOOKS.md", words)
        yield f"`{words} --no-cache`", timed(repo, f"{words} --no-cache")
        yield f"`{words}`, filling the cache", median(partial(_filling, repo, words))
        if REFERENCE:
            yield f"reference `{words}`", timed(repo, words, program=REFERENCE)
