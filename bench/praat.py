"""Pitch and formants against published values, beside Praat in one run. It prints the table of docs/measurements.md."""

import struct
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from bench.corpora import SPEECH, Row, read_rows, write_table
from bench.methods import cpu_seconds
from bench.text_corpora import Floats

HOP = 0.01


def read_archive(path: Path) -> list[Floats]:
    data, at, matrices = path.read_bytes(), 0, []
    while at < len(data):
        at = data.index(b"\0BFM ", at) + 5
        rows, columns = struct.unpack_from("<xixi", data, at)
        matrices.append(np.frombuffer(data, "<f4", rows * columns, at + 10).reshape(rows, columns).astype(float))
        at += 10 + 4 * rows * columns
    return matrices


def our_tracks(rows: list[Row], kind: str, folder: Path) -> tuple[list[Floats], float]:
    """And the least CPU seconds of the whole command, which reads and writes the files too."""
    command = ("features", "--kind", kind, "--manifest", write_table(folder / "m.tsv", rows), "--out", folder / "t.ark")
    seconds = min(cpu_seconds(*command) for _ in range(3))
    return read_archive(folder / "t.ark"), seconds


def pitch_at(track: Floats, seconds: float) -> float:
    """Between two voiced frames it is interpolated, as Praat does; else it is the nearest one's."""
    before = min(int(seconds / HOP + 1e-6), len(track) - 2)
    near = track[before : before + 2, 0]
    return float(
        np.interp(seconds / HOP - before, (0, 1), near) if near.all() else near[int(seconds / HOP - before > 0.501)]
    )


def pitch_errors(rows: list[Row], found_at: Callable[[int, float], float]) -> tuple[float, float]:
    """The percent of frames wrongly voiced or unvoiced, and of voiced ones off by over a fifth."""
    references = [np.loadtxt(SPEECH / "fda-pitch" / row["f0_reference"]) for row in rows]
    found = np.nan_to_num([found_at(n, 0.015 * k) for n, own in enumerate(references) for k in range(len(own))])
    truth = np.concatenate(references)
    both = (truth > 0) & (found > 0)
    return float(100 * np.mean((truth > 0) != (found > 0))), float(
        100 * np.mean(abs(found[both] / truth[both] - 1) > 0.2)
    )


def formant_errors(rows: list[Row], found_at: Callable[[int, int, float], float]) -> tuple[float, ...]:
    """The mean percent for F1, F2 and F3, at the middle of the vowel."""
    middles = [(float(row["start_ms"]) + float(row["end_ms"])) / 2000 for row in rows]
    found = np.nan_to_num([[found_at(n, formant, middle) for formant in range(3)] for n, middle in enumerate(middles)])
    truth = np.array([[float(row[f"f{formant}_50"] or "nan") for formant in (1, 2, 3)] for row in rows])
    return tuple(100 * np.nanmean(abs(found / truth - 1), 0))


def formant_at(track: Floats, formant: int, seconds: float) -> float:
    return float(np.interp(seconds / HOP, range(len(track)), track[:, formant]))


def praats_tracks(rows: list[Row], analyze: Callable[[Any, Row], Any]) -> tuple[list[Any], float]:
    """And the least CPU seconds of the analysis alone."""
    # Here, so that the tests can measure the errors without Praat.
    import parselmouth

    sounds, times = [parselmouth.Sound(row["path"]) for row in rows], []
    for _ in range(3):
        start = time.process_time()
        tracks = [analyze(sound, row) for sound, row in zip(sounds, rows, strict=True)]
        times.append(time.process_time() - start)
    return tracks, min(times)


def report(job: str, ours: tuple[float, ...], theirs: tuple[float, ...], seconds: float, their_seconds: float) -> None:
    errors = " | ".join(", ".join(f"{error:.2f}" for error in own) for own in (ours, theirs))
    print(f"| {job} | {errors} | {seconds:.2f} s | {their_seconds:.2f} s | {their_seconds / seconds:.1f}x |")


def main() -> None:
    sentences, vowels = read_rows("fda-pitch"), read_rows("hillenbrand-vowels")
    with tempfile.TemporaryDirectory() as folder:
        pitch, pitch_seconds = our_tracks(sentences, "pitch", Path(folder))
        formants, formant_seconds = our_tracks(vowels, "formants", Path(folder))
    print("| Errors, % | Earmark | Praat | Earmark's time | Praat's | Ratio |\n| --- | --- | --- | --- | --- | --- |")
    theirs, seconds = praats_tracks(sentences, lambda sound, _: sound.to_pitch())
    ours = pitch_errors(sentences, lambda n, at: pitch_at(pitch[n], at))
    praats = pitch_errors(sentences, lambda n, at: theirs[n].get_value_at_time(at))
    report("F0: voicing, gross", ours, praats, pitch_seconds, seconds)
    ceilings = {"man": 5000, "woman": 5500, "boy": 6500, "girl": 6500}
    theirs, seconds = praats_tracks(vowels, lambda sound, row: sound.to_formant_burg(HOP, 5, ceilings[row["group"]]))
    found = formant_errors(vowels, lambda n, formant, at: formant_at(formants[n], formant, at))
    burgs = formant_errors(vowels, lambda n, formant, at: theirs[n].get_value_at_time(formant + 1, at))
    report("F1, F2, F3", found, burgs, formant_seconds, seconds)


if __name__ == "__main__":
    main()
