"""Pieces that the rules' examples share."""

from memhooks_engine.hooks.reading import generated


def cues(*entries: str) -> str:
    return "recall_queries:\n" + "".join(f"  - {entry}\n" for entry in entries)


def generated_cue(scope: str, *names: str) -> str:
    anchors = "".join(f"\n      - {{name: {name}, kind: file}}" for name in names)
    text = generated.scoped_text(scope)
    return f'query: "{text}"\n    tags: ["{generated.TAG}"]\n    resources:{anchors}'


def is_hook(name: str) -> bool:
    """In an example, a name without a dot is a folder and stands for its hook."""
    return name == "." or "." not in name
