"""Independent pieces of numerical work on every core, with progress and prompt cancelling."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event
from typing import TypeVar

from pictrait.runtime.cores import usable_cores
from pictrait.runtime.progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_REPORT_SECONDS = 0.25


def run_each(
    work: Callable[[Item, Progress], Result],
    items: Sequence[Item],
    progress: Progress,
    doing: str,
    at_once: int | None = None,
) -> list[Result]:
    """`work` takes an item, and a listener that only stops it. Only the caller's thread reports progress."""
    stopping = Event()

    def checkpoint(done: float, doing: str) -> None:
        if stopping.is_set():
            raise InterruptedError

    results: list[Result] = []
    with ThreadPoolExecutor(min(usable_cores(), at_once or len(items))) as pool:
        try:
            for future in [pool.submit(work, item, checkpoint) for item in items]:
                while True:
                    progress(len(results) / len(items), f"{doing} ({len(results)} of {len(items)})")
                    if wait([future], _REPORT_SECONDS).done:
                        break
                results.append(future.result())
        finally:
            stopping.set()
            pool.shutdown(cancel_futures=True)
    return results
