"""The Hindsight backend: turns a hook's settings into a recall request, and reads the reply."""

from urllib.parse import urlsplit

from memhooks_engine.core.display import quoted
from memhooks_engine.core.errors import reason
from memhooks_engine.core.values import Fields, Value, is_list
from memhooks_engine.recall.interface import BackendError, NotAllowed, Ranking, RecalledMemory
from memhooks_engine.recall.remote import (
    MAX_REPLY_BYTES,
    HookSettings,
    RemoteBackend,
    http_failure,
)

_MEMORY_TYPES = ("world", "experience", "observation")
_TAG_MATCHES = ("any", "all", "any_strict", "all_strict", "exact")
_MAX_TOKENS = 4096  # Hindsight's own default


class HindsightBackend(RemoteBackend[Fields]):
    """Searches one bank. A search is the body of Hindsight's recall request."""

    name = "hindsight"

    @property
    def source(self) -> str:
        return f"Hindsight bank {quoted(self.connection.bank)}"

    def translate(self, query: str, settings: HookSettings) -> Fields:
        bank = settings.take("bank")
        if bank is not None and str(bank) != self.connection.bank:
            connected = quoted(self.connection.bank)
            raise NotAllowed(f"its hook names the bank {quoted(str(bank))}, not your {connected}")
        settings.take_if(
            "strategy", lambda value: value in ("recall", "auto"), "only `recall` is ever run"
        )
        types = settings.take_if(
            "memory_types",
            lambda value: is_list(value) and value and all(each in _MEMORY_TYPES for each in value),
            f"it must be a list of {', '.join(_MEMORY_TYPES)}",
        )
        budget = settings.take_if(
            "budget", lambda value: value in ("low", "mid"), "a hook may choose low or mid"
        )
        max_tokens = settings.take_if(
            "max_tokens",
            lambda value: type(value) is int and 0 < value <= _MAX_TOKENS,
            f"a hook may choose 1 to {_MAX_TOKENS}",
        )
        return {
            "query": query,
            "types": types,
            "budget": budget or "mid",
            "max_tokens": max_tokens or _MAX_TOKENS,
            **self._tag_filter(settings),
        }

    def _tag_filter(self, settings: HookSettings) -> Fields:
        """The user's tags and the hook's. A memory must pass both, however the hook's match."""
        tags = settings.take_if("tags", _is_list_of_texts, "it must be a list of texts")
        match = settings.take_if(
            "tags_match",
            lambda value: tags and value in _TAG_MATCHES,
            f"it needs `tags` beside it, and must be one of {', '.join(_TAG_MATCHES)}",
        )
        groups: list[Fields] = []
        if self.connection.tags:  # Without "strict", memories that have no tags would pass.
            groups.append({"tags": list(self.connection.tags), "match": "all_strict"})
        if tags:
            groups.append({"tags": tags, "match": match or "any"})
        if len(groups) == 1:
            return {"tags": groups[0]["tags"], "tags_match": groups[0]["match"]}
        return {"tag_groups": list(groups)} if groups else {}

    def send(self, search: Fields) -> Ranking:
        key = self.key()
        try:
            # The client is optional and takes most of a second to import, so only a search pays.
            from memhooks_engine.recall import hindsight_client as client
        except ImportError:
            raise self.not_installed() from None
        server = f"Hindsight at {self.connection.address}"
        try:
            reply = client.post_recall(self.connection, key, search)
            self._require_success(server, reply.status, reply.body)
            results = client.results_in(reply.body)
        except TimeoutError:
            raise BackendError.too_slow(self.source, self.connection.timeout) from None
        except OSError as error:
            raise BackendError(f"{server} cannot be reached ({reason(error)})") from None
        except client.UNREADABLE:
            raise BackendError(f"{server} gave an answer that is no list of memories") from None
        memories: list[RecalledMemory] = []
        for result in results:
            if not set(self.connection.tags) <= set(result.tags or ()):
                raise BackendError(f"{server} answered with a memory that lacks your tags")
            # `final` only repeats the rank under some rerankers, so it says nothing of closeness.
            score = result.scores.semantic if result.scores else None
            # One without it was found by a shared word or a link, and not by its meaning.
            distant = score is None and any(better.score is not None for better in memories)
            memories.append(RecalledMemory(result.id, result.text, score, distant=distant))
        return Ranking(memories, "Hindsight")

    def _require_success(self, server: str, status: int, body: bytes) -> None:
        if status == 404:
            bank = self.connection.bank
            if f"Bank '{bank}' not found".encode() in body:
                raise BackendError(f"{server} has no bank {quoted(bank)}")
            path = urlsplit(self.connection.address).path.rstrip("/")
            advice = f"try it without {quoted(path)}" if path else "check its port"
            raise BackendError(f"{server} was not found (HTTP 404); {advice}")
        if status != 200:
            raise http_failure(self.connection, server, status)
        if len(body) > MAX_REPLY_BYTES:
            raise BackendError(f"{server} gave an answer of more than 1 MiB")


def _is_list_of_texts(value: Value) -> bool:
    return is_list(value) and all(isinstance(each, str) for each in value)
