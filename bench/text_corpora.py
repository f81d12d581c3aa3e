"""The shared text corpora's fixed protocols, in the tables that Earmark reads."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import numpy.typing as npt

from bench.corpora import SHARED, Row, earmark, write_table

TEXT = SHARED / "data/text"
SWITCHBOARD = TEXT / "switchboard"

Floats = npt.NDArray[np.float64]


def read_table(path: Path) -> list[Row]:
    with path.open() as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def eer_of(scores: Floats, targets: npt.NDArray[np.bool_]) -> float:
    """In percent, interpolated on the ROC."""
    accepted = targets[np.argsort(-scores, kind="stable")]
    misses = 1 - np.cumsum(accepted) / accepted.sum()
    false_accepts = np.cumsum(~accepted) / (~accepted).sum()
    return float(100 * np.interp(0, false_accepts - misses, false_accepts))


@dataclass
class Conversations:
    """A protocol of Switchboard, with both conditions in one list. A model's name starts with its count of sides."""

    background: Path
    sides: Path
    enroll: Path
    trials: Path

    @staticmethod
    def written_to(folder: Path, protocol: str = "protocol", column: str = "path") -> Conversations:
        rows = {r["side"]: r | {"path": str(SWITCHBOARD / r[column])} for r in read_table(SWITCHBOARD / "manifest.tsv")}
        lists = SWITCHBOARD / protocol
        enroll: list[Row] = []
        trials: list[Row] = []
        for sides in (8, 1):
            for row in read_table(lists / f"enrol_{sides}.tsv"):
                enroll.append(rows[row["side"]] | {"model": f"{sides}/{row['model']}"})
            for row in read_table(lists / f"trials_{sides}.tsv"):
                trials.append(row | {"enroll": f"{sides}/{row['model']}", "test": rows[row["side"]]["path"]})
        used = sorted({row["side"] for row in enroll + trials})
        background = (lists / "background.list").read_text().split()
        folder.mkdir(exist_ok=True)
        return Conversations(
            write_table(folder / "background.tsv", [rows[side] for side in background]),
            write_table(folder / "sides.tsv", [rows[side] for side in used]),
            write_table(folder / "enroll.tsv", enroll, ("model", "path")),
            write_table(folder / "trials.tsv", trials, ("enroll", "test", "label")),
        )

    def score(self, model: Path, *options: object) -> Path:
        out = model.with_suffix(".tsv")
        lists = ("--manifest", self.sides, "--enroll", self.enroll, "--trials", self.trials)
        earmark("score", "--model", model, *lists, "--out", out, *options)
        return out


def eers_by_sides(scores: Path, column: str) -> tuple[float, float]:
    """With 8 sides, and with 1."""
    rows = read_table(scores)

    def eer(sides: int) -> float:
        own = [row for row in rows if row["enroll"].startswith(f"{sides}/")]
        return eer_of(np.array([float(r[column]) for r in own]), np.array([r["label"] == "target" for r in own]))

    return eer(8), eer(1)


@dataclass
class Task:
    """Candidates' texts, and segments to attribute, each with its `size`."""

    name: str
    training: list[Row]
    tests: list[Row]


def tasks_of(corpus: str, folder: Path) -> list[Task]:
    """Each segment is written to a file of its own."""
    root = TEXT / corpus
    tasks: dict[str, Task] = {}
    for row in read_table(root / "train.tsv"):
        task = tasks.setdefault(row["task"], Task(row["task"], [], []))
        task.training.append({"path": str(root / row["path"]), "speaker": row["author"]})
    segments = read_table(root / "tests.tsv")
    texts = {path: (root / path).read_bytes() for path in {row["path"] for row in segments}}
    folder.mkdir(exist_ok=True)
    for number, row in enumerate(segments):
        path = folder / f"{number}.txt"
        path.write_bytes(texts[row["path"]][int(row["offset"]) :][: int(row["length"])])
        tasks[row["task"]].tests.append({"path": str(path), "speaker": row["author"], "size": row["size"]})
    return list(tasks.values())


def novels_of(groups: str = "ab") -> list[Row]:
    rows = read_table(TEXT / "novels/manifest.tsv")
    return [
        r | {"path": str(TEXT / "novels" / r["path"]), "speaker": r["author"]} for r in rows if r["group"] in groups
    ]


def attribute(task: Task, model: Path | str | None, folder: Path, *options: object) -> list[Row]:
    """Each test's row, with the author ranked `first` and the `decision`, from a new store."""
    store = folder / f"{task.name}.db"
    store.unlink(missing_ok=True)
    shared = ("--store", store, *(("--model", model) if model else ()), "--manifest")
    earmark("enroll", *shared, write_table(folder / "enroll.tsv", task.training, ("path", "speaker")))
    answers = earmark("identify", *shared, write_table(folder / "tests.tsv", task.tests, ("path",)), *options)[
        "results"
    ]
    return [
        test | {"first": answer["candidates"][0]["speaker"], "decision": answer["decision"]}
        for test, answer in zip(task.tests, answers, strict=True)
    ]
