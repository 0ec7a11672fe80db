"""A resolved plan as the entries of a list."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from memhooks_engine.core.diagnostics import Diagnostic
from memhooks_engine.core.display import counted
from memhooks_engine.hooks.edits.refs import Ref
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.comparison import Effect
from memhooks_engine.hooks.plans.resolver import Omitted, Plan
from memhooks_engine.hooks.reading.model import GUIDANCE, QUERIES, Hook, Item
from memhooks_engine.hooks.reading.reader import readable_part
from memhooks_engine.live.revision_view import RevisionView
from memhooks_tui.hooks.guidance import first_steps
from memhooks_tui.hooks.session import Session
from memhooks_tui.keys import key_of
from memhooks_tui.widgets.pane import Target
from memhooks_tui.widgets.rows import Row, heading, label, paragraph

_GUIDANCE_LENGTH = 600  # characters, more than its row shows
# The heading of each list besides the cues, and what its items are.
_TITLES = {
    "entities": ("Entities", "names to recall memories about"),
    "resources": ("Resources", "files and links to recall memories about"),
    "tags": ("Tags", "labels to find memories by"),
    "exclude": ("Exclusions", "topics not to recall"),
}


class PlanItem(NamedTuple):
    """A cue, entity, resource, tag or exclusion, with the hook that it comes from."""

    hook: Hook
    key: str
    item: Item
    omission: Omitted | None = None


class PlanSetting(NamedTuple):
    """A single value, such as the scope, a backend's setting or the guidance."""

    hook: Hook
    key: str
    text: str
    inner: tuple[str, ...] = ()


class PlanError(NamedTuple):
    """An error that keeps the plan from resolving."""

    hook: Hook
    error: Diagnostic


class PlanChange(NamedTuple):
    """One difference from the revision that is being compared with."""

    effect: Effect


class CueHeading(NamedTuple):
    """The heading of the cues that come from one hook."""

    folder: str
    own: bool
    cues: int
    folded: bool


class Arrangement:
    """How a plan's cues are listed."""

    def __init__(self) -> None:
        self.by_source = True
        self.folded: set[tuple[str, bool]] = set()  # the `folder` and `own` of folded headings


PlanEntry = Row | PlanItem | PlanSetting | PlanError | PlanChange | CueHeading


def ref_to(entry: PlanItem | PlanSetting) -> Ref:
    if isinstance(entry, PlanItem):
        return Ref.to(entry.hook, entry.key, entry.item)
    return Ref(entry.hook.folder, entry.key, inner=entry.inner)


def identity_of(entry: PlanEntry) -> Hashable:
    """Return what keeps the cursor on an entry when the plan is listed again."""
    if isinstance(entry, PlanItem):
        item = entry.item
        # A cue that its own hook repeats is listed twice, so its text does not tell them apart.
        is_repeat = entry.omission and entry.omission.by is entry.hook
        repeat = item.position if is_repeat else None
        return entry.hook.folder, entry.key, item.text or item.position, repeat
    if isinstance(entry, CueHeading):
        return entry.folder
    if isinstance(entry, PlanChange):
        return entry.effect.difference
    if isinstance(entry, PlanSetting):
        return entry.hook.folder, entry.key, entry.inner
    return (entry.hook.folder, entry.error.message) if isinstance(entry, PlanError) else None


def entries_of(session: Session, plan: Plan, arrangement: Arrangement) -> Iterator[PlanEntry]:
    """List the rows of the Plan pane. `plan` is the selected folder's, for the active roles."""
    if session.comparison:
        yield from _changes(session.comparison, session.folder)
    if plan.errors:
        yield from _broken(session)
    elif plan.hooks:
        yield from _cues(plan, session.folder, arrangement)
        yield from _rest(plan)
    elif session.overview.scanning:
        yield paragraph("Looking for hooks…", "muted")
    elif session.overview.hooks:
        yield paragraph(
            f"No hook applies to this folder. Press {key_of('add')} to add a cue here.", "muted"
        )
    else:
        yield from first_steps(session)


def _changes(comparison: RevisionView, folder: str) -> Iterator[PlanEntry]:
    effects = comparison.effects.get(folder, ())
    size = comparison.diff.sizes.get(folder)
    growth = f"{size.before:,} → {size.after:,} {comparison.diff.budget.unit}" if size else ""
    yield heading(f"Changes: {comparison.revisions}", growth if effects else "none here")
    yield from map(PlanChange, effects)


def _cues(plan: Plan, folder: str, arrangement: Arrangement) -> Iterator[PlanEntry]:
    cues = [PlanItem(hook, QUERIES, item) for hook, item in plan.queries.values()]
    if not cues:
        yield heading("Cues", f"none yet: press {key_of('add')} to add one")
    elif not arrangement.by_source:
        yield heading("Cues", f"{len(cues)}, in the order that agents get")
        yield from cues
    else:
        for hook in reversed(plan.hooks):
            some = sorted((c for c in cues if c.hook is hook), key=lambda cue: cue.item.position)
            own = hook.folder == folder
            folded = (hook.folder, own) in arrangement.folded
            if some:
                yield CueHeading(hook.folder, own, len(some), folded)
            if not folded:
                yield from some


def _rest(plan: Plan) -> Iterator[PlanEntry]:
    """List what follows the cues: those not used, the other lists, settings and guidance."""
    if plan.omitted:
        yield heading("Not used here", counted(len(plan.omitted), "cue"))
    for omission in plan.omitted:
        yield PlanItem(omission.cue.hook, QUERIES, omission.cue.item, omission)
    for key, (title, meaning) in _TITLES.items():
        if plan.unions[key]:
            yield heading(title, meaning)
        for hook, item in plan.unions[key].values():
            yield PlanItem(hook, key, item)
    for title, settings in (("Settings", _settings(plan)), ("Backends", _backends(plan))):
        if entries := list(settings):
            yield heading(title)
            yield from entries
    if guided := [hook for hook in plan.hooks if hook.guidance]:
        yield heading("Guidance")
        yield from (
            PlanSetting(hook, GUIDANCE, " ".join(hook.guidance[:_GUIDANCE_LENGTH].split()))
            for hook in guided
        )


def _settings(plan: Plan) -> Iterator[PlanSetting]:
    if not plan.hooks[0].inherits:
        yield PlanSetting(plan.hooks[0], "inherits", "inherits: false")
    for key in ("scope", "sensitivity"):
        setters = (hook for hook in reversed(plan.hooks) if getattr(hook, key) is not None)
        if hook := next(setters, None):  # The lowest one counts.
            yield PlanSetting(hook, key, f"{key}: {getattr(hook, key)}")


def _backends(plan: Plan) -> Iterator[PlanSetting]:
    for path, value, hook in plan.settings():
        yield PlanSetting(hook, "backends", wording.setting(path, value), path)


def _broken(session: Session) -> Iterator[PlanEntry]:
    """List a chain's errors, and the cues that can still be read."""
    chain = session.source.chain(session.folder)
    yield Row(
        [("No plan: agents get nothing here until this is repaired", "error strong")], lines=3
    )
    yield from (PlanError(hook, error) for hook in chain for error in hook.errors)
    if any(hook.folder in session.overview.legacy for hook in chain):
        yield paragraph(
            f"A hook here or above has an old format. Press {key_of('migrate')} to migrate it.",
            "warning",
            gap=True,
        )
    for hook in map(readable_part, reversed(chain)):
        if hook.queries:
            yield heading(f"Written in {label(hook.folder)}", counted(len(hook.queries), "cue"))
            yield from (PlanItem(hook, QUERIES, item) for item in hook.queries)


def span_of(entry: PlanItem | PlanSetting) -> tuple[int, int]:
    """Return where an entry starts and ends in its hook's text."""
    if isinstance(entry, PlanItem):
        return entry.item.start, entry.item.end
    return entry.hook.setting_spans.get(entry.inner) or entry.hook.spans[entry.key]


def target_of(entry: PlanItem | PlanSetting) -> Target:
    return Target(entry.hook.folder, *entry.hook.lines.position(span_of(entry)[0]), ref_to(entry))
