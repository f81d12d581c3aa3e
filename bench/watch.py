"""Measures the watch-list's forecast over many draws of real speakers into a list, a sample and a day's calls.

The embeddings are made once and imported, so the model knows nothing of each recording's conditions.

usage: python -m bench.watch [--split background] [one|both]...
"""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench.corpora import earmark, read_rows, run_sections, write_table
from bench.difficulty import CHILDREN

DRAWS = 100
LISTED = 35


@dataclass
class Voices:
    embeddings: NDArray[np.float32]
    speakers: NDArray[np.str_]

    @classmethod
    def of(cls, folder: Path, splits: tuple[str, ...]) -> Voices:
        rows = [row for corpus in (CHILDREN, "librispeech") for split in splits for row in read_rows(corpus, split)]
        manifest = write_table(folder / "all.tsv", rows)
        earmark("embed", "--model", "campplus", "--manifest", manifest, "--out", folder / "all.npy")
        embeddings = np.load(folder / "all.npy")
        heard = embeddings.any(axis=1)
        return cls(embeddings[heard], np.array([row["speaker"] for row in rows])[heard])

    def arguments(self, folder: Path, chosen: NDArray[np.int64]) -> tuple[object, ...]:
        np.save(folder / "chosen.npy", self.embeddings[chosen])
        rows = [{"path": f"{i}.wav", "speaker": str(self.speakers[i])} for i in chosen]
        manifest = write_table(folder / "chosen.tsv", rows, ("path", "speaker"))
        return ("--store", folder / "list.db", "--manifest", manifest, "--embeddings", folder / "chosen.npy")


def draw(voices: Voices, share: float, calls_each: int, seed: int) -> tuple[float, float, float, float]:
    """The day's alerts, and the forecast with its bottom and top. No speaker is in two of the three parts."""
    random = np.random.default_rng(seed)
    own = [
        random.permutation(np.flatnonzero(voices.speakers == name))
        for name in random.permutation(np.unique(voices.speakers))
    ]
    listed = np.concatenate([calls[:3] for calls in own[:LISTED]])
    sample, day = (np.concatenate([calls[:calls_each] for calls in own[LISTED + half :: 2]]) for half in range(2))
    with tempfile.TemporaryDirectory() as name:
        given = partial(voices.arguments, Path(name))
        earmark("enroll", "--model", "campplus", "--force", *given(listed))
        plan = earmark("watch", "set", "--budget", share * len(day), "--calls", len(day), *given(sample))["plan"]
        alerts = earmark("watch", "screen", *given(day))["alerts"]
    return len(alerts), plan["forecast"], plan["forecast_low"], plan["forecast_high"]


def print_forecasts(voices: Voices, designs: tuple[tuple[int, float], ...]) -> None:
    print("| Calls a caller | Budget | Alerts, of the budget | Inside | Top over bottom: median | at most 3 |")
    for calls_each, share in designs:
        with ThreadPoolExecutor(2) as pool:
            draws = list(pool.map(partial(draw, voices, share, calls_each), range(DRAWS)))
        alerts, budget, low, high = np.array(draws).T
        inside, ratios = np.mean((low <= alerts) & (alerts <= high)), high / low
        print(f"| {calls_each} | {budget.mean():.0f} of {budget.mean() / share:.0f}", end=" | ")
        print(f"{np.mean(alerts / budget):.2f} | {inside:.0%} | {np.median(ratios):.1f} | {np.mean(ratios <= 3):.0%} |")


def print_one_split(folder: Path, split: str) -> None:
    print_forecasts(Voices.of(folder, (split,)), ((20, 0.2), (20, 0.1), (20, 0.05), (5, 0.1), (20, 0.01)))


def print_both_splits(folder: Path, _: str) -> None:
    print_forecasts(Voices.of(folder, ("background", "eval")), ((3, 0.1),))


if __name__ == "__main__":
    run_sections({"one": print_one_split, "both": print_both_splits})
