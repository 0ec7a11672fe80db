"""Convert one legacy hook to v2, given the migrated chain above it."""

import functools
import re
from typing import NamedTuple

from memhooks_engine.core.display import counted
from memhooks_engine.core.frontmatter.editing.editor import edit
from memhooks_engine.core.frontmatter.editing.operations import (
    Append,
    SetBody,
    apply_splices,
)
from memhooks_engine.core.frontmatter.reading.document import (
    Document,
    MissingFrontmatter,
    parse_document,
)
from memhooks_engine.core.lines import BOM, newline_of
from memhooks_engine.core.scanning.tracking import Tracked
from memhooks_engine.core.values import Fields, mapping_or_empty, text_or_empty, trim
from memhooks_engine.hooks.edits.builder import NEW_HOOK, text_of
from memhooks_engine.hooks.migration import clashes, misread, provider_fields, v1
from memhooks_engine.hooks.migration.anchors import Anchor, check_anchor, generated_cue_edits
from memhooks_engine.hooks.migration.blocks import read_blocks
from memhooks_engine.hooks.migration.decisions import Choices, Decisions
from memhooks_engine.hooks.migration.empty_keys import without_empty_keys
from memhooks_engine.hooks.migration.v1 import OPENS, has_old_frontmatter
from memhooks_engine.hooks.plans.resolver import EMPTY, Plan, merge_backends
from memhooks_engine.hooks.reading.cue_fields import shortest
from memhooks_engine.hooks.reading.markers import Damage
from memhooks_engine.hooks.reading.model import (
    GENERATED_QUESTION,
    LEGACY_SCHEMA,
    PROVIDER_KEYS,
    QUERIES,
    Hook,
)
from memhooks_engine.hooks.reading.reader import read_hook

_INHERITS = re.compile(r"^[ \t]*inherits:(.*)", re.MULTILINE)


class Declared(NamedTuple):
    """What a hook said, read by the rules of its time."""

    hook: Hook
    accumulates: bool = False  # under v1, a cue never replaced another
    provider_fields: Fields = {}
    notes: list[Fields] = []


class Converted(NamedTuple):
    """A migrated hook, with what there is to tell about it."""

    hook: Hook
    declared: Declared
    anchors: list[Anchor]
    remarks: list[str]
    clashed: bool
    questions: frozenset[str]  # the decisions that make a difference to it


def convert(
    hook: Hook, root: str, scope: str, inherited: Plan, choices: Choices, tracked: Tracked
) -> Converted:
    """Migrate `hook`, whose folder is `scope` as seen from `root`. Raises if it is damaged."""
    decisions = choices.decisions(hook.folder)
    remarks: list[str] = []

    # Read what the hook said, by the rules of its time.
    document = _with_frontmatter(text_of(hook))
    checked = functools.cache(functools.partial(check_anchor, tracked, root, scope))
    try:
        blocks = read_blocks(document.text, document.body_start, lambda name: checked(name).is_file)
    except Damage as damage:  # Its offset has to be in the file as it is on disk.
        raise Damage(str(damage), damage.offset - len(document.text) + len(text_of(hook))) from None
    has_dormant_keys = hook.schema == LEGACY_SCHEMA and bool(provider_fields.dormant_keys(document))
    document = _respelled(hook, document, decisions, remarks)
    old = hook if document.text == hook.text else _reread(hook, document)
    declared = Declared(old, has_old_frontmatter(hook), _provider_fields(document), blocks.notes)
    inherited = inherited if old.inherits else EMPTY
    anchors = [_decided(checked(name), hook.folder, choices) for name in blocks.anchors]
    questions = provider_fields.questions_about(document, blocks.notes, decisions)

    # Say the same in v2.
    settings = mapping_or_empty(inherited.backends.get(decisions.backend))
    operations = list(provider_fields.to_v2(document, settings, decisions))
    for note in blocks.notes:
        cue = shortest(QUERIES, provider_fields.note_in_v2(note, decisions))
        operations.append(Append((QUERIES,), cue))
    names = list(dict.fromkeys(anchor.name for anchor in anchors if anchor.kept))
    operations += generated_cue_edits(old, provider_fields.written_cues(document), scope, names)
    if blocks.prose != document.body:
        operations.append(SetBody(blocks.prose))
    document = without_empty_keys(edit(document, operations), remarks)
    new = _reread(hook, document)
    if blocks.notes:
        remarks.append(f"notes below the frontmatter become {counted(len(blocks.notes), 'cue')}")
    if any(cue.text == GENERATED_QUESTION for cue in old.queries):
        remarks.append("the automatic cue now names its folder, so it hides none above it")

    # Leave one cue of each text. Under v2 frontmatter a cue overrides its parent's on purpose.
    overrides = set() if declared.accumulates else {cue.text for cue in old.queries}
    noted = {trim(text_or_empty(note["query"])) for note in blocks.notes}
    found = clashes.find_clashes(new, inherited, overrides, noted)
    if found:
        _require_mergeable(hook, new)
        cues = provider_fields.written_cues(document)
        backends = merge_backends(inherited.backends, new.backends)
        settled = [op for clash in found for op in clashes.settle(clash, cues, backends, decisions)]
        document = without_empty_keys(edit(document, settled), remarks)
        new = _reread(hook, document)

    others = {"clashes": found, "dormant": has_dormant_keys, "anchors": anchors}
    questions |= {name for name, matters in others.items() if matters}
    clashed = any(clash.inherited for clash in found)
    return Converted(new, declared, anchors, remarks, clashed, questions)


def _reread(hook: Hook, document: Document) -> Hook:
    return read_hook(hook.folder, hook.path, document.text, document)


def _provider_fields(document: Document) -> Fields:
    found: Fields = {}
    for key in PROVIDER_KEYS:
        if node := document.root.get(key):
            found[key] = node.to_value() if key == "bank" else v1.as_spelled(node)
    return found


def _decided(anchor: Anchor, folder: str, choices: Choices) -> Anchor:
    """`anchor`, kept or not as was decided for it, or else for all anchors."""
    may_exist = anchor.is_file or anchor.in_doubt
    kept = {"existing": may_exist, "all": True, "none": False}[choices.decisions(folder).anchors]
    return anchor._replace(kept=choices.anchors.get((folder, anchor.written), kept))


def _require_mergeable(original: Hook, new: Hook) -> None:
    """Merging goes by the well-formed fields and cannot be done later, so refuse on an error."""
    if not new.errors:
        return
    error = new.errors[0]
    lines = (each.line for each in original.errors if each.identity == error.identity)
    offset = original.lines.offset(next(lines, None) or 1, 1)
    raise Damage(f"{error.message}; its cues can be merged once that is repaired", offset)


def _respelled(
    hook: Hook, document: Document, decisions: Decisions, remarks: list[str]
) -> Document:
    """The frontmatter respelled, so that YAML reads what the old loader did."""
    if has_old_frontmatter(hook) and (quotes := list(misread.quotes(document))):
        document = parse_document(apply_splices(document.text, quotes))
        remarks.append(
            f"put in quotes, as YAML would misread them: {counted(len(quotes), 'value')}"
        )
    remarks += misread.cut_values(document)
    if (stated := document.root.get("inherits")) and v1.is_unclear(stated.to_value()):
        source = document.text[stated.start : stated.end]
        remarks.append(f"`inherits: {source}` did not cut inheritance, and becomes `true`")
    if hook.schema == LEGACY_SCHEMA and (dormant := provider_fields.dormant_keys(document)):
        inactive = decisions.dormant == "inactive"
        for name in sorted({str(path[-1]) for path in dormant}):
            fate = f"stays inactive as `v1_{name}`" if inactive else "takes effect now"
            remarks.append(f"`{name}` had no effect in v1, and {fate}")
        document = edit(document, provider_fields.deactivate(document, dormant) if inactive else [])
    return edit(document, provider_fields.loose_values(document))


def _with_frontmatter(text: str) -> Document:
    """Parse a legacy hook, giving it the frontmatter that the old loader did not need."""
    try:
        return parse_document(text)
    except MissingFrontmatter:
        mark = BOM if text.startswith(BOM) else ""
        newline = newline_of(text)
        content = text.removeprefix(BOM)
        if not OPENS.match(text):
            stated = _INHERITS.search(content)  # The old loader looked for this line anywhere.
            cuts = stated and not v1.inherits(stated[1].strip("\"' \t\r"))
            cut = "inherits: false\n" if cuts else ""
            gap = "\n" if content else ""
            head = NEW_HOOK.removesuffix("---\n") + cut + "---\n" + gap
            content = head.replace("\n", newline) + content
        return parse_document(mark + content.lstrip())
