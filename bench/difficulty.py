"""Measures the tables of docs/difficulty-accuracy.md. Labels and figures are worked out here, not by Earmark.

usage: python -m bench.difficulty [--split background] [pairs|predict|lambs|scale]...
"""

import itertools
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from bench.corpora import EARMARK, Row, earmark, read_rows, run_sections, write_table

Floats = NDArray[np.float64]
People = dict[str, list[Row]]
COLUMNS = ("path", "speaker", "session", "sex")
SIDES = ("as_target", "as_impostor")
CHILDREN = "speechocean762"
DRAWS = 10
FEWER_DRAWS = 3  # for the rows that only stand beside the default


def by_speaker(rows: list[Row]) -> People:
    people: People = defaultdict(list)
    for row in rows:
        people[row["speaker"]].append(row)
    return dict(people)


def flat(people: People) -> list[Row]:
    return [row for rows in people.values() for row in rows]


def divided(people: People, count: int, seed: int) -> tuple[People, People]:
    """So many of each speaker's recordings, and at least as many others."""
    random = np.random.default_rng(seed)
    shuffled = {name: [rows[i] for i in random.permutation(len(rows))] for name, rows in people.items()}
    cut = {name: min(count, len(rows) // 2) for name, rows in people.items()}
    return (
        {name: rows[: cut[name]] for name, rows in shuffled.items()},
        {name: rows[min(10, len(rows) // 2) :] for name, rows in shuffled.items()},
    )


def score(folder: Path, name: str, rows: list[Row], model: str | Path = "campplus") -> Path:
    one_session_each = len({row["session"] for row in rows}) == len({row["speaker"] for row in rows})
    manifest, out = write_table(folder / "scored.tsv", rows, COLUMNS), folder / f"{name}.tsv"
    earmark("score", "--model", model, "--manifest", manifest, "--out", out, *["--same-session"] * one_session_each)
    return out


def pair_evaluations(folder: Path, corpus: str, split: str, models: dict[str, str | Path]) -> list[Any]:
    people = by_speaker(read_rows(corpus, split))
    measured, scored = divided({name: rows for name, rows in people.items() if len(rows) >= 4}, 10, 0)
    scores = [score(folder, name, flat(scored), model) for name, model in models.items()]
    manifest = write_table(folder / "measured.tsv", flat(measured), COLUMNS)
    result = earmark("difficulty", "pairs", "--model", "campplus", "--manifest", manifest, *scores)
    assert not result["cautions"]
    return list(result["evaluations"])


def print_pairs(folder: Path, split: str) -> None:
    gmm = folder / "gmm.earmark"
    background = write_table(folder / "background.tsv", read_rows("librispeech", "background"), COLUMNS)
    earmark("train", "gmm", "--manifest", background, "--out", gmm)
    for corpus in (CHILDREN, "librispeech"):
        for found in pair_evaluations(folder, corpus, split, {"campplus": "campplus", "gmm": gmm}):
            pairs = "same-sex" if found["same_sex"] else "all"
            print(f"\n{corpus}, {Path(found['scores']).stem}, {pairs} pairs: {found['all']}")
            for measure, ends in found["measures"].items():
                cells = [
                    "{:+.0%} ({:+.0%} to {:+.0%})".format(
                        end["false_accept_change"], *end["false_accept_change_interval"] or (np.nan, np.nan)
                    )
                    for end in ends.values()
                ]
                print(f"| {measure} | {' | '.join(cells)} |", flush=True)


class Trials:
    """A score file's column as a matrix over recordings, with NaN where there is no trial."""

    def __init__(self, scores: Path, rows: list[Row], column: str) -> None:
        self.index = {row["path"]: i for i, row in enumerate(rows)}
        self.matrix = np.full((len(rows), len(rows)), np.nan)
        with scores.open() as file:
            at = next(file).split("\t").index(column)
            for cells in (line.split("\t", at + 1) for line in file):
                a, b = self.index[cells[0]], self.index[cells[1]]
                self.matrix[a, b] = self.matrix[b, a] = float(cells[at] or "nan")

    def labels(self, people: People) -> Floats:
        """A row for each speaker, from these recordings alone: their mean target score negated, and impostor score."""
        own = [[self.index[row["path"]] for row in rows] for rows in people.values()]
        others = [[i for other in own if other is not one for i in other] for one in own]
        return np.array(
            [
                [-np.nanmean(self.matrix[np.ix_(one, one)]), np.nanmean(self.matrix[np.ix_(one, rest)])]
                for one, rest in zip(own, others, strict=True)
            ]
        )


def foresight(predictions: Floats, labels: Floats) -> Floats:
    """For each side: precision and recall of the hardest fifth against the easiest, and the rank correlation."""
    places = (stats.rankdata(labels, axis=0) - 0.5) / len(labels)
    flagged = predictions >= 0.5
    found, mistaken = (flagged & (places > 0.8)).sum(axis=0), (flagged & (places < 0.2)).sum(axis=0)
    correlations = [stats.spearmanr(predictions[:, side], labels[:, side]).statistic for side in range(2)]
    return np.array([found / np.maximum(1, found + mistaken), found / (places > 0.8).sum(axis=0), correlations]).T


def plain_facts(people: People) -> Floats:
    """Sex, age and duration."""
    return np.array(
        [
            [
                rows[0]["sex"] == "f",
                np.log(float(rows[0].get("age", 1))),
                np.mean([float(r["duration"]) for r in rows]),
                1,
            ]
            for rows in people.values()
        ]
    )


@dataclass
class Study:
    """Predictors that learn from one corpus's background speakers, and are judged on its others."""

    folder: Path
    corpus: str
    adults: bool = False

    def __post_init__(self) -> None:
        self.people, self.scores = {}, {}
        for split in ("background", "eval"):
            rows = [row for row in read_rows(self.corpus, split) if not self.adults or int(row["age"]) >= 16]
            self.people[split] = by_speaker(rows)
            self.scores[split] = score(self.folder, split, rows)

    def train(self, column: str, *options: str, shuffle_seed: int | None = None) -> Path:
        rows, out = flat(self.people["background"]), self.folder / "predictor.earmark"
        if shuffle_seed is not None:
            names = list(self.people["background"])
            other = dict(zip(names, np.random.default_rng(shuffle_seed).permutation(names), strict=True))
            # Half of each speaker's recordings, as they would be in training, under another's name and label.
            rows = [
                row | {"speaker": other[row["speaker"]]} for row in flat(divided(self.people["background"], 10, 0)[0])
            ]
        manifest = write_table(self.folder / "training.tsv", rows, COLUMNS)
        earmark(
            "difficulty",
            "train",
            "--manifest",
            manifest,
            self.scores["background"],
            "--column",
            column,
            "--out",
            out,
            *options,
        )
        return out

    def predict(self, people: People, *options: object) -> Floats:
        manifest = write_table(self.folder / "heard.tsv", flat(people), COLUMNS)
        rows = {
            row["speaker"]: row
            for row in earmark("difficulty", "predict", "--manifest", manifest, *options)["speakers"]
        }
        # Someone in whose one recording no speech is found counts as not flagged.
        return np.array([[rows[name][side] if name in rows else 0.499 for side in SIDES] for name in people])

    def baseline(self, people: People, column: str) -> Floats:
        taught = {
            name: rows
            for name, rows in self.people["background"].items()
            if len({r["session"] for r in rows}) > 1 or self.corpus == CHILDREN
        }
        labels = Trials(self.scores["background"], flat(self.people["background"]), column).labels(taught)
        weights = np.linalg.lstsq(plain_facts(taught), stats.rankdata(labels, axis=0) / len(labels), rcond=None)[0]
        return np.asarray(plain_facts(people) @ weights)

    def draws(self, column: str, count: int, draws: int = DRAWS) -> list[tuple[People, Floats]]:
        trials = Trials(self.scores["eval"], flat(self.people["eval"]), column)
        parts = [divided(self.people["eval"], count, seed) for seed in range(draws)]
        return [(heard, trials.labels(rest)) for heard, rest in parts]


def print_foresight(name: str, found: list[Floats]) -> None:
    target, impostor = np.mean(found, axis=0)
    print(f"| {name} | {' | '.join(f'{value:.3f}' for value in (*impostor, *target))} |", flush=True)


def print_predictions(folder: Path, _: str) -> None:
    print("\n| Predictor | Impostors: precision | recall | correlation | Targets: precision | recall | correlation |")
    for title, corpus, adults in (
        (CHILDREN, CHILDREN, False),
        ("adults", CHILDREN, True),
        ("librispeech", "librispeech", False),
    ):
        study = Study(folder, corpus, adults)
        several, one = study.draws("score", 10), study.draws("score", 1)
        for name, options in (("default", ()), ("stoll", ("--preset", "stoll"))):
            predictor = ("--predictor", study.train("score", *options))
            in_full = name == "default" and title == CHILDREN
            for amount, draws in (("ten", several if in_full else several[:FEWER_DRAWS]), ("one", one)):
                print_foresight(
                    f"{title}, {name}, {amount}",
                    [foresight(study.predict(heard, *predictor), labels) for heard, labels in draws],
                )
        facts = study.baseline(flat_draws(several), "score").reshape(DRAWS, -1, 2)
        print_foresight(
            f"{title}, sex, age and duration",
            [foresight(row, labels) for row, (_, labels) in zip(facts, several, strict=True)],
        )
        if title != CHILDREN:
            continue
        by_llr = study.draws("llr", 10, FEWER_DRAWS)
        predictor = ("--predictor", study.train("llr"))
        print_foresight(
            f"{title}, default, labeled by llr",
            [foresight(study.predict(heard, *predictor), labels) for heard, labels in by_llr],
        )
        untrained = [study.predict(heard) for heard, _ in several[:FEWER_DRAWS]]
        for column, draws in (("score", several), ("llr", by_llr)):
            print_foresight(
                f"{title}, untrained, labeled by {column}",
                [foresight(row, labels) for row, (_, labels) in zip(untrained, draws, strict=False)],
            )
        print_foresight(
            f"{title}, shuffled labels",
            [
                foresight(study.predict(heard, "--predictor", study.train("score", shuffle_seed=seed)), labels)
                for seed, (heard, labels) in enumerate(several[: DRAWS // 2])
            ],
        )


def flat_draws(draws: list[tuple[People, Floats]]) -> People:
    return {f"{name} {n}": rows for n, (heard, _) in enumerate(draws) for name, rows in heard.items()}


def false_accepts_of_lambs(folder: Path, corpus: str, split: str, draws: int) -> dict[str, Floats]:
    """In each draw, one half of the speakers is enrolled, and the other tries to pass as them; then the reverse.

    Then all are enrolled, and each tries to pass as the others, with recordings that were not enrolled.
    """
    people = {name: rows for name, rows in by_speaker(read_rows(corpus, split)).items() if len(rows) >= 6}
    names = np.array(list(people))
    if corpus == CHILDREN:
        supply, tests = divided(people, 10, 0)
    else:
        supply = {name: [row for row in rows if row["session"] == rows[0]["session"]] for name, rows in people.items()}
        tests = {name: [row for row in rows if row not in supply[name]][:12] for name, rows in people.items()}
    # A small corpus is filled up with other people, who are never tested.
    others = [] if corpus == CHILDREN else read_rows(corpus, "eval" if split == "background" else "background")[::20]
    random = np.random.default_rng(1)
    enrolled = [
        [
            rows[i] | {"speaker": f"{name} {draw}"}
            for name, rows in supply.items()
            for i in random.permutation(len(rows))[:3]
        ]
        for draw in range(draws)
    ]
    store = folder / f"{corpus}.db"
    manifest = write_table(folder / "enrolled.tsv", [row for rows in enrolled for row in rows], COLUMNS)
    earmark("enroll", "--model", "campplus", "--store", store, "--manifest", manifest, "--force", "--no-audio")
    manifest = write_table(folder / "tests.tsv", flat(tests), COLUMNS)
    results = earmark("identify", "--store", store, "--manifest", manifest, "--top", 10_000)["results"]
    rarities = [{one["speaker"]: one["rarity"] for one in result["candidates"]} for result in results]
    speakers = np.array([row["speaker"] for row in flat(tests)])
    found: dict[str, list[Floats]] = defaultdict(list)
    for (draw, rows), parts in itertools.product(enumerate(enrolled), (2, 1)):
        halves = random.permutation(len(names)) % parts
        raises: dict[str, float] = {}
        for half in range(parts):
            listed = [row for row in rows if row["speaker"].split()[0] in names[halves == half]]
            manifest = write_table(folder / "listed.tsv", listed + others, COLUMNS)
            predicted = earmark("difficulty", "predict", "--model", "campplus", "--manifest", manifest)["speakers"]
            raises |= {one["speaker"]: one["threshold_raise"] for one in predicted}
        matrix = np.array([[test.get(f"{name} {draw}", -np.inf) for test in rarities] for name in names])
        raised = matrix - np.array([raises.get(f"{name} {draw}", 0) for name in names])[:, None]
        same = names[:, None] == speakers
        strangers = halves[:, None] != halves[[list(names).index(name) for name in speakers]] if parts == 2 else ~same
        for rate in (0.001, 0.01):
            threshold = stats.norm.isf(rate)
            misses = (raised[same] < threshold).sum()
            one_threshold = np.sort(matrix[same])[misses]
            counts = [
                ((own >= at) & strangers).sum(axis=1)
                for own, at in ((matrix, one_threshold), (raised, threshold), (matrix, threshold))
            ]
            worst, tenth = np.argsort(-counts[0]), len(names) // 10
            found[f"{'enrolled' if parts == 1 else 'unheard'} impostors, {rate:g}"].append(
                np.array(
                    [
                        *(count[worst[:tenth]].sum() for count in counts[:2]),
                        np.sort(counts[1])[-tenth:].sum(),
                        *(count.sum() for count in counts),
                        misses / same.sum(),
                        (matrix[same] < threshold).mean(),
                    ]
                )
            )
    return {rate: np.mean(rows, axis=0) for rate, rows in found.items()}


def print_lambs(folder: Path, split: str) -> None:
    print("\n| Rate | Worst tenth: one | own | worst under own | All: one | own | no raise | Misses | no raise |")
    for corpus in (CHILDREN, "librispeech"):
        for rate, row in false_accepts_of_lambs(folder, corpus, split, DRAWS // 2).items():
            counts = " | ".join(f"{count:.1f}" for count in row[:6])
            print(f"| {corpus}, {rate} | {counts} | {row[6]:.1%} | {row[7]:.1%} |", flush=True)


def print_scale(folder: Path, split: str) -> None:
    """Real speakers' measures, each mixed with another's and shaken."""
    manifest, real = write_table(folder / "real.tsv", read_rows(CHILDREN, split), COLUMNS), folder / "real-measures.tsv"
    earmark("features", "--kind", "measures", "--per-speaker", "--manifest", manifest, "--out", real)
    header = real.read_text().split("\n", 1)[0]
    values, random = np.genfromtxt(real, delimiter="\t", skip_header=1)[:, 1:], np.random.default_rng(1)
    for count in (1000, 10_000, 30_000):
        share = random.random((count, 1))
        mixed = share * random.choice(values, count) + (1 - share) * random.choice(values, count)
        mixed *= random.normal(1, 0.01, mixed.shape)
        table = folder / "measures.tsv"
        np.savetxt(table, np.c_[np.arange(count), mixed], "%.6g", "\t", header=header, comments="")
        command = ["time", "-f", "%e s, %M KB", str(EARMARK), "difficulty", "pairs", "--measures", str(table)]
        print(f"{count} speakers:", subprocess.run(command, capture_output=True, text=True, check=True).stderr.strip())


if __name__ == "__main__":
    run_sections({"pairs": print_pairs, "predict": print_predictions, "lambs": print_lambs, "scale": print_scale})
