"""A Dask cluster as a pool. It runs a lost worker's chunks again, to the same summaries."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from cplxdiag.errors import InputError, quoted
from cplxdiag.sweep.executors import Key, Pool

_PATIENCE = 5  # seconds to wait for a scheduler, for a worker, and between checks for workers


class _Cluster(Pool):
    def __init__(self, client: Any, address: str) -> None:
        self._client, self._name = client, f"the Dask scheduler at {quoted(address)}"
        self.check_interval = _PATIENCE
        with self._explaining_failure():
            self.check_workers()
            super().__init__(client.get_executor(pure=False), 2 * sum(client.nthreads().values()))

    def completed(
        self, function: Callable[..., Any], tasks: Iterable[tuple[Key, tuple[Any, ...]]]
    ) -> Iterator[tuple[Key, Any]]:
        with self._explaining_failure():
            yield from super().completed(function, tasks)

    def check_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError:
            raise InputError(f"{self._name} has no running workers.") from None

    @contextmanager
    def _explaining_failure(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except Exception as error:
            if self._client.status != "running":
                raise InputError(f"the connection to {self._name} was lost.") from None
            reason = f"{type(error).__name__}: {error}".splitlines()[0]
            raise InputError(
                f"a task failed on {self._name} ({reason}). "
                "Check that every machine has this version of cplxdiag."
            ) from None


@contextmanager
def cluster_pool(address: str) -> Iterator[Pool]:
    try:
        import distributed
    except ImportError:
        raise InputError(
            "--scheduler needs Dask. Install cplxdiag with its 'cluster' extra."
        ) from None
    connect: Any = distributed.Client
    try:
        client = connect(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {quoted(address)}: {error}") from None
    with _client_errors_unlogged(), client:
        yield _Cluster(client, address)


@contextmanager
def _client_errors_unlogged() -> Iterator[None]:
    """The client logs a traceback for a lost connection, which gets a message of ours."""

    def is_no_error(record: logging.LogRecord) -> bool:
        return record.levelno < logging.ERROR

    log = logging.getLogger("distributed.client")
    log.addFilter(is_no_error)
    try:
        yield
    finally:
        log.removeFilter(is_no_error)
