"""Simulated aging: real recordings, given made-up dates and a drift in pitch and formants that follows them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray
from scipy import fft, signal

from bench.corpora import Row, write_table

RATE = 16000
COLUMNS = ("path", "speaker", "session", "sex", "date", "age")
Sound = NDArray[np.float32]


@dataclass(frozen=True)
class Drift:
    """Semitones a year. Women's pitch falls and men's rises; formants fall."""

    pitch: float = 0.06
    formants: float = 0.03
    turning_age: float | None = None
    speedup: float = 4  # of both, from that age on

    def years_of_change(self, from_age: float, to_age: float) -> float:
        """The years between two ages, with those past the turning age counted `speedup` times."""
        if self.turning_age is None:
            return to_age - from_age
        past = max(to_age, self.turning_age) - max(from_age, self.turning_age)
        return to_age - from_age + (self.speedup - 1) * past

    def apply(self, sound: Sound, sex: str, from_age: float, to_age: float) -> Sound:
        """The voice of someone recorded at `from_age`, as it would be at `to_age`."""
        years = self.years_of_change(from_age, to_age)
        return shift_voice(sound, (1 if sex == "m" else -1) * self.pitch * years, -self.formants * years)


NO_DRIFT = Drift(0, 0)


@dataclass(frozen=True)
class Schedule:
    """When each speaker is recorded."""

    years: Sequence[int] = tuple(range(0, 36, 5))  # after the first recording
    sessions: Sequence[int] = (2, 1)  # the clips of each session of such a year
    first_ages: tuple[int, int] = (25, 55)  # speakers are spread evenly between these
    first_date: int = 1975
    seconds: float = 4  # of a clip


def warp_envelope(sound: Sound, ratio: float) -> Sound:
    """Multiplies the frequencies of the formants by `ratio`, and leaves the harmonics where they are."""
    size, hop, kept_quefrencies, most_gain = 512, 256, 36, np.log(10)
    spectra = signal.stft(sound, nperseg=size, noverlap=size - hop)[2]
    cepstra = fft.irfft(np.log(np.abs(spectra) + 1e-6), axis=0)
    cepstra[kept_quefrencies : 1 - kept_quefrencies] = 0
    envelope = fft.rfft(cepstra, axis=0).real
    sources = np.minimum(np.arange(len(envelope)) / ratio, len(envelope) - 1.001)
    below, share = sources.astype(int), (sources % 1).astype(np.float32)[:, None]
    warped = (1 - share) * envelope[below] + share * envelope[below + 1]
    gains = np.exp(np.clip(warped - envelope, -most_gain, most_gain))
    return np.asarray(signal.istft(spectra * gains, nperseg=size, noverlap=size - hop)[1][: len(sound)], np.float32)


def shift_voice(sound: Sound, pitch: float, formants: float) -> Sound:
    """Both are in semitones. The level stays, and the tempo changes with the pitch."""
    if pitch == formants == 0:
        return sound
    speed = Fraction(2 ** (pitch / 12)).limit_denominator(200)
    faster = signal.resample_poly(sound, speed.denominator, speed.numerator)
    shifted = warp_envelope(faster, 2 ** (formants / 12) / float(speed))
    return np.asarray(shifted * (sound.std() / shifted.std()), np.float32)


@cache
def read_sound(path: str) -> Sound:
    sound, rate = soundfile.read(path, dtype="float32")
    return np.asarray(sound if rate == RATE else signal.resample_poly(sound, RATE, rate), np.float32)


def draw_sessions(
    rows: Sequence[Row], sizes: Sequence[int], seconds: float, random: np.random.Generator
) -> list[list[Sound]]:
    """Sessions of so many clips, each from one real session, with no clip used twice. Empty if the speech runs out."""
    clips: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for row in (rows[i] for i in random.permutation(len(rows)).tolist()):
        clips[row["session"]] += [(row["path"], n) for n in range(int(float(row["duration"]) / seconds))]
    drawn: list[list[tuple[str, int]]] = [[] for _ in sizes]
    # In no order of time, or the real sessions that last longest would gather in the late years.
    for index in random.permutation(len(sizes)).tolist():
        able = [own for own in clips.values() if len(own) >= sizes[index]]
        if not able:
            return []
        source = able[random.integers(len(able))]
        drawn[index] = [source.pop() for _ in range(sizes[index])]
    length = int(seconds * RATE)
    return [[read_sound(path)[n * length : (n + 1) * length] for path, n in session] for session in drawn]


def dated_clips(
    rows: Sequence[Row], drift: Drift, schedule: Schedule, speakers: int, seed: int
) -> Iterator[tuple[Row, Sound]]:
    """Up to `speakers` of a corpus's, each as they really sound in the middle of their years. A seed picks the same
    clips and ages whatever the drift."""
    random = np.random.default_rng(seed)
    by_speaker: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        by_speaker[row["speaker"]].append(row)
    first_ages = list(random.permutation(np.linspace(*schedule.first_ages, speakers).round().astype(int)))
    visits = [(year, number) for year in schedule.years for number in range(len(schedule.sessions))]
    for speaker in random.permutation(sorted(by_speaker)):
        own = by_speaker[speaker]
        sessions = draw_sessions(own, [schedule.sessions[number] for _, number in visits], schedule.seconds, random)
        if not sessions:
            continue
        first_age = first_ages.pop()
        real_age = first_age + (schedule.years[0] + schedule.years[-1]) / 2
        for (year, number), clips in zip(visits, sessions, strict=True):
            date, age = schedule.first_date + year, first_age + year
            session = f"{speaker}-{date}-{number}"
            for n, clip in enumerate(clips):
                cells = (f"{session}-{n}.wav", speaker, session, own[0]["sex"], date, age)
                yield dict(zip(COLUMNS, map(str, cells), strict=True)), drift.apply(clip, own[0]["sex"], real_age, age)
        if not first_ages:
            return


def write_corpus(
    folder: Path, rows: Sequence[Row], drift: Drift, schedule: Schedule, speakers: int = 40, seed: int = 1
) -> Path:
    """Writes `dated_clips`, and returns their manifest."""
    folder.mkdir(parents=True, exist_ok=True)
    written = []
    for row, sound in dated_clips(rows, drift, schedule, speakers, seed):
        soundfile.write(folder / row["path"], sound / np.abs(sound).max(initial=1), RATE)
        written.append(row)
    return write_table(folder / "manifest.tsv", written, COLUMNS)
