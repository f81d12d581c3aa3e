"""Measures the tables of docs/accuracy.md through the command line, on speakers that nothing was fitted to.

The telephones and the noise are made here with SciPy, not by the code that made the calibration's.
"""

import tempfile
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray
from scipy import signal

from bench.corpora import Row, earmark, read_rows, write_table

Sound = NDArray[np.float64]
RATE = 16000
STATED = 0.001
MODELS = ("campplus", "builtin")


def first_two_seconds(sound: Sound, path: Path) -> None:
    soundfile.write(path, sound[: 2 * RATE], RATE)


def white_noise(sound: Sound, path: Path) -> None:
    noise = np.random.default_rng(len(sound)).standard_normal(len(sound))
    soundfile.write(path, sound + noise * sound.std() * 10 ** (-10 / 20), RATE, "FLOAT")


def telephone(order: int) -> Callable[[Sound, Path], None]:
    band = signal.butter(order, [300, 3400], "bandpass", fs=RATE, output="sos")
    return lambda sound, path: soundfile.write(
        path, signal.resample_poly(signal.sosfilt(band, sound), 1, 2).clip(-1, 1), RATE // 2, "ULAW"
    )


FAULTS = {
    "wav": lambda sound, path: soundfile.write(path, sound, RATE),
    "cut": first_two_seconds,
    "noise": white_noise,
    "steep": telephone(14),
    "gentle": telephone(2),
}


@dataclass(frozen=True)
class Condition:
    corpus: str = "librispeech"
    enrolled: str | None = None
    test: str | None = None
    below_age: int | None = None


CONDITIONS = {
    "Clean": Condition(),
    "Both sides cut to 2 s": Condition(enrolled="cut", test="cut"),
    "Both sides in white noise at 10 dB": Condition(enrolled="noise", test="noise"),
    "One side by telephone": Condition(test="steep"),
    "Both sides by telephone": Condition(enrolled="steep", test="steep"),
    "One side by a gentler telephone": Condition(test="gentle"),
    "Both sides by a gentler telephone": Condition(enrolled="gentle", test="gentle"),
    "speechocean762": Condition("speechocean762"),
    "Its children under 13": Condition("speechocean762", below_age=13),
}


@dataclass(frozen=True)
class Figures:
    trials: int
    eer: float
    false_accepts: float
    matched: float
    matched_at_best: (
        float  # by the one threshold, on `score` or `llr`, that accepts the stated share of these strangers
    )
    wrongly_rejected: float
    strangers_rejected: float
    cllr: float
    min_cllr: float


def matched_at_best(scores: Path) -> float:
    with scores.open() as file:
        next(file)
        cells = [line.split("\t", 6)[2:6] for line in file]
    same = np.array([row[3] == "target" for row in cells])
    columns = np.nan_to_num(np.array([row[:2] for row in cells], dtype=float), nan=-1e9)
    return float((columns[same] > np.quantile(columns[~same], 1 - STATED, axis=0)).mean(axis=0).max())


def cross_session_pairs(enrolled: list[Row], tests: list[Row]) -> list[Row]:
    """Both list the same recordings, in two forms."""
    return [
        {"enroll": a["path"], "test": b["path"]}
        for i, a in enumerate(enrolled)
        for b in tests[i + 1 :]
        if a["session"] != b["session"]
    ]


class Evaluation:
    def __init__(self, folder: Path, split: str = "eval") -> None:
        self.folder = folder
        self.split = split
        self.rows = cache(self._rows)

    def _rows(self, corpus: str, fault: str | None, every: int = 1) -> list[Row]:
        if fault is None:
            return read_rows(corpus, self.split)[::every]

        def degrade(row: Row) -> Row:
            path = self.folder / f"{fault}-{Path(row['path']).stem}.wav"
            FAULTS[fault](soundfile.read(row["path"])[0], path)
            return row | {"path": str(path)}

        with ThreadPoolExecutor() as pool:
            return list(pool.map(degrade, self.rows(corpus, None, every)))

    def measure(self, model: str | Path, condition: Condition, every: int = 1) -> Figures:
        """On every so many of the recordings."""
        enrolled, tests = (self.rows(condition.corpus, fault, every) for fault in (condition.enrolled, condition.test))
        if condition.below_age:
            enrolled = tests = [row for row in tests if int(row["age"]) < condition.below_age]
        options: list[object] = ["--same-session"] if condition.corpus == "speechocean762" else []
        if enrolled is not tests:
            options += [
                "--trials",
                write_table(self.folder / "trials.tsv", cross_session_pairs(enrolled, tests), ("enroll", "test")),
            ]
        manifest = write_table(self.folder / "manifest.tsv", tests if enrolled is tests else enrolled + tests)
        scores = self.folder / "scores.tsv"
        trials = earmark("score", "--model", model, "--manifest", manifest, "--out", scores, *options)["trials"]
        audit = earmark("audit", scores, "--only", "detection", "--no-intervals")
        same, strangers = audit["decisions"]["targets"], audit["decisions"]["nontargets"]
        return Figures(
            trials=trials,
            eer=audit["detection"]["eer_interpolated"],
            false_accepts=strangers["match"],
            matched=same["match"],
            matched_at_best=matched_at_best(scores),
            wrongly_rejected=same["no_match"],
            strangers_rejected=strangers["no_match"],
            cllr=audit["detection"]["cllr"],
            min_cllr=audit["detection"]["min_cllr"],
        )

    def adapted_to_speechocean(self) -> Path:
        unlabeled = write_table(self.folder / "unlabeled.tsv", read_rows("speechocean762", "background"), ("path",))
        model = self.folder / "adapted.earmark"
        earmark("calibrate", "--model", "campplus", "--manifest", unlabeled, "--out", model)
        return model

    def identification(self, draws: int, people: int = 20) -> tuple[float, float, float]:
        """The shares of the enrolled named rightly, of them named wrongly, and of strangers named at all.

        Each draw enrolls `people` from three recordings of one session, and tests every speaker on one recording;
        for the enrolled, it comes from another session.
        """
        sessions: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
        for row in self.rows("librispeech", None):
            sessions[row["speaker"]][row["session"]].append(row)
        random = np.random.default_rng(1)
        right = wrong = strangers_named = 0
        for _ in range(draws):
            order = [list(sessions)[i] for i in random.permutation(len(sessions))][: 2 * people]
            enrolled, tests = [], []
            for speaker in order:
                full = [rows for rows in sessions[speaker].values() if len(rows) >= 3]
                first = full[random.integers(len(full))]
                later = [row for rows in sessions[speaker].values() if rows is not first for row in rows]
                enrolled += [first[i] for i in random.permutation(len(first))[:3]]
                tests.append(later[random.integers(len(later))])
            store = self.folder / "store.db"
            store.unlink(missing_ok=True)
            manifest = write_table(self.folder / "enrolled.tsv", enrolled[: 3 * people])
            earmark("enroll", "--model", "campplus", "--store", store, "--manifest", manifest, "--force", "--no-audio")
            results = earmark("identify", "--store", store, *(row["path"] for row in tests))["results"]
            named = [result["speaker"] for result in results]
            right += sum(name == speaker for name, speaker in zip(named[:people], order, strict=False))
            wrong += sum(name not in (speaker, None) for name, speaker in zip(named[:people], order, strict=False))
            strangers_named += sum(name is not None for name in named[people:])
        return right / draws / people, wrong / draws / people, strangers_named / draws / people


def print_row(name: str, found: Figures) -> None:
    print(
        f"| {name} | {found.eer:.2%} | {found.false_accepts:.3%} | {found.matched:.1%} | {found.matched_at_best:.1%} "
        f"| {found.wrongly_rejected:.1%} | {found.strangers_rejected:.1%} | {found.cllr:.3f} | {found.min_cllr:.3f} |",
        flush=True,
    )


def main() -> None:
    header = "| Trials | EER | Strangers matched | Same matched | At best | Same rejected | Strangers rejected "
    with tempfile.TemporaryDirectory() as folder:
        evaluation = Evaluation(Path(folder))
        for model in MODELS:
            print(f"\n{model}\n\n{header}| Cllr | minCllr |\n{'| --- ' * 9}|")
            for name, condition in CONDITIONS.items():
                print_row(name, evaluation.measure(model, condition))
        print("\ncampplus after `calibrate` on the unlabeled speechocean762 background\n")
        adapted = evaluation.adapted_to_speechocean()
        for name in ("speechocean762", "Its children under 13", "Clean"):
            print_row(name, evaluation.measure(adapted, CONDITIONS[name]))
        right, wrong, strangers = evaluation.identification(draws=200)
        print(
            f"\nidentify: {right:.1%} of the enrolled named, {wrong:.2%} misnamed; {strangers:.3%} of strangers named"
        )


if __name__ == "__main__":
    main()
