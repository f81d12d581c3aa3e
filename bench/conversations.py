"""Measures timelines, the refusal of several voices, and live answers, on real speakers' turns spliced together.

usage: python -m bench.conversations [--split background] [timeline|refusal|live]...
"""

import json
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from numpy.typing import NDArray
from scipy import signal

from bench.corpora import EARMARK, Row, earmark, read_rows, run_sections, write_table
from bench.difficulty import CHILDREN, People, by_speaker

RATE = 16000
Sound = NDArray[np.float32]


@cache
def sound_of(path: str) -> Sound:
    samples, rate = soundfile.read(path, dtype="float32")
    return np.asarray(signal.resample_poly(samples, RATE, rate), np.float32)


@dataclass
class Cast:
    """A corpus's speakers. Up to 20 are enrolled. Those recordings are left out, if possible with their session."""

    store: Path
    enrolled: set[str]
    turns: People

    @classmethod
    def of(cls, folder: Path, corpus: str, split: str, model: str = "campplus") -> Cast:
        people = {name: rows for name, rows in by_speaker(read_rows(corpus, split)).items() if len(rows) >= 8}
        enrolled, store, heard = list(people)[::2][:20], folder / f"{corpus}-{model}.db", []
        for name in enrolled:
            first = [row for row in people[name] if row["session"] == people[name][0]["session"]]
            heard += first[:3]
            people[name] = [row for row in people[name] if row not in first] or people[name][3:]
        manifest = write_table(folder / "enrolled.tsv", heard)
        earmark("enroll", "--model", model, "--store", store, "--manifest", manifest, "--force")
        return cls(store, set(enrolled), people)

    def conversation(self, random: np.random.Generator, voices: int, seconds: float) -> tuple[Sound, list[str]]:
        """Turns of 1.5 to 8 s, cut anywhere, at one level; half follow at once. With who speaks in each 10 ms."""
        names = [str(name) for name in random.choice(list(self.turns), voices, replace=False)]
        pieces: list[Sound] = []
        truth: list[str] = []
        order, name = list(names), ""
        while len(truth) < seconds * 100 or order:
            name = order.pop() if order else str(random.choice([other for other in names if other != name]))
            whole = sound_of(self.turns[name][random.integers(len(self.turns[name]))]["path"])
            frames = min(len(whole) // 160, int(random.integers(150, 800)))
            start = int(random.integers(len(whole) - frames * 160 + 1))
            turn = whole[start : start + frames * 160] * (0.05 / whole.std())
            pause = int(random.integers(2) * random.integers(10, 80))
            pieces += [turn, np.zeros(pause * 160, np.float32)]
            # Speech is what lies within 25 dB of the turn's loud parts.
            levels = turn.reshape(frames, 160).std(axis=1)
            truth += [name if level > np.quantile(levels, 0.95) / 10**1.25 else "" for level in levels] + [""] * pause
        return np.concatenate(pieces), truth


def write_wav(path: Path, sound: Sound) -> Path:
    soundfile.write(path, sound, RATE, "FLOAT")
    return path


def credit(turns: list[Any], truth: list[str], enrolled: set[str]) -> Counter[str]:
    """Frames of speech by their fate. A stranger's are right under the one nameless voice that has most of them."""
    given: list[Any] = [None] * len(truth)
    for turn in turns:
        for frame in range(round(turn["start"] * 100), min(len(truth), round(turn["end"] * 100))):
            given[frame] = turn["speaker"] or turn["voice"]
    pairs = Counter((name, label) for name, label in zip(truth, given, strict=True) if name)
    right: dict[str, Any] = {name: name for name in enrolled}
    for name, label in (pair for pair, _ in pairs.most_common()):
        if name not in right and isinstance(label, int) and label not in right.values():
            right[name] = label
    fates: Counter[str] = Counter()
    for (name, label), count in pairs.items():
        wrong = "missed" if label is None else "wrong name" if isinstance(label, str) else "nameless"
        fates["right" if label is not None and right.get(name) == label else wrong] += count
    return fates


def timeline_shares(folder: Path, cast: Cast, count: int) -> dict[str, float]:
    random = np.random.default_rng(1)
    made = [cast.conversation(random, 2 + n % 3, 45) for n in range(count)]
    files = [write_wav(folder / f"talk{n}.wav", sound) for n, (sound, _) in enumerate(made)]
    turns = earmark("identify", "--timeline", "--store", cast.store, *files)["timeline"]
    fates: Counter[str] = Counter()
    for file, (_, truth) in zip(files, made, strict=True):
        fates += credit([turn for turn in turns if turn["file"] == str(file)], truth, cast.enrolled)
    return {fate: frames / fates.total() for fate, frames in fates.most_common()}


def print_timeline(folder: Path, split: str) -> None:
    for corpus, model in (("librispeech", "campplus"), (CHILDREN, "campplus"), ("librispeech", "builtin")):
        shares = timeline_shares(folder, Cast.of(folder, corpus, split, model), 30)
        print(f"{corpus}, {model}:", ", ".join(f"{fate} {share:.1%}" for fate, share in shares.items()), flush=True)


def refused(folder: Path, files: list[Path], model: str = "campplus") -> int:
    rows: list[Row] = [{"path": str(file), "speaker": str(n)} for n, file in enumerate(files)]
    (folder / "refusals.db").unlink(missing_ok=True)
    manifest = write_table(folder / "refusals.tsv", rows, ("path", "speaker"))
    command = [EARMARK, "enroll", "--model", model, "--store", folder / "refusals.db", "--manifest", manifest]
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False).stderr.count(
        "more than one voice"
    )


def print_refusals(folder: Path, split: str) -> None:
    for corpus in ("librispeech", CHILDREN):
        cast, random = Cast.of(folder, corpus, split), np.random.default_rng(2)
        talks = [
            write_wav(folder / f"talk{n}.wav", cast.conversation(random, 2 + n % 3 // 2, 30)[0]) for n in range(60)
        ]
        alone = [Path(row["path"]) for row in read_rows(corpus, split) if float(row["duration"]) > 6][::2]
        joined = [
            write_wav(
                folder / f"joined{n}.wav",
                np.concatenate([sound_of(row["path"]) for row in rows[:: len(rows) // 5 or 1][:5]]),
            )
            for n, rows in enumerate(list(cast.turns.values())[:60])
        ]
        for name, files in (("conversations", talks), ("utterances", alone), ("one person's joined", joined)):
            print(f"{corpus}, {name}: {refused(folder, files)} of {len(files)} refused", flush=True)


def listen(store: Path, rows: list[Row], seconds: int, *options: object) -> list[Any]:
    """To the recordings in a row, and again from the first if they are too short."""
    sound = np.resize(np.concatenate([sound_of(row["path"]) for row in rows[:20]]), seconds * RATE)
    command = [EARMARK, "listen", "--store", store, "--rate", RATE, "--no-history", "--threads", 1, "--json", *options]
    samples = (np.clip(sound, -1, 1) * 32767).astype("<i2").tobytes()
    lines = subprocess.run(list(map(str, command)), input=samples, capture_output=True, check=True).stdout.splitlines()
    return [json.loads(line) for line in lines]


def print_live(folder: Path, split: str) -> None:
    """Strangers meet a lenient rate, at which there are enough of them to count."""
    stated = 0.02
    for corpus in ("librispeech", CHILDREN):
        cast = Cast.of(folder, corpus, split)
        own = [(name, cast.turns[name]) for name in sorted(cast.enrolled)]
        strangers = [rows for name, rows in cast.turns.items() if name not in cast.enrolled]
        started = time.perf_counter()
        answers = listen(cast.store, own[0][1], 60)
        print(f"a minute takes {time.perf_counter() - started:.1f} s on one thread, with {len(answers)} answers")
        with ThreadPoolExecutor(2) as pool:
            streams = list(
                pool.map(lambda rows, store=cast.store: listen(store, rows, 60, "--false-accept", stated), strangers)
            )
            owns = list(pool.map(lambda one, store=cast.store: listen(store, one[1], 15), own))
        matched = sum(any(answer["decision"] == "match" for answer in stream) for stream in streams)
        waits = [
            next((answer["seconds"] for answer in stream if answer["speaker"] == name), np.inf)
            for (name, _), stream in zip(own, owns, strict=True)
        ]
        print(
            f"{corpus}: {matched} of {len(streams)} strangers ever match at {stated:.0%}; the enrolled are named",
            end=" ",
        )
        print(f"after a median of {np.median(waits):.1f} s, {np.isfinite(waits).mean():.0%} within 15 s", flush=True)


if __name__ == "__main__":
    run_sections({"timeline": print_timeline, "refusal": print_refusals, "live": print_live})
