"""One hook as the rules see it."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Protocol

from memhooks_engine.core.audit.findings import Blank, Citation, Finding, Fix, Grade
from memhooks_engine.core.audit.past.lookup import Past
from memhooks_engine.core.diagnostics import Diagnostic
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import FileCheck
from memhooks_engine.core.frontmatter.editing.operations import Remove
from memhooks_engine.hooks.audit.repository_facts import RepositoryFacts
from memhooks_engine.hooks.edits.builder import Edit
from memhooks_engine.hooks.edits.commands.upkeep import Upkeep, stale_cues
from memhooks_engine.hooks.plans.measurement import Measurement
from memhooks_engine.hooks.plans.resolver import EMPTY, Placed, Plan
from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.reading.model import QUERIES, Hook, Item


class Graded(Protocol):
    """What a finding takes from its rule."""

    @property
    def code(self) -> str: ...

    @property
    def grade(self) -> Grade: ...


def _is_cue(hook: Hook, item: Item) -> bool:
    return item in hook.queries[item.position : item.position + 1]


class HookContext:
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
    def stale_cues(self) -> list[Upkeep]:
        def renamed(cue: Item, name: str) -> str | None:
            return self.facts.renames.present_name(self.root, name)

        return list(stale_cues(self.source, self.hook, renamed))

    @cached_property
    def written_cues(self) -> list[Item]:
        """Its cues that count and that someone wrote: not generated, nor overridden in the file."""
        return [cue for *_, cue in self.copies.values() if not generated.is_generated(cue)]

    @cached_property
    def measurement(self) -> Measurement:
        return self.facts.budget.measure(self.source, self.hook.folder, self.plan)

    @property
    def inherited_length(self) -> int:
        above = self.inherited.hooks
        return (
            self.facts.budget.measure(self.source, above[-1].folder, self.inherited).total
            if above
            else 0
        )

    @property
    def scope(self) -> str:
        """Its folder, as seen from its own repository."""
        return folders.below(self.base, self.hook.folder)

    @property
    def past(self) -> Past:
        return self.facts.past(self.root)

    def has(self, path: str) -> bool:
        """Whether the repository has `path`, checked out or not. Raises GitError if unknown."""
        return self.is_on_disk(path) or self.source.tracked.is_left_out(path)

    def is_on_disk(self, path: str, test: Callable[[str], bool] = os.path.lexists) -> bool:
        """Rules look at the disk through this, so that their findings are not kept too long."""
        self.source.relies_on(path)
        return test(path)

    def children(self) -> Iterator[Hook]:
        for folder in self.facts.children.get(self.hook.folder, ()):
            if self.source.base(folder) == self.base and (hook := self.source.hook(folder)):
                yield hook

    def fix(self, title: str, *edits: Edit, checks: tuple[FileCheck, ...] = ()) -> Fix:
        return Fix(title, tuple((self.hook.folder, edit) for edit in edits), checks)

    def removal(self, title: str, key: str, item: Item) -> Fix:
        """A fix that removes `item` and the earlier copies that would come back in its place."""
        twins = self.copies[item.text] if key == QUERIES else [item]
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

    @cached_property
    def copies(self) -> dict[str, list[Item]]:
        return self.hook.cues_by_text()

    def finding(
        self,
        rule: Graded,
        span: tuple[int, int] | Item,
        subject: str,
        message: str,
        fix: Fix | None = None,
        hook: Hook | None = None,
        to_review: bool = False,
        alternatives: Sequence[Fix] = (),
        cues: Sequence[Placed] = (),
    ) -> Finding:
        """`cues` are all that it is about, if that is more than the item `span`."""
        hook = hook or self.hook
        start, end = (span.start, span.end) if isinstance(span, Item) else span
        grade = "review" if rule.grade == "safe" and (to_review or not fix) else rule.grade
        fixes = tuple(filter(None, (fix, *alternatives)))
        titles = "; or ".join(each.title for each in fixes)
        help = f"{'safe fix' if grade == 'safe' else 'fix to review'}: {titles}" if fixes else ""
        if not cues and isinstance(span, Item) and _is_cue(hook, span):
            cues = [Placed(hook, span)]
        cited = tuple(Citation(h.path, h.lines.number(cue.start), cue.text) for h, cue in cues)
        place = hook.lines.position(start)
        diagnostic = Diagnostic(rule.code, "note", message, hook.path, *place, end - start, help)
        ready = fix if fix and not fix.blank else None
        return Finding(
            hook.folder, subject, diagnostic, ready, grade, self.hook.folder, 0, cited, fixes
        )

    def upkeep_finding(
        self, rule: Graded, upkeep: Upkeep, message: str, title: str, to_review: bool = False
    ) -> Finding:
        fix = self.fix(title, *upkeep.operations(), checks=upkeep.checks)
        if upkeep.doubt:
            to_review, message = True, f"{message}, but {upkeep.doubt}"
        return self.finding(rule, upkeep.cue, upkeep.cue.text, message, fix, to_review=to_review)
