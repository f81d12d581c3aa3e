"""Prints the tables of docs/audit-methods.md: how often the verdicts are wrong, and how many they find."""

import csv
import sys
import tempfile
from pathlib import Path

import numpy as np

from bench.audit_simulation import REAL_LISTS, ROLES, SCORES, Floats, TrialList, false_alarms, power, real_list

META = SCORES / "voxceleb1-meta/vox1_meta.csv"
MOSTLY_SESSIONS = {"utterance": 0.2, "video": 0.6, "video_pair": 0.0, "trial": 0.2}


def likeness_of_pairs(trials: TrialList) -> Floats:
    """Strangers of one sex score one deviation higher, and half a deviation more if of one nationality too."""
    with META.open() as file:
        rows = {row[0]: row[2:4] for row in csv.reader(file, delimiter="\t")}
    traits = np.array([rows[name] for name in trials.names])[trials.speakers]
    same = traits[:, 0] == traits[:, 1]
    return np.asarray(same[:, 0] * (1 + 0.5 * same[:, 1]) * ~trials.is_target)


def main(count: int) -> None:
    random = np.random.default_rng(2011)
    powers = []
    print("| List | Scores | Runs that name a goat | a lamb | a wolf |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as name:
        for list_name in REAL_LISTS:
            trials, shares = real_list(list_name)
            fitted = [trials.null_scores(shares, random) for _ in range(count)]
            sessions = [trials.null_scores(MOSTLY_SESSIONS, random) for _ in range(count)]
            likeness = likeness_of_pairs(trials)
            paired = [scores + likeness for scores in fitted]
            cases: dict[str, tuple[list[Floats], list[object]]] = {
                "Fitted": (fitted, []),
                "Mostly sessions": (sessions, []),
                "Heavy tails": ([trials.null_scores(shares, random, tail_df=5) for _ in range(count)], []),
                "Alike pairs, with `--meta`": (paired, ["--meta", META]),
                "Alike pairs, without": (paired, []),
            }
            for case, (runs, options) in cases.items():
                rates = false_alarms(trials, runs, Path(name), *options)
                print(f"| {list_name} | {case} |", *(f"{rates[role]:.1%} |" for role in ROLES), flush=True)
            for case, runs in {"Fitted": fitted, "Mostly sessions": sessions}.items():
                found = [power(trials, role, runs[: count // 4], Path(name), random) for role in ROLES]
                powers.append(f"| {list_name} | {case} | " + " ".join(f"{hit:.0%} ({bad:.1%}) |" for hit, bad in found))
    print("\n| List | Scores | Goats found (wrongly named) | Lambs | Wolves |\n| --- | --- | --- | --- | --- |")
    print(*powers, sep="\n")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
