"""Every code explained, for `memhooks rule` and the rules page of the manual."""

import textwrap
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from memhooks_engine.core.audit.rules import Context, Rule
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.audit.examples import cues, is_hook
from memhooks_engine.hooks.audit.registry import RULES
from memhooks_engine.hooks.reading.diagnostics import CODES
from memhooks_engine.memories.audit.registry import STORE_RULES


class Explanation(NamedTuple):
    """What the manual says of one code, with example files by name."""

    name: str
    grade: str
    why: str
    before: Mapping[str, str | None]
    after: Mapping[str, str | None]
    earlier: Mapping[str, str | None] | None = None


def _cue(fields: str) -> str:
    return cues(f"{{query: Risks, {fields}}}")


_BANK = "backends: {hindsight: {bank: shop}}"

# Each code's reason, and a hook's YAML before and after.
_PROTOCOL = {
    "MH000": (
        "The file has no frontmatter, is not UTF-8, holds invalid YAML or the markers of an "
        "unresolved merge, repeats a known key, has a top-level value of the wrong type, or is past "
        "a limit. Nothing else in it is checked. `memhooks resolve` finishes a merge.",
        "tags: api\n",
        "tags: [api]\n",
    ),
    "MH001": ("Only `memhooks/v2` resolves, and one other file silences its whole subtree.", "schema: memhooks/v1\n", "schema: memhooks/v2\n"),
    "MH002": ("The key is kept, but has no effect.", "tag: [api]\n", "tags: [api]\n"),
    "MH003": ("A cue is text, or a mapping with `query`.", cues("quer: Risks"), cues("query: Risks")),
    "MH004": ("Priority orders cues when the budget is short.", _cue("priority: 7"), _cue("priority: 0.7")),
    "MH005": ("The key is kept, but has no effect.", _cue("weight: 1"), _cue("priority: 1")),
    "MH006": ("No role can match an empty name.", _cue('when: {roles: [""]}'), _cue("when: {roles: [qa]}")),
    "MH007": ("The cue applies regardless of it.", _cue("when: {role: [qa]}"), _cue("when: {roles: [qa]}")),
    "MH008": ("An entity is text, or a mapping with `name`.", "entities: [{type: ORG}]\n", "entities: [{name: Acme, type: ORG}]\n"),
    "MH009": ("Salience is a weight.", "entities: [{name: Acme, salience: 9}]\n", "entities: [{name: Acme, salience: 0.9}]\n"),
    "MH010": ("The later cue replaces the earlier one entirely.", cues("Risks", "Risks"), cues("Risks")),
    "MH011": ("Both are sent unless they are exactly equal.", "entities: [Acme, {name: Acme}]\n", "entities: [Acme]\n"),
    "MH012": ("The agent gets both instructions.", cues("Risks") + "exclude: [Risks]\n", cues("Risks")),
    "MH013": ("The path has no MEMHOOKS.md that Git does not ignore.", "", ""),
    "MH014": ("The key is sent on, but means nothing.", "entities: [{name: Acme, kind: ORG}]\n", "entities: [{name: Acme, type: ORG}]\n"),
    "MH015": ("Both are sent unless they are exactly equal.", "resources: [wiki, {name: wiki}]\n", "resources: [wiki]\n"),
    "MH016": ("Five keys of v1 belong to a provider in v2, even when empty.", "bank: shop\n", _BANK + "\n"),
    "MH017": ("Five keys of v1 belong to a provider in v2, even when empty.", _cue("bank: shop"), _cue(_BANK)),
    "MH018": ("Settings are looked up by provider.", 'backends: {"": {bank: shop}}\n', _BANK + "\n"),
    "MH019": ("Settings merge key by key.", "backends: {hindsight: shop}\n", _BANK + "\n"),
    "MH020": ("A resource is text, or a mapping with `name`.", "resources: [{kind: page}]\n", "resources: [{name: wiki, kind: page}]\n"),
    "MH021": ("Salience is a weight.", "resources: [{name: wiki, salience: 9}]\n", "resources: [{name: wiki, salience: 0.9}]\n"),
    "MH022": ("The key is sent on, but means nothing.", "resources: [{name: wiki, type: page}]\n", "resources: [{name: wiki, kind: page}]\n"),
    "MH024": ("The path, or MEMHOOKS_ROOT, names nothing.", "", ""),
    "MH025": ("Types are strict inside a cue.", _cue('priority: "0.5"'), _cue("priority: 0.5")),
    "MH026": ("Types are strict inside an entity.", "entities: [2024]\n", 'entities: ["2024"]\n'),
    "MH027": ("Types are strict inside a resource.", "resources: [404]\n", 'resources: ["404"]\n'),
    "MH028": ("A MEMHOOKS_ variable is not a whole number in its range.", "", ""),
    "MH029": ("A link could lead reads and writes out of the repository.", "", ""),
    "MH030": ("A folder could not be listed, so the scan is incomplete.", "", ""),
    "MX001": ("It is read here as if absent, but the `memhooks` written in Rust gives MH000.", "", ""),
    "MX002": (
        "The `memhooks` written in Rust takes an indented `---` for the end of the frontmatter, "
        "and silently drops every key below it.",
        "scope: |\n  API\n  ---\ntags: [api]\n",
        'scope: "API\\n---\\n"\ntags: [api]\n',
    ),
    "MX003": ("In YAML a space and `#` start a comment.", cues("What broke in PR #12?"), cues('"What broke in PR #12?"')),
    "MX004": ("Releases 0.2 to 0.5.0 kept notes and file names between comment markers in the body.", "", ""),
    "MX005": ("Release 0.5.1 gave every automatic cue one text, so only the deepest survives.", "", ""),
    "MX006": (
        "Only the first block is frontmatter. The quick fix joins lists and mappings; where the "
        "blocks disagree on a value, the first stays and the second becomes a comment.",
        "tags: [api]\n---\n---\nexclude: [Salaries]\n",
        "tags: [api]\nexclude: [Salaries]\n",
    ),
    "MX007": (
        "In double quotes `\\t` is a tab and `\\n` a line end, and a first word that starts with "
        "`&` or `!` is not part of the text.",
        cues('"What is in C:\\temp?"'),
        cues("'What is in C:\\temp?'"),
    ),
    "MX008": (
        "A file such as memhooks.md, MEMHOOK.md or MEMHOOKS.md.txt opens with a hook's frontmatter. "
        "Where the folder has a hook already, the quick fix joins the two.",
        "",
        "",
    ),
}  # fmt: skip


def _protocol_explanation(code: str) -> Explanation:
    why, before, after = _PROTOCOL[code]
    severity, title, help = CODES[code]
    broken, mended = ({folders.ROOT: text} if before else {} for text in (before, after))
    advice = f" {help[0].upper()}{help[1:]}." if help else ""
    return Explanation(title, severity, why + advice, broken, mended)


def _rule_explanation(rule: Rule[Context]) -> Explanation:
    return Explanation(rule.name, rule.grade, rule.why, rule.before, rule.after, rule.earlier)


EXPLANATIONS = {
    **{code: _protocol_explanation(code) for code in CODES},
    **{code: _rule_explanation(rule) for code, rule in RULES.items()},
    **{code: _rule_explanation(rule) for code, rule in STORE_RULES.items()},
}


def explanation_lines(code: str) -> Iterator[str]:
    """The entry for `code`, in Markdown."""
    name, grade, why, before, after, earlier = EXPLANATIONS[code]
    yield from (f"## {code}: {name} ({grade})", "", *textwrap.wrap(why, 100))
    for title, files in (("An earlier commit", earlier), ("Before", before), ("After", after)):
        if files:
            yield from ("", f"{title}:", "", "```yaml")
            for file, text in files.items():
                remark = " is deleted" if text is None else ""
                yield f"# {folders.hook_name(file) if is_hook(file) else file}{remark}"
                yield from (text or "").splitlines()
            yield "```"
