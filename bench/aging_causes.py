"""Prints the table of causes in docs/aging.md: one change is planted at a time, and `aging` has to name it."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import parselmouth
from parselmouth.praat import call

from bench.aging import header, slope_of, with_interval
from bench.corpora import earmark, read_rows
from bench.drift import RATE, Drift, Schedule, Sound, write_corpus

SCHEDULE = Schedule(years=tuple(range(0, 31, 5)), sessions=(1, 1))


class PitchAlone(Drift):
    """By Praat, since `shift_voice` changes the tempo and bandwidth too."""

    def apply(self, sound: Sound, sex: str, from_age: float, to_age: float) -> Sound:
        semitones = (1 if sex == "m" else -1) * self.pitch * (to_age - from_age)
        manipulation = call(parselmouth.Sound(sound.astype(float), RATE), "To Manipulation", 0.01, 60, 500)
        tier = call(manipulation, "Extract pitch tier")
        call(tier, "Multiply frequencies", 0, len(sound) / RATE, 2 ** (semitones / 12))
        call([tier, manipulation], "Replace pitch tier")
        return np.asarray(call(manipulation, "Get resynthesis (overlap-add)").values[0], np.float32)


class LevelAlone(Drift):
    def apply(self, sound: Sound, sex: str, from_age: float, to_age: float) -> Sound:
        decibels = -0.8 * (to_age - from_age + SCHEDULE.years[-1] / 2)
        return np.asarray(sound * 10 ** (decibels / 20), np.float32)


# campplus does not hear the level.
PLANTED = {
    "Pitch, 0.12 semitones a year": (PitchAlone(pitch=0.12), "campplus"),
    "Formants, 0.06 semitones a year": (Drift(0, 0.06), "campplus"),
    "Level, 0.8 dB a year": (LevelAlone(), "builtin"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="eval", choices=("eval", "background"))
    rows = read_rows("librispeech", parser.parse_args().split)
    header("Planted alone", "Model", "Slope", "Explained by pitch", "By energy")
    for name, (drift, model) in PLANTED.items():
        with tempfile.TemporaryDirectory() as folder:
            manifest = write_corpus(Path(folder), rows, drift, SCHEDULE, speakers=20)
            aging = earmark("aging", "--manifest", manifest, "--model", model)["aging"]
        found = aging["explained"]
        shares = [
            with_interval(found[cause], found[f"{cause}_ci95"], "z.0%") if found else "no decay"
            for cause in ("pitch", "energy")
        ]
        print(f"| {name} | `{model}` | {slope_of(aging)} | {' | '.join(shares)} |", flush=True)


if __name__ == "__main__":
    main()
