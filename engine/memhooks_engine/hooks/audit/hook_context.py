"""One hook as the rules see it, with helpers that build their findings and fixes."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TypeAlias

from memhooks_engine.core.audit.findings import Blank, Citation, Finding, Fix, Grade
from memhooks_engine.core.audit.past.lookup import Past
from memhooks_engine.core.audit.past.mentions import renamed
from memhooks_engine.core.audit.rules import Rule
from memhooks_engine.core.diagnostics import Diagnostic
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import FileCheck
from memhooks_engine.core.frontmatter.editing.operations import Edit, KeyPath, Remove, Set
from memhooks_engine.hooks.audit.repository_facts import RepositoryFacts
from memhooks_engine.hooks.edits.commands.stale_cues import StaleCue, stale_cues
from memhooks_engine.hooks.plans.measurement import Measurement
from memhooks_engine.hooks.plans.resolver import EMPTY, Placed, Plan
from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.reading.entries import KINDS
from memhooks_engine.hooks.reading.model import QUERIES, EntryValue, Hook, Item


def _is_cue(hook: Hook, item: Item) -> bool:
    return item in hook.queries[item.position : item.position + 1]


class HookContext:
    """What a rule is given: a hook, its plan, and the facts of its repository."""

    def __init__(self, facts: RepositoryFacts, hook: Hook) -> None:
        self.facts = facts
        self.source = facts.source
        self.hook = hook
        self.base = facts.source.base(hook.folder)
        self.root = folders.absolute(facts.source.root, self.base)
        chain = facts.source.chain(hook.folder)
        self.above = facts.resolver.of_chain(chain[:-1])
        self.plan = facts.resolver.of_chain(chain)
        self.inherited = self.above if hook.inherits else EMPTY

    @cached_property
    def inherited_everywhere(self) -> list[Plan]:
        """What it inherits here, and in a clone that lacks the Git-ignored hooks."""
        if not self.hook.inherits or not self.source.ignored:
            return [self.inherited]
        return [self.inherited, self.facts.clone_resolver.inherited(self.hook.folder)]

    @cached_property
    def stale_cues(self) -> list[StaleCue]:
        """Its generated cues whose files or folder were deleted or renamed."""

        def renamed(cue: Item, name: str) -> str | None:
            return self.facts.renames.present_name(self.root, name)

        return list(stale_cues(self.source, self.hook, renamed))

    @cached_property
    def written_cues(self) -> list[Item]:
        """The hook's cues that someone wrote, less those overridden later in the file."""
        return [cue for *_, cue in self.hook.by_text().values() if not generated.is_generated(cue)]

    @cached_property
    def measurement(self) -> Measurement:
        return self.facts.budget.measure(self.source, self.hook.folder, self.plan)

    @property
    def inherited_length(self) -> int:
        """The size of the plan that it inherits."""
        above = self.inherited.hooks
        if not above:
            return 0
        return self.facts.budget.measure(self.source, above[-1].folder, self.inherited).total

    @property
    def scope(self) -> str:
        """The hook's folder, as seen from its own repository."""
        return folders.below(self.base, self.hook.folder)

    @property
    def past(self) -> Past:
        return self.facts.past(self.root)

    def has(self, path: str) -> bool:
        """Whether the repository has `path`, checked out or not. Raises GitError if unknown."""
        return os.path.lexists(path) or self.source.tracked.is_left_out(path)

    def children(self) -> Iterator[Hook]:
        """The nearest hooks below it, in the same repository."""
        for folder in self.facts.children.get(self.hook.folder, ()):
            if self.source.base(folder) == self.base and (hook := self.source.hook(folder)):
                yield hook

    def fix(self, title: str, *edits: Edit, checks: tuple[FileCheck, ...] = ()) -> Fix:
        """A fix that makes `edits` to this hook."""
        return Fix(title, tuple((self.hook.folder, edit) for edit in edits), checks)

    def removal(self, title: str, key: str, item: Item) -> Fix:
        """A fix that removes `item` and the earlier copies that would come back in its place."""
        twins = self.hook.by_text()[item.text] if key == QUERIES else [item]
        return self.fix(
            title, *(Remove((key, twin.position), keep_comments=True) for twin in twins)
        )

    def rewording(self, cue: Item, *edits: Edit, draft: str = "") -> Fix:
        """A fix that asks for a new text for `cue`, and makes `edits` with it."""
        path = (QUERIES, cue.position, "query") if cue.fields else (QUERIES, cue.position)
        blank = Blank(self.hook.folder, path, draft or cue.text)
        return self.fix("Reword the cue", *edits)._replace(blank=blank)

    def deletion(self, cue: Item) -> Fix:
        return self.removal("Delete the cue", QUERIES, cue)

    def finding(
        self,
        rule: HookRule,
        span: tuple[int, int] | Item,
        subject: str,
        message: str,
        fix: Fix | None = None,
        hook: Hook | None = None,
        to_review: bool = False,
        alternatives: Sequence[Fix] = (),
        cues: Sequence[Placed] = (),
    ) -> Finding:
        """A finding at `span` of `hook`, which is this one by default.

        `cues` are all that it is about, if that is more than the item `span`. `to_review` keeps
        the fix of a safe rule from being applied unasked.
        """
        hook = hook or self.hook
        start, end = (span.start, span.end) if isinstance(span, Item) else span
        grade = "review" if rule.grade == "safe" and (to_review or not fix) else rule.grade
        fixes = tuple(filter(None, (fix, *alternatives)))
        help = advice(grade, fixes)
        if not cues and isinstance(span, Item) and _is_cue(hook, span):
            cues = [Placed(hook, span)]
        cited = tuple(Citation(h.path, h.lines.number(cue.start), cue.text) for h, cue in cues)
        place = hook.lines.position(start)
        diagnostic = Diagnostic(rule.code, "note", message, hook.path, *place, end - start, help)
        ready = fix if fix and not fix.blank else None
        return Finding(
            hook.folder,
            subject,
            diagnostic,
            ready,
            grade,
            self.hook.folder,
            citations=cited,
            fixes=fixes,
        )

    def stale_cue_finding(
        self, rule: HookRule, stale: StaleCue, message: str, title: str, to_review: bool = False
    ) -> Finding:
        """A finding about a stale generated cue. Its fix is one to review if Git had doubts."""
        fix = self.fix(title, *stale.operations(), checks=stale.checks)
        if stale.doubt:
            to_review = True
            message = f"{message}, but {stale.doubt}"
        return self.finding(rule, stale.cue, stale.cue.text, message, fix, to_review=to_review)


HookRule: TypeAlias = Rule[HookContext]


def advice(grade: Grade, fixes: Sequence[Fix]) -> str:
    """The line below a finding that names its fixes."""
    if not fixes:
        return ""
    kind = "safe fix" if grade == "safe" else "fix to review"
    return f"{kind}: {'; or '.join(fix.title for fix in fixes)}"


def renaming(context: HookContext, key: str, item: Item, names: Mapping[str, str]) -> list[Set]:
    """The edits that give new `names` to what an item mentions, also in its lists.

    There are none if the result would replace another cue of the hook.
    """
    new_text = _with_new_names(names, item.text)
    if key == QUERIES and new_text != item.text and new_text in context.hook.by_text():
        return []
    parts: list[tuple[KeyPath, str, EntryValue]] = [((key, item.position), key, item.value)]
    if key == QUERIES:
        for inner in ("entities", "resources"):
            entries = enumerate(item.listed(inner))
            parts += [((key, item.position, inner, n), inner, entry) for n, entry in entries]
    edits = []
    for path, kind, value in parts:
        field = KINDS[kind].keys[0]
        where, text = (path, value) if isinstance(value, str) else ((*path, field), value[field])
        if (new := _with_new_names(names, str(text))) != text:
            edits.append(Set(where, new))
    return edits


def _with_new_names(names: Mapping[str, str], text: str) -> str:
    for old, new in names.items():
        text = renamed(text, old, f"{new}/" if old.endswith("/") else new)
    return text
