"""Times every feature through every interface, at three sizes, beside its peer. The table is in docs/speed.md."""

import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

import earmark
from bench.corpora import EARMARK, ROOT
from bench.serving import Server
from bench.speed import ONE_THREAD, describe_machine
from bench.words import header, row
from bench.workloads import FEATURES, Inputs, Job

Figures = tuple[float, ...]


def best(run: Callable[[], Figures]) -> Figures:
    """Of seven runs, or as many as start within three seconds; the first figure decides."""
    end, runs = time.monotonic() + 3, [run()]
    while len(runs) < 7 and time.monotonic() < end:
        runs.append(run())
    return min(runs)


def run_process(command: Sequence[object]) -> tuple[float, str]:
    start = time.perf_counter()
    environment = os.environ | ONE_THREAD
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=environment, check=False)
    # 1 and 3 are Earmark's answers.
    if done.returncode not in (0, 1, 3) or "Traceback" in done.stderr:
        raise RuntimeError(done.stderr)
    return time.perf_counter() - start, done.stdout


@cache
def time_peer(arguments: tuple[object, ...]) -> Figures:
    """As a whole process, and its work alone."""

    def run() -> Figures:
        seconds, said = run_process([sys.executable, ROOT / "bench/peer.py", *arguments])
        return seconds, float(said)

    return best(run)


def time_ours(job: Job, inputs: Inputs, server: Server) -> Figures:
    """The command's seconds and megabytes, then Python's seconds, and the server's if it has the feature."""

    def command() -> Figures:
        inputs.start_from(job.store)
        usage = inputs.folder / "usage"
        seconds = run_process(["time", "-qf%M", "-o", usage, EARMARK, "--threads", 1, *job.command])[0]
        return seconds, int(usage.read_text()) / 1024

    def warm(work: Callable[[], object]) -> Figures:
        inputs.start_from(job.store)
        start = time.perf_counter()
        work()
        return (time.perf_counter() - start,)

    def requests() -> None:
        assert job.requests
        if failed := [reply.body for reply in job.requests(server) if reply.status != 200]:
            raise RuntimeError(failed)

    served = best(partial(warm, requests)) if job.requests else ()
    return *best(command), *best(partial(warm, partial(job.function, threads=1))), *served


def shown(seconds: float) -> str:
    return f"{1000 * seconds:,.{1 if seconds < 0.01 else 0}f}"


def main(chosen: list[str], folder: Path) -> None:
    describe_machine()
    print(f"\n`earmark --help` takes {shown(best(lambda: run_process([EARMARK, '--help'])[:1])[0])} ms")
    os.environ["EARMARK_STORE"] = str(folder / "store.db")
    inputs = Inputs(folder)
    header("Feature", "Size", "Command", "MB", "Python", "HTTP", "Peer: cold, warm", "Times the peer", "Growth")
    with Server("--threads", 1) as server:
        for name, make, unit, small, usual in (one for one in FEATURES if not chosen or one[0] in chosen):
            measured = []
            for size in (small, usual, 10 * usual):
                job = make(inputs, size)
                measured.append(time_ours(job, inputs, server))
                command, megabytes, python, *served = measured[-1]
                cold, warm = time_peer(tuple(job.peer)) if job.peer else (0, 0)
                ratios = ", ".join(f"{one:.1f}" for one in [cold / command, *(warm / it for it in [python, *served])])
                growth = [later / earlier for earlier, later in zip(*measured[1:], strict=True)] if measured[2:] else []
                row(
                    name if size == small else "",
                    f"{size:,} {unit if size == small else ''}".strip(),
                    shown(command),
                    f"{megabytes:.0f}",
                    shown(python),
                    "".join(map(shown, served)),
                    *((f"{shown(cold)}, {shown(warm)}", ratios) if job.peer else ("", "")),
                    f"{max(growth[0], *growth[2:]):.1f}, {growth[1]:.1f}" if growth else "",
                )


if __name__ == "__main__":
    warnings.simplefilter("ignore", earmark.EarmarkWarning)
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1:], Path(scratch))
