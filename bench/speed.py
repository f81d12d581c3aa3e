"""Times Earmark beside its peers, each as a whole process, and prints the tables of docs/speed.md."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import soundfile

from bench.corpora import EARMARK, ROOT, SHARED, read_rows

Command = Sequence[object]
ONE_THREAD = dict.fromkeys(("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def seconds_of(command: Command) -> float:
    start = time.perf_counter()
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, env=os.environ | ONE_THREAD, check=False
    )
    if done.returncode != 0:
        raise RuntimeError(done.stderr)
    return time.perf_counter() - start


def race(commands: dict[str, Command], rounds: int) -> dict[str, float]:
    """Each command's least time. They take turns, so that a busy moment falls on all alike."""
    times = [{name: seconds_of(command) for name, command in commands.items()} for _ in range(rounds)]
    return {name: min(one[name] for one in times) for name in commands}


def onnx_model() -> Path:
    model = ROOT / "build/peers/campplus.onnx"
    if not model.exists():
        weights = Path(os.environ["EARMARK_MODELS"]) / "campplus_cn_en_common.pt"
        seconds_of([sys.executable, SHARED / "tools/campplus-to-onnx.py", weights, model])
    return model


def peer(name: str, files: Sequence[object]) -> Command:
    return [sys.executable, ROOT / "bench/peer.py", name, onnx_model(), *files]


def throughput(title: str, files: list[str], folder: Path) -> None:
    audio = sum(soundfile.info(file).duration for file in files)
    embed = [EARMARK, "embed", *files, "--out", folder / "out.npy", "--model"]
    took = race(
        {
            "sherpa-onnx": peer("sherpa", files),
            "campplus, --whole": [*embed, "campplus", "--threads", 1, "--whole"],
            "campplus": [*embed, "campplus", "--threads", 1],
            "campplus, --whole, two threads": [*embed, "campplus", "--threads", 2, "--whole"],
            "Resemblyzer": peer("resemblyzer", files),
            "builtin": [*embed, "builtin", "--threads", 1],
        },
        rounds=3,
    )
    baselines = {
        "campplus, --whole": "sherpa-onnx",
        "campplus": "sherpa-onnx",
        "campplus, --whole, two threads": "campplus, --whole",
        "builtin": "Resemblyzer",
    }
    print(f"\n{title}: {len(files)} FLAC files, {audio / 60:.0f} minutes\n")
    print("| Run | Seconds | Times real time | Ratio |\n| --- | --- | --- | --- |")
    for name, seconds in took.items():
        ratio = f"{took[baselines[name]] / seconds:.2f}x {baselines[name]}" if name in baselines else ""
        print(f"| {name} | {seconds:.2f} | {audio / seconds:.0f} | {ratio} |", flush=True)


def long_files(files: list[str], folder: Path) -> None:
    speech = np.concatenate([soundfile.read(file, dtype="int16")[0] for file in files])
    print("\n| One file of | Seconds | Peak memory |\n| --- | --- | --- |")
    for minutes in (18, 180):
        path = folder / "long.flac"
        with soundfile.SoundFile(path, "w", 16000, 1) as file:
            for left in range(minutes * 60 * 16000, 0, -len(speech)):
                file.write(speech[:left])
        usage = folder / "usage"
        seconds = seconds_of(["time", "-f%M", "-o", usage, EARMARK, "embed", path, "--out", folder / "out.npy"])
        print(f"| {minutes} minutes | {seconds:.1f} | {int(usage.read_text()) / 1024:.0f} MB |", flush=True)


def describe_machine() -> None:
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[:1]
    print(*processor, subprocess.check_output([EARMARK, "--version"], text=True).strip(), sep="; ")


def main() -> None:
    describe_machine()
    short = [row["path"] for row in read_rows("librispeech-flac")]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        varied: list[str] = []
        for row in read_rows("librispeech")[::3]:
            varied.append(str(folder / f"{len(varied)}.flac"))
            soundfile.write(varied[-1], *soundfile.read(row["path"]))
        throughput("Short clips", short, folder)
        throughput("Clips of 2 to 20 s", varied, folder)
        long_files(short, folder)


if __name__ == "__main__":
    main()
