"""Resolving a chain by the old rules, and comparing that with its migrated plan for every role."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from memhooks_engine.core.display import listed, quoted
from memhooks_engine.core.frontmatter.editing.rendering import inline_text
from memhooks_engine.core.values import (
    Fields,
    Value,
    identity,
    is_list,
    is_mapping,
    is_number,
    leaves,
    mapping_or_empty,
    overlay,
    overlay_fields,
    text_or_empty,
    trim,
    union,
)
from memhooks_engine.hooks.migration import v1
from memhooks_engine.hooks.migration.convert import Declared
from memhooks_engine.hooks.migration.decisions import Decisions
from memhooks_engine.hooks.migration.provider_fields import cue_in_v2
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.resolver import EMPTY, UNION_KEYS, Plan
from memhooks_engine.hooks.reading.cue_fields import as_fields, with_float_salience
from memhooks_engine.hooks.reading.model import (
    GENERATED_QUESTION,
    NOUNS,
    QUERIES,
    QUERY_KEYS,
    roles_of,
)

ANY_OTHER_ROLE = "any other role"
EVERY_ROLE = "every role"
_NO_ROLE = "no active role"
_CLASH_REASONS = {
    "merge": "v2 keeps one cue of each text, so its copies were merged",
    "later": "v2 keeps one cue of each text, and the later copy won",
    "earlier": "v2 keeps one cue of each text, and the earlier copy won",
}


class MeaningChange(NamedTuple):
    """One way in which a migrated plan tells agents something else, and why."""

    roles: str
    what: str
    why: str
    whom: str = ""  # `roles` as part of a sentence; empty for every role


class OldPlan(NamedTuple):
    """A folder's plan by the rules of v1."""

    common: Plan = EMPTY  # all that both generations resolve alike
    provider: Fields = {}
    cues: dict[str, list[Fields]] = {}  # v1 kept every variant of a text
    watched: frozenset[str] = frozenset()  # the texts that need comparing in this folder
    decisions: Decisions = Decisions()

    def extended(self, declared: Declared, decisions: Decisions | None) -> OldPlan:
        """The plan below this one, with `declared`. `decisions` is None unless that is migrated."""
        hook = declared.hook
        kept = self if hook.inherits else OldPlan()
        decisions = decisions or self.decisions
        provider = kept.provider | mapping_or_empty(hook.backends.get(decisions.backend))
        for key, value in declared.provider_fields.items():
            if key != "bank":
                provider[key] = union(v1.as_list(provider.get(key)), v1.as_list(value))
            elif value is not None:
                provider[key] = value
        cues = kept.cues.copy()
        texts = set()
        written = [(as_fields(QUERIES, cue.value), declared.accumulates) for cue in hook.queries]
        for fields, accumulates in [*written, *((note, True) for note in declared.notes)]:
            text = trim(text_or_empty(fields.get("query")))
            if not text.startswith(GENERATED_QUESTION):
                variant = cue_in_v2(fields, decisions._replace(connection_types="backend"))
                cues[text] = [*cues.get(text, ()), variant] if accumulates else [variant]
                texts.add(text)
        watched = frozenset(texts | {text for text in kept.watched if _can_differ(cues[text])})
        return OldPlan(self.common.extended(hook), provider, cues, watched, decisions)


def _can_differ(variants: list[Fields]) -> bool:
    return len(variants) > 1 or "backends" in variants[0]


def differences(old: OldPlan, new: Plan, unusual_cause: str) -> Iterator[MeaningChange]:
    """How a migrated plan differs from the old one, for any role.

    `unusual_cause` names anything in this chain that may explain a difference.
    """
    for what, why in _scope_differences(old, new):
        yield MeaningChange(
            EVERY_ROLE, what, why or unusual_cause or "the hooks chose different providers"
        )
    for text in sorted(old.watched):
        cue = new.queries.get(text)
        now = [as_fields(QUERIES, cue.item.value)] if cue else []
        variants = old.cues[text]
        if [_meaning(variant, {}) for variant in variants] == [_meaning(each, {}) for each in now]:
            continue
        decided = _CLASH_REASONS[old.decisions.clashes] if len(variants) > 1 else ""
        why = unusual_cause or decided or "`connection_types` were dropped"
        for what, roles in _differences_by_role(variants, now, new.backends).items():
            everyone = roles == [EVERY_ROLE]
            whom = "" if everyone else " and ".join(_audiences(roles))
            yield MeaningChange(", ".join(roles), f"{quoted(text)} {what}", why, whom)


def _audiences(roles: list[str]) -> Iterator[str]:
    """Name roles within a sentence, as in "the role `ops`"."""
    if named := [role for role in roles if role not in (ANY_OTHER_ROLE, _NO_ROLE)]:
        noun = "roles" if len(named) > 1 else "role"
        yield f"the {noun} {listed(named, quoted)}"
    if ANY_OTHER_ROLE in roles:
        yield "roles that it does not name"
    if _NO_ROLE in roles:
        yield "agents without a role"


def skipped_by_plugin(plan: Plan) -> Iterator[tuple[str, str]]:
    """Each cue that Hermes Agent's Hindsight plugin skips for a key that v1 had, and that key."""
    for text, cue in plan.queries.items():
        settings = mapping_or_empty(
            overlay_fields(plan.backends, cue.item.backends).get("hindsight")
        )
        if key := next((k for k in ("connection_types", *v1.PAGE_KINDS) if k in settings), None):
            yield text, key


def _scope_differences(old: OldPlan, new: Plan) -> Iterator[tuple[str, str]]:
    """How all but the cues differ. Each difference comes with its cause, if that is known."""
    common = old.common
    provider = mapping_or_empty(new.backends.get(old.decisions.backend))
    for key in UNION_KEYS:
        for mark in common.unions[key].keys() - new.unions[key].keys():
            yield f"the {NOUNS[key]} {quoted(common.unions[key][mark].item.text)} is lost", ""
    for name in ("scope", "sensitivity"):
        if getattr(common, name) != getattr(new, name):
            yield f"{name} was {getattr(common, name)} and is {getattr(new, name)}", ""
    for key, was in old.provider.items():
        now = provider.get(key)
        if key in v1.PAGE_KINDS:
            names = {entry.item.text for entry in new.unions["resources"].values()}
            names |= {_name(page) for page in v1.as_list(now)}
            now = [page for page in v1.as_list(was) if _name(page) in names]
        if key in (*v1.UNION_KEYS, "bank") and _members(was) != _members(now):
            dropped = key == "connection_types" and not now
            what = f"`{key}` was {inline_text(was)} and is {inline_text(now) if now else 'unset'}"
            yield what, "`connection_types` were dropped" if dropped else ""


def _name(page: Value) -> str:
    return trim(v1.page_name(page))


def _members(value: Value) -> set[Hashable]:
    return set(map(identity, v1.as_list(value)))


def _meaning(cue: Fields, scope: Fields) -> dict[str, str]:
    """What an agent is told about a cue, in words that are equal when the meaning is."""
    view = {key: _listed(cue[key]) for key in ("entities", "resources", "tags") if cue.get(key)}
    if (priority := cue.get("priority")) is not None:
        view["priority"] = str(float(priority)) if is_number(priority) else inline_text(priority)
    if not scope and roles_of(cue):
        view["roles"] = ", ".join(sorted(set(roles_of(cue))))
    view |= {key: inline_text(value) for key, value in cue.items() if key not in QUERY_KEYS}
    backends = overlay(scope, cue.get("backends") or {})
    for path, value in leaves(backends if is_mapping(backends) else {"backends": backends}):
        view[".".join(path)] = inline_text(sorted(value, key=str) if is_list(value) else value)
    return view


def _listed(entries: Value) -> str:
    read = map(with_float_salience, v1.as_list(entries))
    names = {wording.named(dict(sorted(e.items())) if is_mapping(e) else e) for e in read}
    return ", ".join(sorted(names))


def _differences_by_role(
    variants: list[Fields], now: list[Fields], scope: Fields
) -> dict[str, list[str]]:
    """Each way in which the cue differs, with the roles for which it does."""
    named = sorted({role for cue in variants + now for role in roles_of(cue)})
    roles = [*named, ANY_OTHER_ROLE, _NO_ROLE]
    found: dict[str, list[str]] = {}
    for role in roles:
        before = _meanings_for(role, variants, scope)
        after = _meanings_for(role, now, scope)
        if before != after:
            found.setdefault(_described(before, after), []).append(role)
    return {what: [EVERY_ROLE] if some == roles else some for what, some in found.items()}


def _meanings_for(role: str, cues: list[Fields], scope: Fields) -> list[dict[str, str]]:
    """What an agent with this role is told by these cues, without repeats."""
    sent = [cue for cue in cues if role == _NO_ROLE or not roles_of(cue) or role in roles_of(cue)]
    meanings = [_meaning(cue, scope) for cue in sent]
    for meaning in meanings:
        meaning.pop("roles", None)
    return union(meanings)


def _described(before: list[dict[str, str]], after: list[dict[str, str]]) -> str:
    """Say in words how the meanings of a cue differ."""
    if not before or not after:
        return "is gained" if after else "is lost"
    changes = []
    for key in dict.fromkeys(key for view in before + after for key in view):
        was = union(view.get(key, "unset") for view in before)
        now = after[0].get(key, "unset")
        if was != [now]:
            earlier = " in one copy and ".join(was)
            if len(was) > 1:
                earlier += " in another"
            has = f"no {key}" if now == "unset" else f"{key} {now}"
            changes.append(f"{has} (it was {earlier})")
    return ("is now asked once, with " if len(before) > 1 else "now has ") + " and ".join(changes)
