"""Times the server: with 100,000 people enrolled, and under many clients at once.

usage: python -m bench.server_speed [list|load]...
"""

import itertools
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench.corpora import EARMARK, Row, earmark, read_rows, run_sections, write_table
from bench.difficulty import by_speaker
from bench.serving import Server


def synthetic_voices(real: NDArray[np.float32], count: int) -> NDArray[np.float32]:
    """Drawn from a normal distribution with the real embeddings' mean and covariance."""
    return np.random.default_rng(1).multivariate_normal(real.mean(axis=0), np.cov(real.T), count).astype(np.float32)


def enroll_vectors(folder: Path, store: Path, vectors: NDArray[np.float32], model: str = "campplus") -> None:
    np.save(folder / "made-up.npy", vectors)
    rows = [{"path": f"{n}.wav", "speaker": f"synthetic {n}"} for n in range(len(vectors))]
    manifest = write_table(folder / "made-up.tsv", rows, ("path", "speaker"))
    earmark(
        "enroll", "--model", model, "--store", store, "--manifest", manifest, "--embeddings", folder / "made-up.npy"
    )


def mean_milliseconds(server: Server, calls: list[Row]) -> tuple[float, int]:
    """Of a request, and how many name the right person."""
    times, right = [], 0
    for row in calls[:1] + calls:
        body, started = Path(row["path"]).read_bytes(), time.perf_counter()
        reply = server.send("POST", "/identify", body)
        times.append(time.perf_counter() - started)
        right += len(times) > 1 and reply.json["results"][0]["speaker"] == row["speaker"]
    return 1000 * float(np.mean(times[1:])), right


def print_long_list(folder: Path, split: str) -> None:
    people = by_speaker(read_rows("librispeech", split))
    heard = write_table(folder / "heard.tsv", [row for rows in people.values() for row in rows[:2]])
    calls = [row for rows in people.values() for row in rows[-2:]]
    others = write_table(folder / "others.tsv", read_rows("librispeech", "background")[::3])
    earmark("embed", "--model", "campplus", "--manifest", others, "--out", folder / "others.npy")
    for count in (0, 10_000, 100_000):
        store = folder / f"{count}.db"
        earmark("enroll", "--model", "campplus", "--store", store, "--manifest", heard, "--force")
        started = time.perf_counter()
        if count:
            enroll_vectors(folder, store, synthetic_voices(np.load(folder / "others.npy"), count))
        enrolling, colds = time.perf_counter() - started, []
        for row in calls[:5]:
            started = time.perf_counter()
            (result,) = earmark("identify", "--store", store, row["path"])["results"]
            colds.append(time.perf_counter() - started)
        with Server("--store", store) as server:
            mean, right = mean_milliseconds(server, calls)
            print(f"{count} more people, enrolled in {enrolling:.1f} s: a request takes {mean:.1f} ms,", end=" ")
            print(f"{right} of {len(calls)} are named, {server.megabytes('VmHWM'):.0f} MB at most;", end=" ")
        print(
            f"cold {np.median(colds):.2f} s (at most {max(colds):.2f}), extrapolated {result['extrapolated']}",
            flush=True,
        )


@dataclass
class Load:
    """Clients that each enroll someone, identify a few calls, and forget them, over and over."""

    server: Server
    enrollable: list[Row]
    calls: list[Row]
    calls_each_round: int = 4
    statuses: Counter[int] = field(default_factory=Counter)
    heard: list[tuple[str, Row]] = field(default_factory=list)
    acknowledged: set[str] = field(default_factory=set)
    forgotten: int = 0

    def ask(self, operation: str, row: Row | None = None, **query: object) -> None:
        while True:
            reply = self.server.send("POST", operation, Path(row["path"]).read_bytes() if row else b"", {}, **query)
            self.statuses[reply.status] += 1
            if reply.status != 503:
                break
        assert reply.status == 200, reply.body
        self.heard += [(operation, row)] if row else []

    def client(self, number: int, clients: int, until: float) -> None:
        own, calls = itertools.cycle(self.enrollable[number::clients]), itertools.cycle(self.calls[number::clients])
        try:
            for turn in itertools.takewhile(lambda _: time.perf_counter() < until, itertools.count()):
                name = f"client {number}, turn {turn}"
                self.ask("/enroll", next(own), name=name)
                self.acknowledged.add(name)
                for _ in range(self.calls_each_round):
                    self.ask("/identify", next(calls))
                self.acknowledged.remove(name)
                self.ask("/speakers/forget", name=name)
                self.forgotten += 1
        except OSError:
            if self.server.process.wait(10) != -9:
                raise

    def run(self, clients: int, seconds: float, kill: bool = False) -> list[float]:
        """The server's memory along the way."""
        memory, until = [], time.perf_counter() + seconds
        with ThreadPoolExecutor(clients) as pool:
            running = [pool.submit(self.client, number, clients, until + kill * 60) for number in range(clients)]
            for _ in range(6):
                time.sleep(seconds / 6)
                memory.append(self.server.megabytes())
            if kill:
                self.server.process.kill()
        for one in running:
            one.result()
        return memory


def print_load(folder: Path, split: str) -> None:
    rows, store = read_rows("librispeech", split), folder / "load.db"
    stay = [own[0] for own in by_speaker(rows).values()][:20]
    earmark("enroll", "--model", "campplus", "--store", store, "--manifest", write_table(folder / "stay.tsv", stay))
    subprocess.run(["cp", store, folder / "batch.db"], check=True)
    passing = [row for row in read_rows("librispeech", "background") if 3 < float(row["duration"]) < 12]
    with Server("--store", store) as server:
        load, started = Load(server, passing, rows), time.perf_counter()
        memory = load.run(32, 60)
        seconds = time.perf_counter() - started
    print(
        f"{len(load.heard)} recordings and {load.forgotten} forgets in {seconds:.1f} s; statuses {dict(load.statuses)}"
    )
    print("MB every 10 s:", " ".join(f"{one:.0f}" for one in memory))

    # The same recordings, in two batches and with nobody forgotten.
    started = time.perf_counter()
    for operation in ("identify", "enroll"):
        same = [row | {"speaker": str(n)} for n, (kind, row) in enumerate(load.heard) if kind == f"/{operation}"]
        command = [
            EARMARK,
            operation,
            "--store",
            folder / "batch.db",
            "--manifest",
            write_table(folder / "same.tsv", same),
        ]
        subprocess.run(command, capture_output=True, check=False)
    batch = time.perf_counter() - started
    print(f"the command line takes {batch:.1f} s, so the server has {batch / seconds:.0%} of its rate")

    with Server("--store", store) as server:
        load = Load(server, passing, rows)
        load.run(32, 8, kill=True)
    there = {one["speaker"] for one in earmark("speakers", "--store", store)["speakers"]}
    print(f"after kill -9, {len(load.acknowledged & there)} of {len(load.acknowledged)} acknowledged people are there")


if __name__ == "__main__":
    run_sections({"list": print_long_list, "load": print_load})
