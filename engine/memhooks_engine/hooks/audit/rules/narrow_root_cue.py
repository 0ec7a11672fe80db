"""MX207: find cues in the root's hook that name paths of one subtree only."""

import os
import re
from collections.abc import Iterator

from memhooks_engine.core.audit.findings import Finding, Fix
from memhooks_engine.core.display import quoted
from memhooks_engine.core.files import folders
from memhooks_engine.core.git import GitError
from memhooks_engine.hooks.audit.examples import cues
from memhooks_engine.hooks.audit.hook_context import HookContext, HookRule
from memhooks_engine.hooks.edits.moves import moving
from memhooks_engine.hooks.plans.resolver import Placed
from memhooks_engine.hooks.reading import generated

_PATH = re.compile(
    r"(?<![\w./:-])(?:\./)?((?:[\w.@-]++/)++[\w.@-]*+)"
    r"|\bthe `?([\w.-]+)`? (?:folder|directory|subtree|package|module)\b"
)


def find(context: HookContext) -> Iterator[Finding]:
    if context.hook.folder != context.base:
        return
    sparse = context.source.tracked.is_sparse(context.hook.path)
    for cue in context.written_cues:
        named = [generated.file_named(resource) for resource in cue.resources]
        named += [(found[1] or found[2]).rstrip("/.") for found in _PATH.finditer(cue.text)]
        places = [place for name in named if name and (place := _folder_of(context, name))]
        if not places or (subtree := folders.common(places)) == context.base:
            continue
        words = set(re.findall(r"[\w-]+", _PATH.sub("", cue.text))) - set(subtree.split("/"))
        if any(os.path.isdir(os.path.join(context.root, w)) for w in words):
            continue  # It names another folder in passing.
        others = (os.path.join(context.root, name) for name in (*named, *words) if name)
        if sparse and any(_is_out_of_sight(context, path) for path in others):
            continue
        below = context.source.chain(subtree)[1:]
        home = below[-1].folder if below else subtree
        reaches = all(hook.inherits and not hook.errors for hook in below)
        if (
            reaches
            and context.source.base(home) == context.base
            and home not in context.source.ignored
        ):
            edits = tuple(moving(context.source, Placed(context.hook, cue), home))
            message = f"{quoted(cue.text)} is about {subtree}, but every folder gets it"
            fix = Fix(f"Push it down to {folders.hook_name(home)}", edits)
            yield context.finding(RULE, cue, cue.text, message, fix)


def _is_out_of_sight(context: HookContext, path: str) -> bool:
    try:
        return not os.path.lexists(path) and context.has(path)
    except GitError:
        return True


def _folder_of(context: HookContext, name: str) -> str | None:
    path = os.path.join(context.root, name)
    if not os.path.exists(path):
        return None
    folder = os.path.realpath(path if os.path.isdir(path) else os.path.dirname(path))
    # A document is where an answer is kept, not what the question is about.
    is_document = name.lower().endswith((".md", ".txt", ".rst", ".adoc", ".pdf"))
    if is_document or context.facts.ignore.ignores(folder, True) or ".git" in name.split("/"):
        return None
    return folders.relative(context.source.root, folder)


RULE = HookRule(
    "MX207",
    "Root cue about only one folder",
    grade="review",
    why="Every path that this root cue names lies in one subtree, yet every folder pays for it.",
    before={".": cues("Why two gateways?", "Why does api/v1 page by offset?"), "api/v1/app.py": ""},
    after={".": cues("Why two gateways?"), "api/v1": cues("Why does api/v1 page by offset?")},
    find=find,
    reads=("files",),
    json_name="Root cue about one subtree",
)
