"""A memory's text as edits need it, and the verdict on it."""

import re

from memhooks_engine.core.errors import EditError
from memhooks_engine.core.files.faults import Fault, Verdict
from memhooks_engine.core.frontmatter.reading.document import Document, parse_document
from memhooks_engine.core.frontmatter.reading.parser import YamlError
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.memories.reading.rules import Violation
from memhooks_engine.memories.reading.store import Store


def text_of(store: Store, name: str) -> str:
    memory = store.memories.get(name)
    if memory is None or memory.text is None:
        raise EditError(f"{name}: {memory.problems[0].values[0] if memory else 'the file is gone'}")
    return memory.text


def document_of(text: str) -> Document:
    try:
        return parse_document(text)
    except YamlError as error:
        raise EditError(f"{error}; repair the source first") from None


def fault_of(problem: Violation) -> Fault:
    field = re.sub(r"\[\d+\]", "", problem.field)
    serious = problem.severity == "error"
    return Fault(problem.code, field, problem.message(), problem.line, serious)


def verdict_on(memory: Memory) -> Verdict:
    return Verdict(list(map(fault_of, memory.problems)), bool(memory.body_start))
