"""The files that the manual's examples name. Ann is June, and Bob is Carlo."""

import gzip
import itertools
import shutil

import numpy as np
import onnx
from scipy import signal
from support import PEOPLE, RATE, ffmpeg, read_table, sound, voice, write
from text_support import prose

from bench.corpora import write_table

SPEEDS = (17, 21, 23, 19, 25)  # in twentieths
PIECE = 3 * RATE // 2


def write_recordings(folder):
    for n, name in enumerate(["a", "monday", "call", "ann", "tape", "1990", "2020"]):
        write(folder / f"{name}.wav", sound("June", 5)[n * 4 * RATE :][: 4 * RATE])
    write(folder / "bob.wav", sound("Carlo")[: 4 * RATE])
    for name in ("b.mp3", "friday.m4a"):
        ffmpeg("-i", voice("June"), "-t", 3, folder / name)
    talk = np.concatenate([sound(person)[: 3 * RATE] for person in ("June", "Carlo")])
    ffmpeg("-i", write(folder / "meeting.wav", talk), folder / "meeting.mp3")
    # A call that is sure to raise an alert.
    write(folder / "tuesday/1.wav", sound("June", 5)[: 8 * RATE])
    listed = [("a.wav", "Ann"), ("monday.wav", "Ann"), ("bob.wav", "Bob")]
    rows = [{"path": str(folder / path), "speaker": name} for path, name in listed]
    write_table(folder / "list.tsv", rows, ("path", "speaker"))


def write_texts(folder):
    for n, name in enumerate(["emma", "persuasion", "letter", "a", "villette", "shirley", "b"]):
        (folder / f"{name}.txt").write_text(prose(n // 4, n))
    for n, name in enumerate(["monday", "call"]):
        (folder / f"{name}.srt").write_text(f"1\n00:00:00,000 --> 00:00:04,000\n{prose(2, n, 80)}")


def altered(person, speed, random):
    """Another speed and a random filter make a voice that a cohort counts as someone else's."""
    speech = signal.resample_poly(sound(person, 5)[2 * speed * RATE :][: 6 * RATE], 20, speed)
    gains = 10 ** (random.uniform(-15, 15, 16) / 20)
    speech = signal.lfilter(signal.firwin2(129, np.linspace(0, 1, 16) ** 2, gains), 1, speech)
    return speech / np.abs(speech).max() / 2


def write_manifests(folder):
    """Twenty speakers have three recordings each. A manifest has as few as its examples can do with."""
    rows, random = [], np.random.default_rng(1)
    for number, (speed, person) in enumerate(itertools.product(SPEEDS, PEOPLE)):
        speaker, speech = f"{person}{speed}", altered(person, speed, random)
        rows += [
            {
                "path": str(write(folder / f"voices/{speaker}/{take}.wav", speech[take * PIECE :][:PIECE])),
                "speaker": speaker,
                "session": f"{speaker}-{take}",
                "sex": "m" if person == "Carlo" else "f",
                "date": str(1990 + take * (5 + number)),
                "text": prose(number, take, 100).replace("\n", " "),
            }
            for take in range(3)
        ]
    first, second, third = (rows[take::3] for take in range(3))
    corpus = first[:10] + second[:10]
    write_table(folder / "monday.tsv", first + second, ("path",))
    write_table(folder / "calls.tsv", first, ("path",))
    write_table(folder / "archive.tsv", first + second[:5] + third[:5], ("path", "speaker", "session", "date"))
    write_table(folder / "interviews.tsv", first[10:] + second[10:], ("speaker", "session", "text"))
    write_table(folder / "labeled.tsv", corpus[:16], ("path", "speaker", "session", "text"))
    for name, own in {"corpus": corpus, "other-speakers": corpus[:14], "voices": third[:10], "new": third[10:]}.items():
        write_table(folder / f"{name}.tsv", own, ("path", "speaker", "session", "sex"))
    write_table(folder / "scored.tsv", corpus + third[:10], ("path", "speaker", "session"))
    for name in ("ages.csv", "dates.csv", "new-dates.csv"):
        write_lines(folder / name, ["path,speaker,date", *("{path},{speaker},{date}".format(**row) for row in rows)])
    write_lines(folder / "speakers.csv", ["speaker,sex", *("{speaker},{sex}".format(**row) for row in first)])


def write_lines(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines))


def write_scores(earmark):
    """Two systems' scores, in the forms that other tools leave."""
    folder = earmark.folder
    earmark("score", "--manifest", "scored.tsv", "--model", "spectrum", "--out", "scores.tsv")
    trials = read_table(folder / "scores.tsv")
    for column, names in {
        "llr": ("plda_scores", "voice.txt", "new-voice.txt", "scores.txt", "new.txt"),
        "score": ("cosine_scores",),
        "label": ("trials", "key.txt", "trials.txt"),
    }.items():
        for name in names:
            write_lines(folder / name, (f"{one['enroll']} {one['test']} {one[column]}" for one in trials))
    for name in ("finger.csv", "new-finger.csv"):
        write_lines(folder / name, ["enroll,test,score", *("{enroll},{test},{score}".format(**one) for one in trials)])
    (folder / "huge.tsv.gz").write_bytes(gzip.compress((folder / "scores.tsv").read_bytes()))


def write_models(earmark):
    """Stand-ins for what another page trains."""
    earmark("train", "spectrum", "--manifest", "corpus.tsv", "--no-calibration", "--out", "mfcc.earmark")
    shutil.copy(earmark.folder / "mfcc.earmark", earmark.folder / "plp.earmark")
    # Its embedding is how far each band strays from its mean.
    network = onnx.parser.parse_model("""
        <ir_version: 8, opset_import: ["" : 13]>
        speaker (float[1, frames, 80] x) => (float[1, 80] embedding) {
            distances = Abs(x)
            embedding = ReduceMean<axes = [1], keepdims = 0>(distances)
        }""")
    onnx.save(network, earmark.folder / "speaker.onnx")


def stock_up(earmark):
    for writer in (write_recordings, write_texts, write_manifests):
        writer(earmark.folder)
    write_scores(earmark)
    write_models(earmark)
    return earmark.folder
