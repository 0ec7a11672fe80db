"""A comparison's effects as a reviewer counts them: one entry for each thing that someone did."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, get_args

from memhooks_engine.core.display import counted, listed
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.comparison import Comparison, Effect
from memhooks_engine.hooks.plans.differences import (
    SIGNS,
    Difference,
    FieldChange,
    cue_changes,
    guidance_name,
)
from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.reading.model import GENERATED_QUESTION, GUIDANCE, NOUNS, QUERIES, Hook
from memhooks_engine.hooks.review.prose import sentence_diff
from memhooks_engine.hooks.review.successions import Succession, cues_of, successions

Kind = Literal[
    "broken", "cut", "guidance", "sensitivity", "exclusion", "backends", "roles", "budget",
    "mended", "gained", "lost", "reworded", "moved", "changed", "renamed", "other", "generated",
]  # fmt: skip
ORDER: tuple[Kind, ...] = get_args(Kind)
_CUE, _EXCLUSION = NOUNS[QUERIES], NOUNS["exclude"]
_COUNTED_AS = {"entity": ("entity", "entities"), "backend": ("backend setting",)}


class Entry(NamedTuple):
    kind: Kind
    sign: str
    folder: str  # of the hook that causes it
    title: str  # our words
    text: str = ""  # this and the rest hold the repository's
    detail: str = ""
    effects: Sequence[Effect] = ()  # all that it stands for
    diff: Sequence[str] = ()  # of guidance

    @property
    def is_risk(self) -> bool:
        return ORDER.index(self.kind) < ORDER.index("mended")

    @property
    def is_placed(self) -> bool:
        """Whether it is about one hook."""
        return self.kind not in ("renamed", "generated")

    @property
    def reach(self) -> list[str]:
        names = {name for effect in self.effects for name in effect.folders}
        return sorted(names, key=folders.tree_order)

    @property
    def plans(self) -> str:
        """How many it reaches, if that is more than one."""
        return counted(count, "plan") if (count := len(self.reach)) > 1 else ""


def entries(diff: Comparison) -> Iterator[Entry]:
    """Each effect is in one of them."""
    found = list(successions(diff))
    spots = {spot: number for number, each in enumerate(found) for spot in each.spots}
    reworded = {each.new.text for each in found}
    of_succession: dict[int, list[Effect]] = {}
    shared: dict[str, list[Effect]] = {"unfit": [], "restored": [], "generated": []}
    old_names = {guidance_name(old): new for new, old in diff.renamed.items()}
    for cause in diff.causes:
        old, new = diff.hooks_of(cause.folder)
        own = {*cues_of(old), *cues_of(new)}
        piles: dict[str, list[Effect]] = {}
        for effect in _joined(cause.effects):
            difference = effect.difference
            pile = _pile(difference, old, new, own, reworded)
            spot = cause.folder, difference.text
            if pile == "cue" and spot in spots:
                of_succession.setdefault(spots[spot], []).append(effect)
            else:
                (shared if pile in shared else piles).setdefault(pile, []).append(effect)
        for pile, effects in piles.items():
            if pile == GUIDANCE:
                yield from _guidance(cause.folder, effects, old_names)
            elif pile in ("cue", "single"):
                yield from (_single(effect, new) for effect in effects)
            else:
                yield _folded(pile, effects)
    yield from (_succession(found[number], effects) for number, effects in of_succession.items())
    yield from _renames(diff)
    if churn := shared.pop("generated"):
        yield _churn(diff, churn)
    yield from (_folded(pile, effects) for pile, effects in shared.items() if effects)


def _joined(effects: list[Effect]) -> list[Effect]:
    """The same difference may arise in several subtrees, apart."""
    joined: dict[Difference, Effect] = {}
    for cause, difference, reach in effects:
        joined.setdefault(difference, Effect(cause, difference, [])).folders.extend(reach)
    return list(joined.values())


def _cuts(hook: Hook | None) -> bool:
    return bool(hook and not hook.inherits)


def _pile(
    difference: Difference, old: Hook | None, new: Hook | None, own: set[str], reworded: set[str]
) -> str:
    verb, noun, text, _, reason, fields, _ = difference
    is_generated = noun == _CUE and text.startswith(GENERATED_QUESTION)
    if verb == "dropped":
        was_sent = reason != "new" or text in reworded
        matters = noun in (_CUE, GUIDANCE, _EXCLUSION) and not is_generated
        return "pushed off" if was_sent and matters else "unfit"
    if verb == "restored":
        return verb
    is_cut_off = verb == "lost" and noun in ("setting", "backend") and _cuts(new) > _cuts(old)
    if reason == "inheritance_cut" or is_cut_off:
        return "cut"
    if noun == _CUE:
        if is_generated and reason is None and not _risk_in(fields):
            return "generated"
        is_inherited = text not in own and reason is None and verb in ("gained", "lost")
        return f"inherited {verb}" if is_inherited else "cue"
    if noun in (GUIDANCE, "backend"):
        return noun
    if noun == _EXCLUSION and verb == "lost":
        return "single"
    return verb if noun in NOUNS.values() else "single"


def _risk_in(fields: Iterable[FieldChange]) -> Kind | None:
    for name, before, after in fields:
        if name == "roles" and after and (not before or set(before) - set(after)):
            return "roles"
        if name not in ("priority", "roles", "scope", *NOUNS):
            return "sensitivity" if name == "sensitivity" else "backends"
    return None


def _single(effect: Effect, hook: Hook | None) -> Entry:
    verb, noun, text, detail, reason, fields, _ = effect.difference
    kind: Kind = verb if verb in ("gained", "lost", "mended") else "changed"
    title, text = f"{verb} {noun}", wording.brief(text)
    if verb == "broken" and not detail:
        kind, title, text = "other", "was broken already", listed(effect.folders, limit=3)
    elif noun == "plan":
        kind, title, text = "broken" if verb == "broken" else kind, f"{title}: {text}", ""
    elif noun == "setting":
        [(name, before, after)] = fields
        kind, title = _risk_in(fields) or "other", name
        text, detail = (
            " → ".join(values[0] if values else "unset" for values in (before, after)),
            "",
        )
    elif noun == _EXCLUSION:
        kind = "exclusion"
    elif risk := "roles" if reason == "role_mismatch" else _risk_in(fields):
        kind, title = risk, "narrowed roles" if risk == "roles" else "changed a cue's backends"
    elif verb == "gained" and (cue := cues_of(hook).get(effect.difference.text)):
        priority = [] if cue.priority is None else [f"priority {cue.priority}"]
        detail = "; ".join(priority + wording.details(cue))
    return Entry(kind, SIGNS[verb], effect.cause, title, text, detail, [effect])


def _tally(differences: list[Difference]) -> str:
    """Settings are named, and the others counted."""
    named = [d for d in differences if d.noun in ("setting", GUIDANCE)]
    counts = Counter(d.noun for d in differences if d.noun not in ("setting", GUIDANCE))
    parts = [counted(count, *_COUNTED_AS.get(noun, (noun,))) for noun, count in counts.items()]
    guided = sum(d.noun == GUIDANCE for d in named)
    parts += [d.text for d in named if d.noun != GUIDANCE]
    return ", ".join(parts + [f"the guidance of {counted(guided, 'hook')}"] * bool(guided))


def _folded(pile: str, effects: list[Effect]) -> Entry:
    folder = folders.common(list({effect.cause for effect in effects}))
    differences = list(dict.fromkeys(effect.difference for effect in effects))
    if pile == "backend":
        changes = [field.words for difference in differences for field in difference.fields]
        return Entry("backends", "~", folder, "backends", "; ".join(changes), "", effects)
    kind, title = _FOLDS[pile]
    differences.sort(key=lambda difference: difference.noun != _CUE)
    names = list(dict.fromkeys(_named(difference) for difference in differences))
    text, detail = listed(names, limit=3), ""
    if pile == "cut" or len(names) > 3:
        text, detail = _tally(differences), "" if pile == "cut" else listed(names, limit=1)
    return Entry(kind, SIGNS[differences[0].verb], folder, title, text, detail, effects)


_FOLDS: dict[str, tuple[Kind, str]] = {
    "cut": ("cut", "`inherits: false` cuts off"),
    "pushed off": ("budget", "pushed off the budget"),
    "unfit": ("other", "does not fit the budget"),
    "restored": ("other", "fits the budget again"),
    "inherited gained": ("gained", "now inherits"),
    "inherited lost": ("lost", "no longer inherits"),
    "gained": ("other", "gained"),
    "lost": ("other", "lost"),
}


def _named(difference: Difference) -> str:
    text = wording.brief(difference.text)
    return text if difference.noun == _CUE else f"{difference.noun} {text}"


def _guidance(folder: str, effects: list[Effect], old_names: dict[str, str]) -> Iterator[Entry]:
    """That of a renamed folder is lost under one name and gained under another."""
    by_name: dict[str, list[Effect]] = {}
    for effect in effects:
        name = effect.difference.text
        name = guidance_name(old_names[name]) if name in old_names else name
        by_name.setdefault(name, []).append(effect)
    for name, some in by_name.items():
        fields = [effect.difference.fields[0] for effect in some]
        before = next((field.before[0] for field in fields if field.before), "")
        after = next((field.after[0] for field in fields if field.after), "")
        text = "" if name == guidance_name(folder) else name
        if lines := sentence_diff(before, after):
            title = f"{'changed' if before and after else 'gained' if after else 'lost'} guidance"
            yield Entry("guidance", "~", folder, title, text, "", some, lines)
        elif before != after:
            yield Entry("other", "~", folder, "laid out the guidance anew", text, "", some)


def _succession(succession: Succession, effects: list[Effect]) -> Entry:
    origins, old, folder, new = succession
    fields = list(cue_changes(old, new))
    kind: Kind = "moved" if old.text == new.text else "reworded"
    text = new.text if kind == "moved" else f"{old.text} → {new.text}"
    details = [field.words for field in fields]
    if origins != [folder]:
        details.insert(0, f"from {listed(origins, folders.hook_name, 3)}")
    for verb, words in (("lost", "lost by"), ("gained", "gained by")) if kind == "moved" else ():
        if plans := {name for e in effects if e.difference.verb == verb for name in e.folders}:
            details.append(f"{words} {counted(len(plans), 'plan')}")
    title = f"{kind} cue"
    if risk := _risk_in(fields):
        title += ", with narrowed roles" if risk == "roles" else ", with other backends"
    sign = "=" if kind == "moved" else "~"
    return Entry(risk or kind, sign, folder, title, text, "; ".join(details), effects)


def _renames(diff: Comparison) -> Iterator[Entry]:
    """A folder takes those below it along."""
    trees: dict[tuple[str, str], list[str]] = {}
    for new, old in sorted(diff.renamed.items()):
        old_top, new_top = old, new
        while "/" in old_top and "/" in new_top:
            (old_above, _, one), (new_above, _, other) = (
                n.rpartition("/") for n in (old_top, new_top)
            )
            if (
                one != other
                or diff.after.has_folder(old_above)
                or diff.before.has_folder(new_above)
            ):
                break
            old_top, new_top = old_above, new_above
        trees.setdefault((old_top, new_top), []).append(new)
    for (old, new), names in trees.items():
        detail = counted(len(names), "hook") if len(names) > 1 else ""
        yield Entry("renamed", "=", names[0], "renamed folder", f"{old} → {new}", detail)


def _anchors(hook: Hook | None) -> set[str]:
    cues = filter(generated.has_stock_text, cues_of(hook).values())
    return {name for cue in cues for name in map(generated.file_named, cue.resources) if name}


def _churn(diff: Comparison, effects: list[Effect]) -> Entry:
    names = list(dict.fromkeys(effect.cause for effect in effects))
    pairs = [tuple(map(_anchors, diff.hooks_of(name))) for name in names]
    come, gone = (
        sum(len(new - old) for old, new in pairs),
        sum(len(old - new) for old, new in pairs),
    )
    title = f"generated cues in {counted(len(names), 'hook')}: anchors +{come:,} -{gone:,}"
    return Entry("generated", "·", folders.common(names), title, effects=effects)
