"""The rules for memories, by code. To add one, write it in a module here and list it."""

from memhooks_engine.memories.audit import code, copies, housekeeping, links

_RULES = (
    links.MOVED_LINK,
    housekeeping.EXPIRED,
    housekeeping.FADED,
    housekeeping.SUPERSEDED,
    copies.COPY,
    copies.NEAR_COPY,
    links.DEAD_LINK,
    code.CODE_GONE,
    code.CODE_RENAMED,
    housekeeping.MISFILED,
    links.DERIVED_FROM_LATER,
    copies.CONTRADICTION,
)

STORE_RULES = {rule.code: rule for rule in _RULES}
