"""Constructors for ruamel.yaml's two commonest events that do the same in one call, not three.

Its C parser makes an event for each value, and the chain of calls takes a sixteenth of a scan.
"""

from types import ModuleType
from typing import Any


def _scalar(
    self: Any,
    anchor: object,
    tag: object,
    implicit: object,
    value: object,
    start_mark: object = None,
    end_mark: object = None,
    style: object = None,
    comment: object = None,
) -> None:
    self.anchor, self.ctag, self.implicit = anchor, tag, implicit
    self.start_mark, self.end_mark, self.comment = start_mark, end_mark, comment
    self.value, self.style = value, style


def _collection_start(
    self: Any,
    anchor: object,
    tag: object,
    implicit: object,
    start_mark: object = None,
    end_mark: object = None,
    flow_style: object = None,
    comment: object = None,
    nr_items: object = None,
) -> None:
    self.anchor, self.ctag, self.implicit = anchor, tag, implicit
    self.start_mark, self.end_mark, self.comment = start_mark, end_mark, comment
    self.flow_style, self.nr_items = flow_style, nr_items


def install(events: ModuleType) -> None:
    """Into a copy of `ruamel.yaml.events` that nobody else uses."""
    events.ScalarEvent.__init__ = _scalar
    events.CollectionStartEvent.__init__ = _collection_start
