"""Times training and scoring a whole protocol beside scikit-learn, in CPU seconds on one thread."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from bench.corpora import write_table
from bench.methods import cpu_seconds
from bench.text_corpora import Conversations, novels_of, tasks_of
from bench.words import LABELED, OTHER_GROUP, header, row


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


def novels(folder: Path, *options: str, trigrams: bool = True) -> float:
    seconds, recipe = 0.0, folder / "recipe.json"
    recipe.write_text(json.dumps({"words": [{"method": "prose", "trigram_weight": 0}]}))

    for group, other in OTHER_GROUP.items():
        background = write_table(folder / f"background-{group}.tsv", novels_of(other), LABELED)
        seconds += cpu_seconds(
            "train", "prose" if trigrams else recipe, "--manifest", background, "--out", folder / group, *options
        )
    for task in tasks_of("novels", folder / "segments"):
        (folder / "store.db").unlink(missing_ok=True)
        shared = ("--model", folder / task.name[0], "--store", folder / "store.db", "--manifest")
        seconds += cpu_seconds(
            "enroll", *shared, write_table(folder / f"training-{task.name}.tsv", task.training, LABELED)
        )
        tests = write_table(folder / f"tests-{task.name}.tsv", task.tests, (*LABELED, "size"))
        seconds += cpu_seconds("identify", *shared, tests)
    return seconds


def main() -> None:
    def report(job: str, ours: float, theirs: float, result: str = "") -> None:
        row(job, f"{ours:.1f} s", f"{theirs:.1f} s", f"{theirs / ours:.1f}x", result)

    header("Job", "Earmark", "scikit-learn", "Ratio", "Its result")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        ours, (theirs, result) = switchboard(folder, "--no-calibration"), peer("transcripts", folder)
        report("Switchboard", ours, theirs, result)
        report("With calibration too", switchboard(folder), theirs)
        ours, (theirs, result) = novels(folder, "--no-calibration", trigrams=False), peer("novels", folder)
        report("Novels", ours, theirs, result)
        report("With the trigram models too", novels(folder, "--no-calibration"), theirs)


if __name__ == "__main__":
    main()
