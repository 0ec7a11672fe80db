"""Build the YAML of the examples in the rules' documentation."""

from memhooks_engine.hooks.reading import generated


def cues(*entries: str) -> str:
    """A `recall_queries` list of these entries."""
    return "recall_queries:\n" + "".join(f"  - {entry}\n" for entry in entries)


def generated_cue(scope: str, *names: str) -> str:
    """The entry of a generated cue whose anchors are `names`."""
    anchors = "".join(f"\n      - {{name: {name}, kind: file}}" for name in names)
    text = generated.scoped_text(scope)
    return f'query: "{text}"\n    tags: ["{generated.TAG}"]\n    resources:{anchors}'


def is_hook(name: str) -> bool:
    """Whether a name in an example stands for a hook: a folder, which is a name without a dot."""
    return name == "." or "." not in name
