"""Trains every method on the background speakers, and measures the tables of docs/methods.md on the others.

Name methods as arguments to measure only those.
"""

import resource
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from bench.accuracy import Evaluation, cross_session_pairs
from bench.corpora import Row, earmark, read_rows, write_table

# Each is what `train` is given; None is a model that ships.
METHODS: dict[str, tuple[str, ...] | None] = {
    "classical": ("classical",),
    "ivector": ("ivector",),
    "jfa": ("jfa",),
    "gmm": ("gmm",),
    "gmm-svm": ("gmm-svm",),
    "glds": ("glds",),
    "mllr": ("mllr",),
    "prosody": ("prosody",),
    "spectrum": None,
    "vq": None,
    "spectrum+vq": None,
    "stoll": ("stoll",),
    "stoll --scoring fast": ("stoll", "--scoring", "fast"),
    "stoll-eigenchannel": ("stoll-eigenchannel",),
    "kelly": ("kelly",),
    "kelly-plp": ("kelly-plp",),
    "team-d-a": ("team-d-a",),
    "team-d-b": ("team-d-b",),
}


@dataclass(frozen=True)
class Corpus:
    """LibriSpeech as WAV, so that decoding Opus is not what is timed."""

    folder: Path
    background: Path
    clean: list[Row]
    trials: dict[str, tuple[object, ...]]  # what `score` is given for each condition

    @staticmethod
    def prepare(folder: Path) -> Corpus:
        evaluation = Evaluation(folder)
        clean = evaluation.rows("librispeech", "wav")
        trials: dict[str, tuple[object, ...]] = {"clean": ("--manifest", write_table(folder / "clean.tsv", clean))}
        for fault in ("noise", "steep"):
            worse = evaluation.rows("librispeech", fault)
            listed = write_table(folder / f"{fault}-trials.tsv", cross_session_pairs(clean, worse), ("enroll", "test"))
            trials[fault] = ("--manifest", write_table(folder / f"{fault}.tsv", clean + worse), "--trials", listed)
        background = Evaluation(folder, "background").rows("librispeech", "wav")
        manifest = write_table(folder / "background.tsv", background, ("path", "speaker", "session", "sex"))
        return Corpus(folder, manifest, clean, trials)


def cpu_seconds(*arguments: object) -> float:
    """Of one command on one thread."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    earmark(*arguments, "--threads", 1)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def audit_of(scores: Path) -> Any:  # noqa: ANN401
    return earmark("audit", scores, "--only", "detection", "--no-intervals", "--threads", 1)


def row_of(corpus: Corpus, name: str) -> str:
    with tempfile.TemporaryDirectory(dir=corpus.folder) as folder:
        recipe, scores = METHODS[name], Path(folder) / "scores.tsv"
        model = Path(folder) / "model" if recipe else name
        training = (
            f"{cpu_seconds('train', *recipe, '--manifest', corpus.background, '--out', model):.0f} s" if recipe else ""
        )
        scoring, audits = {}, {}
        for condition, trials in corpus.trials.items():
            scoring[condition] = cpu_seconds("score", "--model", model, *trials, "--out", scores)
            audits[condition] = audit_of(scores)
    clean = audits["clean"]["detection"]
    matched = [audit["decisions"]["nontargets"]["match"] for audit in audits.values()]
    return (
        f"| `{name}` | {clean['eer_interpolated']:.2%} | {clean['min_dcf']['sre08']:.3f} | {clean['cllr']:.3f} "
        f"| {clean['min_cllr']:.3f} | {matched[0]:.2%} | {audits['noise']['detection']['eer_interpolated']:.1%} "
        f"| {audits['steep']['detection']['eer_interpolated']:.1%} | {max(matched[1:]):.2%} | {training} "
        f"| {scoring['clean']:.0f} s |"
    )


def small_groups(model: object, rows: list[Row], folder: Path, draws: int) -> tuple[float, float, float, float]:
    """Team D's test. Each draw enrolls 6 people from one recording each, and tests them and 6 strangers.

    Returns the shares of the enrolled ranked first and named, and of strangers left unnamed and called unknown.
    """
    by_speaker: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        by_speaker[row["speaker"]].append(row)
    random = np.random.default_rng(1)
    counts = np.zeros(4)
    for _ in range(draws):
        people = [list(by_speaker)[i] for i in random.permutation(len(by_speaker))[:12]]
        firsts = [by_speaker[name][random.integers(len(by_speaker[name]))] for name in people]
        later = [
            [row for row in by_speaker[first["speaker"]] if row["session"] != first["session"]] for first in firsts
        ]
        store = folder / "groups.db"
        store.unlink(missing_ok=True)
        earmark("enroll", "--model", model, "--store", store, "--manifest", write_table(folder / "six.tsv", firsts[:6]))
        results = earmark("identify", "--store", store, *(own[random.integers(len(own))]["path"] for own in later))
        known, strangers = list(zip(results["results"][:6], people, strict=False)), results["results"][6:]
        counts += [
            sum(result["candidates"][0]["speaker"] == name for result, name in known),
            sum(result["speaker"] == name for result, name in known),
            sum(result["speaker"] is None for result in strangers),
            sum(result["decision"] == "no_match" for result in strangers),
        ]
    first, named, unnamed, rejected = counts / (6 * draws)
    return first, named, unnamed, rejected


def zeros_ranked_first(model: object, folder: Path) -> int:
    rows = read_rows("minh-do-zero")
    store = folder / "zero.db"
    store.unlink(missing_ok=True)
    manifest = write_table(folder / "zero.tsv", [row for row in rows if row["role"] == "train"])
    earmark("enroll", "--model", model, "--store", store, "--manifest", manifest)
    tests = [row for row in rows if row["role"] == "test"]
    results = earmark("identify", "--store", store, *(row["path"] for row in tests))["results"]
    return sum(result["candidates"][0]["speaker"] == row["speaker"] for result, row in zip(results, tests, strict=True))


def team_d_row(corpus: Corpus, name: str) -> str:
    with tempfile.TemporaryDirectory(dir=corpus.folder) as own:
        folder, recipe = Path(own), METHODS[name]
        if recipe:
            earmark("train", *recipe, "--manifest", corpus.background, "--out", folder / "model", "--threads", 1)
        model = folder / "model" if recipe else name
        shares = " | ".join(f"{share:.1%}" for share in small_groups(model, corpus.clean, folder, draws=100))
        return f"| `{name}` | {zeros_ranked_first(model, folder)} of 8 | {shares} |"


def main() -> None:
    names = sys.argv[1:] or list(METHODS)
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor() as pool:
        corpus = Corpus.prepare(Path(folder))
        print(
            "| Method | EER | minDCF | Cllr | minCllr | Strangers matched | EER in noise | EER by telephone "
            f"| Strangers matched there | Training | Scoring |\n{'| --- ' * 11}|"
        )
        rows = pool.map(partial(row_of, corpus), names)
        small = pool.map(partial(team_d_row, corpus), [name for name in names if name in ("spectrum", "vq")])
        for row in rows:
            print(row, flush=True)
        print(f'\n| Model | "Zero" | Ranked first | Named | Strangers unnamed | Strangers ruled out |\n{"| --- " * 6}|')
        for row in small:
            print(row, flush=True)


if __name__ == "__main__":
    main()
