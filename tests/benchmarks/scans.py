"""Whole-repository scans with a warm cache, an empty one and none, beside the reference."""

import os
import tempfile
import time
from unittest import mock

from tests.benchmarks.commands import REFERENCE, attempt_at
from tests.benchmarks.figures import in_turns


def again(file, attempt, edit=lambda text, n: f"{text}Remark {n}.\n"):
    """Each run follows a change to one file, made a moment before as an editor would."""
    original = file.read_text()

    def after_a_change(number):
        file.write_text(edit(original, number))
        time.sleep(0.03)
        figure = attempt(number)
        file.write_text(original)
        return figure

    after_a_change("first")
    return after_a_change


def _filling(attempt):
    def with_an_empty_cache(number):
        with tempfile.TemporaryDirectory() as new, mock.patch.dict(os.environ, XDG_CACHE_HOME=new):
            return attempt(number)

    return with_an_empty_cache


def _with_new_cue(text, number):
    return text.replace("recall_queries:\n", f"recall_queries:\n  - Who packs crate {number}?\n")


def by_reference(repo, words):
    attempt = attempt_at(repo, words, program=REFERENCE)
    return {f"reference `{words}`": attempt} if REFERENCE else {}


def hook_jobs(repo, deepest):
    hook, audit = repo.path / deepest / "MEMHOOKS.md", attempt_at(repo, "audit", statuses=(0, 1))
    jobs = {
        "`audit`, again": again(hook, audit),
        "`audit`, again, a new cue": again(hook, audit, _with_new_cue),
    }
    for words in ("validate --all", "prune --all --dry-run"):
        jobs |= {
            f"`{words}`, again": again(hook, attempt_at(repo, words)),
            f"`{words} --no-cache`": attempt_at(repo, f"{words} --no-cache"),
            f"`{words}`, filling the cache": _filling(attempt_at(repo, words)),
            **by_reference(repo, words),
        }
    yield from in_turns(jobs)
