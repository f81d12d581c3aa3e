"""A corpus small enough to train on in a second, from Debian's four voices."""

from functools import cache

import numpy as np
from scipy import signal
from support import PEOPLE, RATE, sound, write

from bench.corpora import write_table

SPEEDS = (18, 20, 22)  # in twentieths; each stands for another speaker
PIECE = 5 * RATE // 2
SMALL = {"mixtures": 16, "factors": 10, "channel_factors": 3, "cohort": 30, "iterations": 2}


@cache
def pieces(person, speed):
    speech = signal.resample_poly(sound(person, 5), 20, speed)
    return [speech[n * PIECE : (n + 1) * PIECE] for n in range(10)]


def make_corpus(folder):
    """Leaves train.tsv and test.tsv, which share twelve speakers and no recording."""
    rows = [
        {
            "path": str(write(folder / f"{person}{speed}-{n}.wav", piece * 0.8)),
            "speaker": f"{person}{speed}",
            "session": f"{person}{speed}-{n}",
            "sex": "m" if person == "Carlo" else "f",
            "handset": "ab"[n % 2],
            "n": n,
        }
        for person in PEOPLE
        for speed in SPEEDS
        for n, piece in enumerate(pieces(person, speed))
    ]
    columns = ("path", "speaker", "session", "sex", "handset")
    write_table(folder / "train.tsv", [row for row in rows if row["n"] < 6], columns)
    write_table(folder / "test.tsv", [row for row in rows if row["n"] >= 6], columns)
    return folder


def small_options(method):
    """Those of `SMALL` that the method has."""
    sizes = ("mixtures", "iterations", "cohort")
    if method.startswith(("spectrum", "vq", "team-d", "glds", "prosody")):
        return ()
    if method in ("plda", "lda", "wccn"):
        return ("--model", "builtin")
    if method in ("classical", "ivector", "jfa"):
        sizes += ("factors",)
    if method in ("jfa", "stoll-eigenchannel"):
        sizes += ("channel_factors",)
    return tuple(word for name in sizes for word in (f"--{name.replace('_', '-')}", SMALL[name]))


def columns_of(rows, *names):
    return [np.array([float(row[name]) for row in rows]) for name in names]


def eer_of(earmark, scores, *options):
    return earmark("audit", scores, "--only", "detection", "--no-intervals", *options)["detection"]["eer_interpolated"]
