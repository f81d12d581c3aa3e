"""Times training and scoring a whole protocol beside scikit-learn, in CPU seconds on one thread."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from bench.corpora import write_table
from bench.methods import cpu_seconds
from bench.text_corpora import Conversations, novels_of, tasks_of
from bench.words import LABELED, header, row


def peer(protocol: str, folder: Path) -> tuple[float, str]:
    before = os.times()
    command = [sys.executable, "-m", "bench.words_peer", protocol, str(folder)]
    accuracy = subprocess.check_output(command, text=True, env=os.environ | {"OMP_NUM_THREADS": "1"}).strip()
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system, accuracy


def switchboard(folder: Path, *options: str) -> float:
    talks = Conversations.written_to(folder)
    model = folder / "m.earmark"
    lists = ("--manifest", talks.sides, "--enroll", talks.enroll, "--trials", talks.trials)
    training = cpu_seconds("train", "transcript", "--manifest", talks.background, "--out", model, *options)
    return training + cpu_seconds("score", "--model", model, *lists, "--out", folder / "scores.tsv")


def novels(folder: Path, *options: str) -> float:
    seconds = 0.0
    for group, other in ("ab", "ba"):
        background = write_table(folder / f"background-{group}.tsv", novels_of(other), LABELED)
        seconds += cpu_seconds("train", "prose", "--manifest", background, "--out", folder / group, *options)
    for task in tasks_of("novels", folder / "segments"):
        (folder / "store.db").unlink(missing_ok=True)
        shared = ("--model", folder / task.name[0], "--store", folder / "store.db", "--manifest")
        seconds += cpu_seconds("enroll", *shared, write_table(folder / f"training-{task.name}.tsv", task.training, LABELED))
        tests = write_table(folder / f"tests-{task.name}.tsv", task.tests, (*LABELED, "size"))
        seconds += cpu_seconds("identify", *shared, tests)
    return seconds


def main() -> None:
    header("Protocol", "scikit-learn", "Its result", "Earmark", "Ratio", "With calibration")
    for name, protocol, ours in (("Switchboard", "transcripts", switchboard), ("Novels", "novels", novels)):
        with tempfile.TemporaryDirectory() as folder:
            bare, calibrated = ours(Path(folder), "--no-calibration"), ours(Path(folder))
            theirs, accuracy = peer(protocol, Path(folder))
        row(name, f"{theirs:.1f} s", accuracy, f"{bare:.1f} s", f"{theirs / bare:.1f}x", f"{calibrated:.1f} s")


if __name__ == "__main__":
    main()
