"""Fetching the sentence model while the work goes on."""

import threading
from collections.abc import Callable

from memhooks_engine.live.failures import record
from memhooks_engine.live.pacing import Status
from memhooks_engine.similarity import model

_DOING = "downloading the sentence model"


class ModelDownload:
    """Downloads on a thread, publishing its progress, and calls `arrived` on success."""

    def __init__(self, publish: Callable[[Status], object], arrived: Callable[[], object]) -> None:
        self._publish = publish
        self._arrived = arrived
        self.progress = ""  # empty unless it is under way
        self.failure = ""

    def start(self) -> None:
        self.failure = ""
        self._report(_DOING)
        threading.Thread(target=self._run, daemon=True).start()

    def _run(self) -> None:
        try:
            model.download(lambda done, total: self._report(f"{_DOING} {done / (total or 1):.0%}"))
        except model.NoModel as error:
            self.failure = str(error)
        except Exception as error:
            self.failure = record(error)
        else:
            self._arrived()
        self._report("")

    def _report(self, progress: str) -> None:
        if progress != self.progress:
            self.progress = progress
            self._publish(Status(progress))
