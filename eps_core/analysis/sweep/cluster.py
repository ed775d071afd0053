"""A sweep's workers on a Dask cluster, which reruns the cells of a worker that dies."""

import time
from concurrent.futures import CancelledError, Executor, Future
from functools import partial

from eps_core.analysis.sweep.cells import Batch, Task
from eps_core.base.problems import InputError
from eps_core.base.version import __version__

CONNECT_SECONDS = 10.0
_RECOUNT_SECONDS = 1.0
_KEPT = "The finished cells are kept: run the sweep again to resume."


class Cluster:
    """Client and cluster exchange code, so the address must be of a cluster that one trusts."""

    batch_seconds = 0.5

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError(
                'Running on a cluster needs Dask. Install EPS Lab with its "cluster" extra, as '
                'in: pip install ".[cluster]"'
            ) from None
        self._address = address.strip()
        if not self._address:  # Dask would start a cluster of its own
            raise InputError("Give the scheduler's address, such as tcp://127.0.0.1:8786.")
        try:
            self._client = Client(self._address, timeout=CONNECT_SECONDS, set_as_default=False)
        except Exception as error:  # each of Dask's transports fails in its own way
            raise InputError(
                f"No Dask scheduler answered at {self._address[:100]}. Check that it is running, "
                "and give the address that it printed, such as tcp://127.0.0.1:8786."
            ) from error
        self._executor: Executor = self._client.get_executor(pure=False)
        self._slots, self._counted = 0, -_RECOUNT_SECONDS

    def slots(self) -> int:
        """Workers may come and go."""
        if self._client.status != "running":
            raise self._lost()
        if time.monotonic() - self._counted >= _RECOUNT_SECONDS:
            try:
                self._slots = sum(self._client.nthreads().values())
            except Exception as error:
                raise self._lost() from error
            self._counted = time.monotonic()
        return self._slots

    def submit(self, task: Task) -> Future[Batch]:
        try:
            return self._executor.submit(partial(task, version=__version__))
        except Exception as error:
            raise self._lost() from error

    def result(self, future: Future[Batch]) -> Batch:
        try:
            return future.result()
        except InputError:
            raise
        except CancelledError:
            raise self._lost() from None
        except Exception as error:
            cause = f"{type(error).__name__}: {' '.join(str(error).split())[:200]}"
            raise InputError(
                f"The cluster could not run a cell ({cause}). Check that the scheduler and every "
                f"worker have EPS Lab {__version__} and enough memory. {_KEPT}"
            ) from error

    def under_way(self) -> float:
        return 0.0

    def close(self) -> None:
        """The scheduler drops the tasks of a client that has left."""
        self._client.close()

    def _lost(self) -> InputError:
        return InputError(f"The connection to the scheduler at {self._address} was lost. {_KEPT}")
