"""The threads behind `asyncio.to_thread`."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from memhooks_engine.core.errors import EngineError
from memhooks_engine.live.failures import record

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")


class SupervisedThreads(ThreadPoolExecutor):
    """A crash is logged and raised as an EngineError, which every screen knows how to show."""

    def submit(
        self,
        work: Callable[Arguments, Returned],
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Future[Returned]:
        def supervised() -> Returned:
            try:
                return work(*args, **kwargs)
            except EngineError:
                raise
            except Exception as error:
                raise EngineError(record(error)) from error

        return super().submit(supervised)
