"""Runs a command again and again, killed or on a full disk at one write after another."""

import os
import shutil
import signal
import subprocess
from itertools import groupby

from bench.corpora import EARMARK, ROOT

SAMPLED = 8
FAILING_DISK = ROOT / "build/tests/libfailing_disk.so"


def points_among(calls):
    """All with EARMARK_EVERY_FAULT=1. Else an even sample of the runs of like calls, so that rare calls get a turn."""
    numbers = range(1, len(calls) + 1)
    if os.environ.get("EARMARK_EVERY_FAULT") == "1" or len(calls) <= SAMPLED:
        return list(numbers)
    runs = [list(run) for _, run in groupby(numbers, lambda number: calls[number - 1])]
    middles = [run[len(run) // 2] for run in runs]
    return sorted({middles[(len(middles) - 1) * i // (SAMPLED - 1)] for i in range(SAMPLED)})


class Sweep:
    """Each run starts from what `earmark.folder` held when this was made. Once made, the command has run unharmed."""

    def __init__(self, earmark, fault, *arguments):
        self.earmark, self.fault = earmark, fault
        self.arguments = list(map(str, arguments))
        self.start = shutil.copytree(earmark.folder, earmark.folder.with_name(f"{earmark.folder.name}-start"))
        self.log = self.start.with_suffix(".log")
        unharmed = self.run(0)
        assert unharmed.returncode == 0, unharmed
        self.calls = self.log.read_text().split()
        assert "fdatasync" in self.calls or "fsync" in self.calls

    def run(self, point):
        variables = self.earmark.environment | {
            "LD_PRELOAD": FAILING_DISK,
            "FAULT": self.fault,
            "FAULT_AT": point,
            "FAULT_LOG": self.log,
        }
        variables = {name: str(value) for name, value in variables.items() if value is not None}
        command = [EARMARK, *self.arguments]
        return subprocess.run(command, env=variables, cwd=self.earmark.folder, capture_output=True, text=True)

    def __iter__(self):
        """Whether the command claimed success, at each point, with the folder as it left it."""
        unnamed = {}
        for point in points_among(self.calls):
            shutil.rmtree(self.earmark.folder)
            shutil.copytree(self.start, self.earmark.folder)
            print(where := f"{self.calls[point - 1]}, call {point} of {len(self.calls)}")
            done = self.run(point)
            assert done.returncode in ([-signal.SIGKILL] if self.fault == "kill" else [0, 2]), done
            if done.returncode == 2 and not any(cause in done.stderr for cause in ("No space left", "disk is full")):
                unnamed[where] = done.stderr
            yield done.returncode == 0
        assert not unnamed, f"the full disk is not named: {unnamed}"

    def again(self):
        self.earmark(*self.arguments)
