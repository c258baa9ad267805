"""Where chunks of work run: threads or processes, behind one interface."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from cplxdiag.errors import InputError
from cplxdiag.formats.environment import default_environment, set_default_environment

Key = TypeVar("Key", bound=Hashable)

_FORKS = sys.platform == "linux"  # a forked worker inherits the compiled program
_MOST_WINDOWS_PROCESSES = 61  # it waits on at most 63 handles, and the pool takes two


class Pool:
    # After this many seconds without a result, `check_workers` is called.
    check_interval: float | None = None

    def __init__(self, executor: Executor, workers: int) -> None:
        self.executor, self.workers = executor, workers

    def check_workers(self) -> None:
        """Raise if no result can come. Local executors see that for themselves."""

    def completed(
        self, function: Callable[..., Any], tasks: Iterable[tuple[Key, tuple[Any, ...]]]
    ) -> Iterator[tuple[Key, Any]]:
        """Each task's key and result. Few are in flight, so memory does not grow with the count."""
        waiting = iter(tasks)
        running: dict[Future[Any], Key] = {}
        try:
            while True:
                for key, args in islice(waiting, 2 * self.workers - len(running)):
                    running[self.executor.submit(_run_task, function, *args)] = key
                if not running:
                    return
                done, _ = wait(running, self.check_interval, FIRST_COMPLETED)
                if not done:
                    self.check_workers()
                for future in done:
                    yield running.pop(future), future.result()
        finally:
            for future in running:
                future.cancel()


def _run_task(function: Callable[..., Any], *args: Any) -> Any:
    """A worker has a floating-point environment of its own, which other code may have changed."""
    with default_environment():
        return function(*args)


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def local_pool(workers: int, holds_gil: bool) -> Iterator[Pool]:
    """Processes for work that holds the GIL, where they are safe. Threads give the same results."""
    if holds_gil and workers > 1 and _may_start_processes():
        with _process_pool(workers) as pool:
            yield pool
    else:
        with ThreadPoolExecutor(workers) as executor:
            yield Pool(executor, workers)


def _may_start_processes() -> bool:
    """A daemonic process may have no children. A fork inherits locks that other threads hold."""
    from multiprocessing import current_process

    return not current_process().daemon and not (_FORKS and threading.active_count() > 1)


@contextmanager
def _process_pool(workers: int) -> Iterator[Pool]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    if sys.platform == "win32":
        workers = min(workers, _MOST_WINDOWS_PROCESSES)
    context = get_context("fork" if _FORKS else "spawn")
    try:
        with ProcessPoolExecutor(workers, context, _start_worker) as executor:
            yield Pool(executor, workers)
    except BrokenProcessPool:
        unguarded = "" if _FORKS else ", or the calling script has no __main__ guard"
        raise InputError(
            f"a worker process ended before its work was done: it was killed{unguarded}. "
            "If memory ran out, try fewer --jobs."
        ) from None


def _start_worker() -> None:
    """Ctrl-C is for the parent to handle. However the parent ends, its workers end with it."""
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(0)

    set_default_environment()  # before a spawned worker imports our modules for its first task
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a fork inherits the caller's handler
    threading.Thread(target=end_with_parent, daemon=True).start()
