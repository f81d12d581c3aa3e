"""Times Stoll's experiment at its true size: 3,429 models against 3,429 recordings of 2.5 minutes, from features.

No such corpus is at hand, so each recording is one reader's utterances, drawn at random until it is long enough. That
gives the work, and no error rate. It takes 8 GB of disk.
"""

import resource
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from bench.accuracy import Evaluation
from bench.corpora import Row, earmark, write_table

RECORDINGS = 3429
FRAMES = 15_000
FRONT_END = ("--bands", 24, "--deltas", 2, "--energy-vad", "--normalize", "mean")


def long_recordings(folder: Path) -> Path:
    own = defaultdict(list)
    for row in Evaluation(folder).rows("librispeech", None)[::4]:
        earmark("features", row["path"], *FRONT_END, "--out", folder / "one.npy")
        own[row["speaker"]].append(np.load(folder / "one.npy"))
    random = np.random.default_rng(1)
    rows: list[Row] = []
    for i in range(RECORDINGS):
        speaker = list(own)[i % len(own)]
        parts: list[np.ndarray] = []
        while sum(map(len, parts)) < FRAMES:
            parts.append(own[speaker][random.integers(len(own[speaker]))])
        np.save(folder / f"{i}.npy", np.concatenate(parts)[:FRAMES])
        rows.append({"path": f"{i}.npy", "speaker": speaker, "model": f"m{i}"})
    return write_table(folder / "long.tsv", rows, ("path", "speaker", "model"))


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        manifest, model = long_recordings(folder), folder / "stoll.earmark"
        background = Evaluation(folder, "background").rows("librispeech", "wav")
        listed = write_table(folder / "background.tsv", background, ("path", "speaker", "session", "sex"))
        start = time.perf_counter()
        earmark("train", "stoll", "--scoring", "fast", "--manifest", listed, "--out", model, "--threads", 2)
        trained = time.perf_counter()
        scored = earmark(
            "score",
            "--model",
            model,
            "--manifest",
            manifest,
            "--enroll",
            manifest,
            "--out",
            folder / "scores.tsv",
            "--threads",
            2,
        )
        print(
            f"{scored['trials']:,} trials in {time.perf_counter() - trained:.0f} s on two threads, in "
            f"{resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20:.1f} GB; "
            f"training took {trained - start:.0f} s"
        )


if __name__ == "__main__":
    main()
