"""Times `earmark audit` beside polars, each as a whole process, and prints the tables of docs/audit-speed.md."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from bench.corpora import EARMARK, ROOT, SHARED

STOLL_RECORDINGS = 3429
STOLL_SPEAKERS = 543


@dataclass(order=True)
class Usage:
    seconds: float
    cpu_seconds: float
    mebibytes: float


def write_all_against_all(path: Path, recordings: int, speakers: int, seed: int = 1) -> int:
    """Scores with effects of speaker and recording, of every recording against every other. Returns their number."""
    random = np.random.default_rng(seed)
    speaker = np.sort(np.concatenate([np.arange(speakers), random.integers(speakers, size=recordings - speakers)]))
    effect = random.normal(0, 0.3, speakers)[speaker] + random.normal(0, 0.3, recordings)
    names = pl.Series([f"s{i:04d}" for i in speaker])
    ids = pl.Series([f"sw{i:05d}" for i in range(recordings)])
    with path.open("wb") as file:
        for first in range(0, recordings, 200):
            pairs = np.arange(first * recordings, min(first + 200, recordings) * recordings)
            enrolled, test = np.divmod(pairs[pairs % (recordings + 1) != 0], recordings)
            is_target = speaker[enrolled] == speaker[test]
            columns = {
                "enroll": ids[enrolled],
                "test": ids[test],
                "score": effect[enrolled] + effect[test] + random.normal(3.5 * is_target, 0.8),
                "label": pl.Series(["nontarget", "target"])[is_target.astype(int)],
                "enroll_speaker": names[enrolled],
                "test_speaker": names[test],
            }
            pl.DataFrame(columns).write_csv(file, separator="\t", float_precision=6, include_header=first == 0)
    return recordings * (recordings - 1)


def usage_of(command: Sequence[object], folder: Path) -> Usage:
    report = folder / "usage"
    start = time.perf_counter()
    subprocess.run(["time", "-f%U %S %M", "-o", report, *map(str, command)], stdout=subprocess.DEVNULL, check=True)
    seconds = time.perf_counter() - start
    user, system, kibibytes = map(float, report.read_text().split())
    return Usage(seconds, user + system, kibibytes / 1024)


def race(folder: Path, recordings: int, speakers: int, rounds: int, peers: bool = True) -> None:
    scores = folder / "scores.tsv"
    trials = write_all_against_all(scores, recordings, speakers)
    os.sync()  # or writing it back would fall on the first run
    audit = [EARMARK, "audit", scores, "--json"]
    commands: dict[str, Sequence[object]] = {
        "polars: EER and minDCF": [sys.executable, SHARED / "tools/polars-eer.py", scores],
        "`--only detection --no-intervals`": [*audit, "--only", "detection", "--no-intervals"],
        "polars and SciPy: F and Kruskal-Wallis": [sys.executable, ROOT / "bench/audit_peers.py", scores],
        "`--only published --no-intervals`": [*audit, "--only", "published", "--no-intervals"],
        "`--only zoo --no-intervals`": [*audit, "--only", "zoo", "--no-intervals"],
        "Everything, with `--html`": [*audit, "--html", folder / "report.html"],
    }
    commands = {name: command for name, command in commands.items() if peers or command[0] == EARMARK}
    # They take turns, so that a busy moment falls on all alike.
    runs = [{name: usage_of(command, folder) for name, command in commands.items()} for _ in range(rounds)]
    print(f"\n{trials:,} trials of {speakers:,} speakers, {scores.stat().st_size / 1e6:.0f} MB\n")
    print("| Run | Seconds | CPU seconds | MiB | Times the peer, by clock and CPU |\n| --- | --- | --- | --- | --- |")
    peer = None
    for name, command in commands.items():
        best = min(run[name] for run in runs)
        peer = peer if command[0] == EARMARK else best
        compared = peer is not None and "--only" in command
        ratio = (
            f"{peer.seconds / best.seconds:.1f}, {peer.cpu_seconds / best.cpu_seconds:.1f}" if peer and compared else ""
        )
        print(f"| {name} | {best.seconds:.2f} | {best.cpu_seconds:.2f} | {best.mebibytes:.0f} | {ratio} |", flush=True)


def main(sizes: Sequence[str]) -> None:
    with tempfile.TemporaryDirectory() as name:
        if "stoll" in sizes:
            race(Path(name), STOLL_RECORDINGS, STOLL_SPEAKERS, rounds=5)
        if "small" in sizes:
            race(Path(name), 1085, 172, rounds=5)
            race(Path(name), 200, 40, rounds=5)
        if "large" in sizes:
            race(Path(name), 10844, 1717, rounds=3, peers=False)


if __name__ == "__main__":
    main(sys.argv[1:] or ["stoll", "small"])
