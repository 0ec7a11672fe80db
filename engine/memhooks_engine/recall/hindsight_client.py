"""Calls Hindsight's official client, over a stricter connection than its own.

Its own follows redirects, takes proxies and passwords from the environment and from `.netrc`, and
reads replies of any size. None of that can be turned off, so the client writes the request and
reads the reply, and `http.client`, which does none of those things, carries them.
"""

import asyncio
import contextlib
import json
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import NamedTuple, cast
from urllib.parse import urlsplit

from hindsight_client_api import ApiClient, Configuration, MemoryApi
from hindsight_client_api.models import RecallRequest, RecallResponse, RecallResult

from memhooks_engine.core.values import Fields
from memhooks_engine.recall.connections import Connection
from memhooks_engine.recall.remote import MAX_REPLY_BYTES

# What is raised for a reply that is not HTTP, not JSON, or JSON of another shape.
UNREADABLE = (HTTPException, ValueError, TypeError, AttributeError, RecursionError)


class Reply(NamedTuple):
    """An HTTP reply. A body that is too large is cut one byte past the limit."""

    status: int
    body: bytes


class _Sent(NamedTuple):
    """What the client expects back from `call_api`."""

    response: Reply


class _StrictClient(ApiClient):  # type: ignore[misc]
    async def call_api(
        self,
        method: str,
        url: str,
        header_params: dict[str, str],
        body: object,
        post_params: object = None,
        _request_timeout: float | None = None,
    ) -> _Sent:
        parts = urlsplit(url)
        kind = HTTPSConnection if parts.scheme == "https" else HTTPConnection
        with contextlib.closing(kind(parts.netloc, timeout=_request_timeout)) as connection:
            connection.request(method, parts.path, json.dumps(body).encode(), header_params)
            with connection.getresponse() as response:
                return _Sent(Reply(response.status, response.read(MAX_REPLY_BYTES + 1)))


def post_recall(connection: Connection, key: str | None, search: Fields) -> Reply:
    """Send one recall request, once. Raises OSError, or one of `UNREADABLE`."""
    client = _StrictClient(Configuration(connection.address.rstrip("/")))
    if key:
        client.set_default_header("Authorization", f"Bearer {key}")
    call = MemoryApi(client).recall_memories_without_preload_content(
        connection.bank, RecallRequest.from_dict(search), _request_timeout=float(connection.timeout)
    )
    return cast("Reply", asyncio.run(call))


def results_in(body: bytes) -> list[RecallResult]:
    """The memories in a reply. Raises one of `UNREADABLE`."""
    reply = json.loads(body)
    if not isinstance(reply.get("results"), list):  # The client takes `{}` for an empty list.
        raise ValueError("no list of results")
    return list(RecallResponse.from_dict(reply).results)
