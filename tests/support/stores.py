"""Stores of memories on disk, as the engine sees them."""

import uuid

from memhooks_engine.core.writing.writer import commit
from memhooks_engine.memories.reading.store import open_store


def identifier(number):
    return str(uuid.UUID(int=number * 0x9E3779B97F4A7C15F39CC0605CEDC835 % 2**128, version=4))


def memory(number, title, body="Text.", yaml="", namespace="_semantic/decisions", links=(), **more):
    """`links` holds the type, the text and the target of each relationship."""
    created, kind = more.get("created", "2026-01-05T09:00:00Z"), namespace[1:].partition("/")[0]
    head = f"id: {identifier(number)}\ntype: {kind}\nnamespace: {namespace}\ncreated: {created}\n"
    if links:
        yaml += "relationships:\n"
        yaml += "".join(f"  - type: {kind}\n    target: {to}\n" for kind, _, to in links)
        body += "\n\n## Relationships\n\n"
        body += "\n".join(f"- {kind} [{text}]({to})" for kind, text, to in links)
    return f'---\n{head}title: "{title}"\n{yaml}---\n\n# {title}\n\n{body}\n'


def urn(number):
    return f"urn:mif:{identifier(number)}"


def store_at(repo, repository=None):
    return open_store(str(repo.path), repository and str(repository.path))


def applied(repo, operation, *arguments):
    commit(change := operation(store_at(repo), *arguments), "person")
    return change
