"""What Python costs over C++, and what threads and Dask's workers gain. It prints those tables of docs/speed.md."""

import os
import subprocess
import timeit
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import soundfile
from sklearn.metrics import roc_curve

import earmark
from bench.cluster import cluster
from bench.corpora import ROOT, read_rows, run_sections, write_table
from bench.words import header, row


def least(work: Callable[[], object], rounds: int = 1) -> float:
    return min(timeit.repeat(work, number=1, repeat=rounds))


def by_turns(*timers: Callable[[], float], turns: int) -> list[float]:
    """So that a busy moment falls on all alike."""
    return [min(times) for times in zip(*([timer() for timer in timers] for _ in range(turns)), strict=True)]


def print_overhead(folder: Path, split: str) -> None:
    os.environ["EARMARK_STORE"] = str(folder / "store.db")
    rows = read_rows("librispeech-flac", split)
    earmark.enroll(manifest=rows[::3])
    batch = write_table(folder / "batch.tsv", rows[1::3])
    speech, rate = soundfile.read(rows[0]["path"])
    clips = {seconds: folder / f"{seconds}.wav" for seconds in (0.1, 1.5)}
    header("Call", "C++", "Python", "More")
    with subprocess.Popen([ROOT / "build/call_bench"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as cpp:

        def in_cpp(*words: object) -> float:
            assert cpp.stdin
            assert cpp.stdout
            print(*words, file=cpp.stdin, flush=True)
            return float(cpp.stdout.readline())

        for seconds, clip in clips.items():
            soundfile.write(clip, speech[rate : round((1 + seconds) * rate)], rate)
            compare = partial(earmark.compare, clip, clip, threads=1)
            bare, ours = by_turns(partial(in_cpp, 20, "compare", clip, clip), partial(least, compare, 20), turns=15)
            row(f"`compare`, {seconds} s each", *(f"{1000 * one:.3f} ms" for one in (bare, ours, ours - bare)))
        identify = partial(earmark.identify, manifest=batch, threads=1, history=False)
        bare, ours = by_turns(partial(in_cpp, 1, "identify", batch), partial(least, identify), turns=10)
        row(f"`identify`, {len(rows[1::3])} files", f"{bare:.3f} s", f"{ours:.3f} s", f"{ours / bare - 1:.1%}")


def print_threads(_folder: Path, split: str) -> None:
    arrays = [soundfile.read(one["path"], dtype="float32") for one in read_rows("librispeech-flac", split)]

    def embed_on(threads: int) -> float:
        with ThreadPoolExecutor(threads) as pool:
            return least(lambda: list(pool.map(partial(earmark.embed, threads=1), arrays)))

    one, two = by_turns(partial(embed_on, 1), partial(embed_on, 2), turns=4)
    print(f"\n{len(arrays)} calls of `embed`: {one:.2f} s on one thread, {two:.2f} s on two, {one / two:.2f}x")


def print_eer(_folder: Path, _split: str) -> None:
    header("10 million scores", "`eer`, one thread", "`roc_curve`", "Ratio")
    random = np.random.default_rng(1)
    for share in (0.01, 0.5):
        labels = random.random(10_000_000) < share
        scores = random.normal(3 * labels)
        works = partial(earmark.eer, scores, labels, threads=1), partial(roc_curve, labels, scores)
        ours, theirs = by_turns(*(partial(least, work) for work in works), turns=2)
        row(f"{share:.0%} targets", f"{ours:.2f} s", f"{theirs:.2f} s", f"{theirs / ours:.1f}x")


def print_dask(folder: Path, split: str) -> None:
    rows = read_rows("librispeech", split)
    some, everyone = write_table(folder / "some.tsv", rows[::3]), write_table(folder / "all.tsv", rows)
    jobs: dict[str, Callable[..., object]] = {
        f"`embed`, {len(rows[::3])} recordings": partial(earmark.embed, manifest=some),
        f"`score`, every pair of {len(rows)}": partial(earmark.score, everyone),
        f"`train gmm`, {len(rows)}": partial(earmark.train, "gmm", everyone, calibration=False),
    }

    def run_all(out: str, **where: object) -> list[float]:
        return [least(partial(job, out=folder / f"{out}-{n}", **where)) for n, job in enumerate(jobs.values())]

    with cluster(folder, 1) as workers:
        times = [run_all("alone", threads=1)]
        for count in (1, 2):
            workers.grow_to(count)
            earmark.embed(
                manifest=write_table(folder / "few.tsv", rows[:20]), out=folder / "warm", scheduler=workers.address
            )
            times.append(run_all(str(count), scheduler=workers.address, threads=1))
    header("Job", "One process", "One worker", "Two workers", "Two over one", "Same bytes")
    for n, (name, *seconds) in enumerate(zip(jobs, *times, strict=True)):
        same = len({(folder / f"{out}-{n}").read_bytes() for out in ("alone", 1, 2)}) == 1
        row(name, *(f"{one:.1f} s" for one in seconds), f"{seconds[1] / seconds[2]:.2f}x", "yes" if same else "NO")


if __name__ == "__main__":
    warnings.simplefilter("ignore", earmark.EarmarkWarning)
    run_sections({"overhead": print_overhead, "threads": print_threads, "eer": print_eer, "dask": print_dask})
