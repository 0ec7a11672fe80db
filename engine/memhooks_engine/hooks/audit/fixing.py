"""Turn the fixes of findings into one change.

Fixes are applied in rounds, as one can overlap another or reveal a third.
"""

from collections.abc import Callable, Collection, Iterable, Sequence

from memhooks_engine.core.audit.findings import Finding, FindingKey
from memhooks_engine.core.display import counted, listed
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change, Precondition
from memhooks_engine.core.frontmatter.editing.operations import (
    Append,
    Edit,
    KeyPath,
    Rewrite,
    SetBody,
)
from memhooks_engine.core.parallel import parallel_map
from memhooks_engine.hooks.audit.groups import found_again
from memhooks_engine.hooks.audit.hook_context import HookRule
from memhooks_engine.hooks.audit.registry import RULES
from memhooks_engine.hooks.audit.rules import idle_hook
from memhooks_engine.hooks.audit.run import audit, enabled_rules
from memhooks_engine.hooks.audit.safety import SafetyCheck, altered_plans
from memhooks_engine.hooks.edits.builder import (
    EditGroup,
    HookBuilder,
    by_folder,
    chain_above,
    edited,
)
from memhooks_engine.hooks.reading.sources import HookSource, Pending

_MAX_ROUNDS = 25


def fix_all_safe(
    source: HookSource,
    names: Sequence[str],
    rules: Iterable[HookRule] | None = None,
    is_wanted: Callable[[Finding], bool] = lambda finding: True,
) -> Change:
    """Apply the wanted safe fixes in these folders until none is left."""
    rules = enabled_rules(source.root) if rules is None else rules
    safe = [rule for rule in rules if rule.grade == "safe"]
    fixer = _Fixer(source)
    fixer.run(names, safe, lambda finding: _if_safe(finding) if is_wanted(finding) else None)
    return fixer.change()


def _if_safe(finding: Finding) -> Finding | None:
    return finding if finding.safe else None


def fix_chosen(source: HookSource, chosen: Collection[Finding]) -> Change:
    """Apply the chosen fixes.

    The findings are looked for again, so this can follow another writer's change.
    """
    choices = {finding.key: finding for finding in chosen}
    rules = [RULES[code] for code in sorted({finding.code for finding in chosen})]
    names = sorted({finding.found_in for finding in chosen}, key=folders.tree_order)
    no_longer_safe: dict[str, str] = {}

    def as_chosen(found: Finding) -> Finding | None:
        choice = choices.get(found.key)
        if choice is None or choice.fix is None:
            return None
        if choice.safe and not found.safe:
            no_longer_safe[found.owner] = found.diagnostic.message
            return None
        # `typed` is the text that a person wrote for a fix, such as a rewording.
        is_usual = choice.fix == choice.fixes[0] and not choice.typed
        return found if is_usual else found.choosing(choice.fix.title, choice.typed)

    fixer = _Fixer(source, chosen)
    fixer.run(names, rules, as_chosen)
    if idle_hook.RULE in enabled_rules(source.root):  # A hook that the fixes emptied goes too.
        fixer.run(list(fixer.builder.state.texts), [idle_hook.RULE], _if_safe, counts=False)
    fixer.notes += [
        f"Not fixed in {folders.hook_name(f)}: {why}" for f, why in no_longer_safe.items()
    ]
    return fixer.change()


class _Fixer:
    """Gathers fixes into one change, and notes the hooks whose fixes were refused."""

    def __init__(self, source: HookSource, chosen: Collection[Finding] = ()) -> None:
        self.chosen = chosen
        self.builder = HookBuilder(source)
        self.refused: dict[str, str] = {}  # by folder: why its hook gets no more fixes
        self.reworded: set[FindingKey] = set()  # once only: the new text may have the fault too
        self.losing: set[str] = set()  # folders that a merged question no longer reaches
        self.notes: list[str] = []
        self.count = 0

    def run(
        self,
        names: Sequence[str],
        rules: list[HookRule],
        choose: Callable[[Finding], Finding | None],
        counts: bool = True,
    ) -> None:
        """Audit the folders `names` and apply the fixes that `choose` picks, until it picks none.

        `counts` says whether those fixes add to the number in the change's title.
        """
        for _ in range(_MAX_ROUNDS):
            # Comparing all cues again would be slow, so the chosen groups are only looked up.
            groups = found_again(self.builder.state, self.chosen)
            results = audit(self.builder.state, names, rules, measure=False, groups=groups)
            chosen = (choose(finding) for result in results for finding in result.findings)
            found = [f for f in chosen if f and f.fix and f.key not in self.reworded]
            found = [f for f in found if self.refused.keys().isdisjoint(dict(_edits_of(f)))]
            if not found:
                break
            # Safe fixes get a round of their own, so that `_apply` can check that no plan changes.
            batch = _compatible([finding for finding in found if finding.safe] or found)
            if self._apply(batch):
                self.count += len(batch) if counts else 0
                self.reworded.update(finding.key for finding in batch if finding.typed)
                self.losing.update(name for f in batch if f.fix for name in f.fix.losing)
            names = sorted({finding.found_in for finding in found}, key=folders.tree_order)

    def change(self) -> Change:
        notes = self.notes + [
            f"{folders.hook_name(f)} is left as it is: {why}" for f, why in self.refused.items()
        ]
        if losing := sorted(self.losing, key=folders.tree_order):
            notes.append(f"No longer asked a merged question: {listed(losing, limit=12)}")
        return self.builder.build(f"Prune {counted(self.count, 'finding')}", notes)

    def _apply(self, batch: list[Finding]) -> bool:
        """Record the fixes of `batch`, or else note which hooks stand in the way."""
        state = self.builder.state
        edits = by_folder(edit for finding in batch for edit in _edits_of(finding))
        results = parallel_map(
            lambda folder: _edited_text(state, folder, edits[folder]), list(edits)
        )
        texts = {}
        failures: dict[str, str] = {}
        for folder, (text, failure) in zip(edits, results, strict=True):
            texts[folder] = text
            if failure:
                failures[folder] = failure
        after = Pending(state, texts)
        if batch[0].safe and not failures:
            altered = set(altered_plans(state, after, texts))
            highest = (f for f in altered if altered.isdisjoint(folders.lineage(f)[:-1]))
            failures = dict.fromkeys(highest, "its safe fixes would change a plan")
            failures = failures or SafetyCheck(state).losses_to_budget(after, texts)
        if failures:
            self.refused |= failures
            return False
        groups = [_edit_group(state, finding) for finding in batch]
        self.builder.record(groups, {folder: after.hook(folder) for folder in texts})
        return True


def _edit_group(state: HookSource, finding: Finding) -> EditGroup:
    assert finding.fix
    preconditions: list[Precondition] = [*finding.fix.checks]
    if "chain" in RULES[finding.code].reads:
        preconditions += chain_above(state, finding.owner)
    return EditGroup(by_folder(finding.fix.edits), preconditions)


def _edits_of(finding: Finding) -> Sequence[tuple[str, Edit]]:
    return finding.fix.edits if finding.fix else ()


def _edited_text(state: HookSource, folder: str, edits: list[Edit]) -> tuple[str | None, str]:
    """The hook's new text, or why it cannot be edited."""
    try:
        hook = edited(state, folder, edits)
    except EngineError as error:
        return None, str(error)
    return (hook.text if hook else None), ""


def _compatible(findings: list[Finding]) -> list[Finding]:
    """Select findings whose fixes can be made together: no edited path contains another."""
    edited_paths: set[tuple[str, KeyPath]] = set()
    paths_above: set[tuple[str, KeyPath]] = set()  # those, and all that contain one
    batch = []
    for finding in sorted(findings, key=lambda finding: finding.code):
        assert finding.fix
        paths = [(folder, _path_needed(edit, finding)) for folder, edit in finding.fix.edits]
        above = {(folder, path[:n]) for folder, path in paths for n in range(len(path) + 1)}
        if edited_paths.isdisjoint(above) and paths_above.isdisjoint(paths):
            edited_paths.update(paths)
            paths_above.update(above)
            batch.append(finding)
    return batch


def _path_needed(edit: Edit, finding: Finding) -> KeyPath:
    """The part of a hook that `edit` needs to itself."""
    if isinstance(edit, Rewrite | SetBody):
        return ()
    return (*edit.path, finding.subject) if isinstance(edit, Append) else edit.path
