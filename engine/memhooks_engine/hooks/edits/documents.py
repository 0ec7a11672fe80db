"""A hook's text and nodes, for an edit."""

from memhooks_engine.core.errors import EditError
from memhooks_engine.core.files import folders
from memhooks_engine.core.frontmatter.reading.document import Document, parse_document
from memhooks_engine.core.frontmatter.reading.parser import YamlError
from memhooks_engine.hooks.reading.model import SCHEMA, Hook

NEW_HOOK = f"---\nschema: {SCHEMA}\n---\n"


def document_of(hook: Hook | None) -> Document:
    """The nodes of a hook, or of the one that would be created."""
    if hook is None:
        return parse_document(NEW_HOOK)
    try:
        return parse_document(text_of(hook))
    except YamlError as error:
        place = f"{folders.hook_name(hook.folder)}:{hook.lines.number(error.offset)}"
        raise EditError(f"{place}: {error}; repair the source first") from None


def text_of(hook: Hook) -> str:
    if hook.text is None:
        raise EditError(f"{folders.hook_name(hook.folder)}: {hook.errors[0].message}")
    return hook.text
