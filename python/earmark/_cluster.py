"""Dask only starts an operation on each worker. src/base/cluster.h says how they then share its work."""

from __future__ import annotations

import threading
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from earmark import _native, models
from earmark._inputs import is_file
from earmark.errors import InputError

try:
    from distributed import Client, Future, get_worker
except ImportError as error:
    raise ImportError("a scheduler takes Dask; install it: pip install 'dask[distributed]'") from error

_PATHS = ("manifest", "enroll", "trial_list", "embeddings", "out", "scratch")


def take_share(operation: str, arguments: dict[str, Any], model: object, ticket: Path) -> None:
    """On a worker. A Recognizer has to be alive there, which is all that `model` is for."""
    _native.call(operation, arguments | {"ticket": ticket, "threads": get_worker().state.nthreads})


class Dispatcher:
    """Keeps one task on each worker for as long as a ticket lasts, and on each that joins meanwhile."""

    def __init__(self, client: Any, work: Any) -> None:
        self._client = client
        self._work = work
        self._ticket: Path | None = None
        self._tasks: dict[str, Future[None]] = {}
        self._one_ended = threading.Event()

    def __call__(self, ticket: Path) -> bool:
        if ticket != self._ticket:
            self._ticket, self._tasks = ticket, {}
        for worker in self._client.nthreads().keys() - self._tasks.keys():
            key = f"earmark-{ticket.name}-{len(self._tasks)}"
            task = self._client.submit(self._work, ticket, key=key, workers=[worker], allow_other_workers=True)
            task.add_done_callback(lambda _: self._one_ended.set())
            self._tasks[worker] = task
        self._one_ended.wait(0.25)
        self._one_ended.clear()
        ended = [task.result() for task in self._tasks.values() if task.done()]
        return 0 < len(ended) == len(self._tasks)


def call_on_cluster(operation: str, arguments: dict[str, Any], model: object) -> tuple[str, list[str], list[Any]]:
    scheduler = arguments.pop("scheduler")
    progress = arguments.pop("progress", None)
    given = [name for name in _PATHS if name in arguments]
    if not {"manifest", "out"} <= set(given) or not all(is_file(arguments[name]) for name in given):
        raise InputError("workers share nothing but files, so a scheduler takes `manifest` and `out`, and only files")
    # Workers have working folders of their own.
    arguments |= {name: Path(arguments[name]).absolute() for name in given}
    if "method" in arguments and Path(arguments["method"]).is_file():
        arguments["method"] = str(Path(arguments["method"]).absolute())
    chosen = arguments.get("model", "")
    if Path(chosen).is_file() and all(one.name != chosen for one in models.list()):
        arguments["model"] = str(Path(chosen).absolute())
    with ExitStack() as stack:
        client = scheduler
        if not isinstance(scheduler, Client):
            client = stack.enter_context(Client(scheduler, set_as_default=False))
        dispatch = Dispatcher(client, partial(take_share, operation, arguments, model))
        return _native.call(operation, arguments | {"dispatch": dispatch, "progress": progress})
