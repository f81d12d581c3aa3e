"""Measures renewal and gap-aware ratios on simulated aging, and attacks a profile that renews itself.

usage: python -m bench.renewal [--split background] [renewal|gaps|attack]...
"""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from bench.corpora import Row, earmark, read_rows, run_sections, write_table
from bench.drift import COLUMNS, Drift, Schedule, write_corpus

STATED = 0.001
AT_ONCE = 5  # attempts in one command
# Three clips are enrolled, and each later visit brings as many calls.
VISITS = Schedule(years=tuple(range(0, 36, 5)), sessions=(3,))
FAST = Drift(pitch=0.09, formants=0.045)


def rows_of(manifest: Path) -> list[Row]:
    header, *lines = (line.split("\t") for line in manifest.read_text().splitlines())
    rows = [dict(zip(header, cells, strict=True)) for cells in lines]
    return [row | {"path": str(manifest.parent / row["path"])} for row in rows]


def identify(folder: Path, store: Path, rows: list[Row], *options: object) -> list[Any]:
    manifest = write_table(folder / "calls.tsv", rows, COLUMNS)
    return list(earmark("identify", "--store", store, "--manifest", manifest, "--top", 1000, *options)["results"])


def late_rarities(folder: Path, rows: list[Row], renew: bool, late: int = 25) -> dict[bool, list[float]]:
    """Of late calls against their speaker (True) and against everyone else. Each is heard before it may renew."""
    years = sorted({row["date"] for row in rows})
    store = folder / f"renew-{renew}.db"
    store.unlink(missing_ok=True)
    first = write_table(folder / "first.tsv", [row for row in rows if row["date"] == years[0]], COLUMNS)
    earmark("enroll", "--model", "campplus", "--store", store, "--manifest", first, "--force")
    rate = STATED * len({row["speaker"] for row in rows})
    found: dict[bool, list[float]] = {True: [], False: []}
    for year in years[1:]:
        calls = [row for row in rows if row["date"] == year]
        results = identify(folder, store, calls, "--false-accept", rate, "--one-threshold", *["--renew"] * renew)
        for row, result in zip(calls, results, strict=True):
            if result["renewed"] and result["speaker"] != row["speaker"]:
                print(f"{result['speaker']} was renewed with a call of {row['speaker']}")
            for candidate in result["candidates"] if int(year) - int(years[0]) >= late else ():
                found[candidate["speaker"] == row["speaker"]].append(candidate["rarity"] if candidate["llr"] > 0 else 0)
    return found


def print_renewal(folder: Path, split: str) -> None:
    print("| Drift | Missed | Strangers accepted | With renewal: missed | accepted | missed at as many accepted |")
    for name, drift in (("usual", Drift()), ("fast", FAST)):
        pooled: dict[tuple[bool, bool], list[float]] = defaultdict(list)
        for seed in (1, 2):
            rows = rows_of(write_corpus(folder / "corpus", read_rows("librispeech", split), drift, VISITS, seed=seed))
            for renew in (False, True):
                for same, rarities in late_rarities(folder, rows, renew).items():
                    pooled[renew, same] += rarities
        above = {key: np.array(rarities) >= stats.norm.isf(STATED) for key, rarities in pooled.items()}
        as_many = np.sort(pooled[True, False])[::-1][above[False, False].sum()]
        cells = [f"{1 - above[renew, True].mean():.1%} | {above[renew, False].mean():.3%}" for renew in (False, True)]
        print(f"| {name} | {' | '.join(cells)} | {np.mean(np.array(pooled[True, True]) <= as_many):.1%} |", end=" ")
        print(f"of {len(pooled[True, True])} and {len(pooled[True, False])}", flush=True)


def cllr(targets: list[float], strangers: list[float]) -> float:
    return float(np.logaddexp(0, -np.array(targets)).mean() + np.logaddexp(0, strangers).mean()) / 2 / float(np.log(2))


def print_gaps(folder: Path, split: str) -> None:
    """One recording is enrolled. The calibration is fitted to the other split's speakers."""
    other = "eval" if split == "background" else "background"
    taught = write_corpus(folder / "taught", read_rows("librispeech", other), FAST, Schedule(), seed=2)
    earmark("calibrate", "--model", "campplus", "--manifest", taught, "--out", folder / "dated.earmark")
    rows = rows_of(write_corpus(folder / "corpus", read_rows("librispeech", split), FAST, VISITS))
    first = {row["speaker"]: row for row in reversed(rows)}
    late = [row for row in rows if int(row["date"]) - int(rows[0]["date"]) >= 25]
    for model in ("campplus", folder / "dated.earmark"):
        store = folder / f"{Path(model).stem}.db"
        manifest = write_table(folder / "first.tsv", list(first.values()), COLUMNS)
        earmark("enroll", "--model", model, "--store", store, "--manifest", manifest)
        for name, calls in (("without dates", [row | {"date": ""} for row in late]), ("with dates", late)):
            llrs: dict[bool, list[float]] = {True: [], False: []}
            for row, result in zip(calls, identify(folder, store, calls), strict=True):
                for candidate in result["candidates"]:
                    llrs[candidate["speaker"] == row["speaker"]].append(candidate["llr"])
            print(f"{Path(model).stem}, {name}: Cllr {cllr(llrs[True], llrs[False]):.3f} at 25 years or more")


def walk(
    folder: Path, victim: NDArray[np.float32], impostor: NDArray[np.float32], years: float, attempts: int
) -> tuple[int, float, float]:
    """Each has unit embeddings of their recordings, as rows. The impostor can make any blend of the two voices.

    Returns the renewals, and the share of the impostor's own unblended recordings that match before and after.
    """
    store = ("--store", folder / "attacked.db")
    store[1].unlink(missing_ok=True)

    def run(command: str, embeddings: NDArray[np.floating], dates: list[str], *options: object) -> Any:  # noqa: ANN401
        np.save(folder / "voices.npy", embeddings.astype(np.float32))
        rows = [{"path": f"{n}.wav", "speaker": "victim", "date": date} for n, date in enumerate(dates)]
        manifest = write_table(folder / "voices.tsv", rows, ("path", "speaker", "date"))
        return earmark(
            command,
            "--model",
            "campplus",
            *store,
            "--manifest",
            manifest,
            "--embeddings",
            folder / "voices.npy",
            *options,
        )

    def matched(date: str) -> float:
        results = run("identify", impostor, [date] * len(impostor), "--no-history")["results"]
        return float(np.mean([result["decision"] == "match" for result in results]))

    run("enroll", victim[:3], ["1990-01-01"] * 3, "--force")
    dates = [
        str(np.datetime64("1990-01-02") + np.timedelta64(int(n * years * 365 / attempts), "D")) for n in range(attempts)
    ]
    before, renewals = matched(dates[-1]), 0
    steps = np.arange(attempts)
    shares = (steps[:, None] + 1) / attempts
    blends = (1 - shares) * victim[3 + steps % (len(victim) - 3)] + shares * impostor[steps % len(impostor)]
    for first in range(0, attempts, AT_ONCE):
        results = run("identify", blends[first : first + AT_ONCE], dates[first : first + AT_ONCE], "--renew")["results"]
        renewals += sum(result["renewed"] for result in results)
    return renewals, before, matched(dates[-1])


def print_attack(folder: Path, split: str) -> None:
    rows = read_rows("librispeech", split)
    rows = [row for row in rows if sum(other["speaker"] == row["speaker"] for other in rows) >= 10]
    earmark(
        "embed", "--model", "campplus", "--manifest", write_table(folder / "all.tsv", rows), "--out", folder / "all.npy"
    )
    embeddings, speakers = np.load(folder / "all.npy"), np.array([row["speaker"] for row in rows])
    sexes = {row["speaker"]: row["sex"] for row in rows}
    random = np.random.default_rng(1)
    for years in (0.1, 30):
        found = []
        for victim in random.choice(list(sexes), 10, replace=False):
            impostor = random.choice([name for name, sex in sexes.items() if sex == sexes[victim] and name != victim])
            found.append(walk(folder, embeddings[speakers == victim], embeddings[speakers == impostor], years, 1000))
        print(f"1,000 attempts over {years} years: (renewals, matched before, after) {found}", flush=True)


if __name__ == "__main__":
    run_sections({"renewal": print_renewal, "gaps": print_gaps, "attack": print_attack})
