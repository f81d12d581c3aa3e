"""A real Dask scheduler and worker processes, on the loopback."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from distributed import Client


class Cluster:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._file = folder / "scheduler.json"
        self.processes: list[subprocess.Popen[bytes]] = []
        self._start("dask_scheduler", "--port", "0")
        while not (self._file.exists() and self._file.read_text().endswith("}")):
            if self.processes[0].poll() is not None:
                raise RuntimeError("the scheduler did not start")
            time.sleep(0.05)
        self.address: str = json.loads(self._file.read_text())["address"]

    def _start(self, module: str, *options: str) -> None:
        command = [sys.executable, "-m", f"distributed.cli.{module}", "--scheduler-file", str(self._file), *options]
        command += ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        self.processes.append(subprocess.Popen(command, cwd=self._folder, stderr=subprocess.DEVNULL))

    def grow_to(self, workers: int) -> None:
        """Each has one thread."""
        self.processes = [one for one in self.processes if one.poll() is None]
        while len(self.processes) <= workers:
            self._start("dask_worker", "--nthreads", "1", "--no-nanny", "--local-directory", os.fspath(self._folder))
        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(workers, 120)


@contextmanager
def cluster(folder: Path, workers: int) -> Iterator[Cluster]:
    running = Cluster(folder)
    try:
        running.grow_to(workers)
        yield running
    finally:
        for process in running.processes:
            process.kill()
            process.wait()
