"""Prints the tables of docs/aging.md.

usage: python -m bench.aging [--split background] [reference|shuffled|calibration|drift]...
"""

import argparse
import csv
import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from bench.audit_simulation import REAL_LISTS, SCORES
from bench.corpora import Row, earmark, read_rows, write_table
from bench.drift import COLUMNS, NO_DRIFT, Drift, Schedule, write_corpus

AGES = SCORES / "voxceleb1-meta/video_age.csv"
SCORE_FILES = ("voxsrc21-val/scores.txt", "vox1o-ivector/plda_scores", "vox1o-ivector/cosine_scores")
DRIFTS = {
    "None": NO_DRIFT,
    "Steady": Drift(),
    "Four times as fast from 60": Drift(pitch=0.03, formants=0.015, turning_age=60),
    "Four times as fast from 45": Drift(pitch=0.03, formants=0.015, turning_age=45),
}


def files_of(name: str, ages: Path = AGES) -> tuple[object, ...]:
    scores = SCORES / name
    return scores, "--key", scores.parent / REAL_LISTS[scores.parent.name], "--meta", ages


def read_dicts(path: Path, delimiter: str) -> list[Row]:
    with path.open() as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def paired_values(expected: Any, found: Any) -> Iterator[tuple[float, float]]:  # noqa: ANN401
    if isinstance(expected, dict | list):
        for key in expected if isinstance(expected, dict) else range(len(expected)):
            yield from paired_values(expected[key], found[key])
    else:
        yield expected, found


def reference_errors(name: str, aging: dict[str, Any]) -> list[float]:
    """How far each value that is expected of a score file lies from that in `aging`, as a share of it."""
    scores = SCORES / name
    expected = json.loads((scores.parent / "expected.json").read_text())[scores.name]["aging"]
    return [abs(found - wanted) / (abs(wanted) or 1) for wanted, found in paired_values(expected, aging)]


def with_times_shuffled(rows: list[Row], session: str, random: np.random.Generator) -> list[Row]:
    """Each speaker's sessions trade their dates and ages."""
    speakers: dict[str, dict[str, Row]] = defaultdict(dict)
    for row in rows:
        speakers[row["speaker"]][row[session]] = {key: row[key] for key in ("date", "age") if key in row}
    for sessions in speakers.values():
        times = list(sessions.values())
        sessions.update(zip(list(sessions), (times[i] for i in random.permutation(len(times))), strict=True))
    return [row | speakers[row["speaker"]][row[session]] for row in rows]


def shuffled_runs(name: str, runs: int, folder: Path) -> list[Any]:
    random = np.random.default_rng(2011)
    speakers = set(re.findall(r"id\d{5}", (SCORES / name).read_text()))
    rows = [row for row in read_dicts(AGES, ",") if row["speaker"] in speakers]
    found = []
    for _ in range(runs):
        ages = write_table(folder / "ages.tsv", with_times_shuffled(rows, "video", random), tuple(rows[0]))
        found.append(earmark("aging", *files_of(name, ages), "--resamples", 100, "--threads", 1)["aging"])
    return found


def false_findings(runs: list[Any]) -> str:
    slopes = np.mean([run["within_speaker"]["claimed"] for run in runs])
    turns = np.mean([run["turning_point"] is not None for run in runs])
    return f"{len(runs)} | {slopes:.1%} | {turns:.1%}"


def with_interval(value: float, interval: list[float], form: str = ".3g") -> str:
    return f"{value:{form}} ({interval[0]:{form}} to {interval[1]:{form}})"


def slope_of(aging: dict[str, Any], key: str = "within_speaker") -> str:
    return with_interval(aging[key]["slope"], aging[key]["ci95"])


def turn_of(aging: dict[str, Any]) -> str:
    turn, p = aging["turning_point"], aging["turning_point_search"]["p"]
    return f"{with_interval(turn['age'], turn['ci95'], '.0f') if turn else 'none'}, p = {p:.2g}"


def header(*names: str) -> None:
    print(f"\n| {' | '.join(names)} |\n|{' --- |' * len(names)}")


def reference() -> None:
    header("Scores", "Slope", "With trials of one session", "Turning point", "Values", "Largest relative error")
    for name in SCORE_FILES:
        aging = earmark("aging", *files_of(name))["aging"]
        errors = reference_errors(name, aging)
        slopes = f"{slope_of(aging)} | {slope_of(aging, 'within_speaker_keeping_same_video')}"
        print(f"| `{name}` | {slopes} | {turn_of(aging)} | {len(errors)} | {max(errors):.0e} |")


def shuffled(folder: Path) -> None:
    header("Scores", "Runs", "Claim a slope", "Claim a turning point")
    for name, runs in zip(SCORE_FILES, (100, 100, 100), strict=True):
        print(f"| `{name}` | {false_findings(shuffled_runs(name, runs, folder))} |", flush=True)


def calibration(folder: Path) -> None:
    header("Gap in years", "Targets", "Cllr without the gap", "With it")
    bands = earmark("calibrate", *files_of(SCORE_FILES[0]), "--out", folder / "scores.fusion")["gap"]["by_gap"]
    for gap, band in bands.items():
        print(f"| {gap} | {band['targets']:,} | {band['cllr_without_gap']:.3f} | {band['cllr']:.3f} |")


def redated_runs(manifest: Path, runs: int) -> list[Any]:
    """The same recordings, heard once, under dates that are dealt anew in each run."""
    random = np.random.default_rng(2011)
    rows, embeddings = read_dicts(manifest, "\t"), manifest.with_suffix(".npy")
    earmark("embed", "--model", "campplus", "--manifest", manifest, "--out", embeddings)
    found = []
    for _ in range(runs):
        redated = write_table(manifest.with_stem("redated"), with_times_shuffled(rows, "session", random), COLUMNS)
        options = ("--model", "campplus", "--embeddings", embeddings, "--resamples", 100)
        found.append(earmark("aging", "--manifest", redated, *options)["aging"])
    return found


def drift(folder: Path, split: str) -> None:
    rows = read_rows("librispeech", split)
    header("Planted drift", "Speakers", "Slope", "Claimed", "Turning point")
    for number, (name, planted) in enumerate(DRIFTS.items()):
        manifest = write_corpus(folder / str(number), rows, planted, Schedule())
        aging = earmark("aging", "--manifest", manifest, "--model", "campplus", "--no-explain")["aging"]
        common = aging["within_speaker"]
        claimed = "yes" if common["claimed"] else "no"
        print(f"| {name} | {common['speakers']} | {slope_of(aging)} | {claimed} | {turn_of(aging)} |", flush=True)
    header("Recordings", "Runs", "Claim a slope", "Claim a turning point")
    print(f"| No drift, dates shuffled | {false_findings(redated_runs(folder / '0/manifest.tsv', 100))} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="eval", choices=("eval", "background"))
    parser.add_argument("sections", nargs="*")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        sections: dict[str, Callable[[], None]] = {
            "reference": reference,
            "shuffled": lambda: shuffled(Path(name)),
            "calibration": lambda: calibration(Path(name)),
            "drift": lambda: drift(Path(name), arguments.split),
        }
        if unknown := set(arguments.sections) - set(sections):
            parser.error(f"there is no section {min(unknown)}; they are {', '.join(sections)}")
        for section in arguments.sections or sections:
            sections[section]()


if __name__ == "__main__":
    main()
