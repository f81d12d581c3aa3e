"""Pitch, formants and the other measurements of a voice."""

import numpy as np
import pytest
from support import RATE, read_table, voice, write

from bench.corpora import read_rows, write_table
from bench.praat import formant_at, formant_errors, our_tracks, pitch_at, pitch_errors


def test_the_tracks_of_a_voice_hold_its_pitch_and_formants(earmark):
    tracks = {}
    for kind in ("pitch", "formants", "voice"):
        earmark("features", voice("June"), "--kind", kind, "--out", "t.npy")
        tracks[kind] = np.load(earmark.folder / "t.npy")
    np.testing.assert_array_equal(tracks["voice"][:, :6], np.hstack([tracks["pitch"], tracks["formants"]]))
    assert tracks["voice"].shape[1] == 10
    assert np.isfinite(tracks["voice"]).all()
    assert "means nothing" in earmark.error(
        "features", voice("June"), "--kind", "voice", "--deltas", 1, "--out", "t.npy"
    )


def test_a_table_has_a_row_for_each_recording_or_speaker(earmark):
    rows = [{"path": str(voice(person, n)), "speaker": person} for person in ("Carlo", "June") for n in (0, 1)]
    rows.append({"path": str(write(earmark.folder / "silent.wav", np.zeros(RATE))), "speaker": "=June"})
    command = (
        "features",
        "--kind",
        "measures",
        "--manifest",
        write_table(earmark.folder / "m.tsv", rows, tuple(rows[0])),
    )
    earmark(*command, "--out", "recordings.tsv")
    earmark(*command, "--per-speaker", "--out", "speakers.tsv")
    recordings = read_table(earmark.folder / "recordings.tsv")
    nobody, man, woman = read_table(earmark.folder / "speakers.tsv")
    assert (nobody["speaker"], nobody["f0_mean"], man["recordings"]) == ("'=June", "", "2")
    seconds, means = ([float(row[name]) for row in recordings[:2]] for name in ("voiced_seconds", "f0_mean"))
    assert float(man["f0_mean"]) == pytest.approx(np.average(means, weights=seconds), rel=1e-3)
    assert all(float(man[name]) < float(woman[name]) for name in ("f0_median", "f3_mean", "f4_mean"))
    assert sum(float(value) for name, value in man.items() if name.startswith("roots_")) == pytest.approx(1, abs=1e-3)
    assert "a table" in earmark.error(*command, "--out", "x.npy")


def test_pitch_is_close_to_a_laryngographs(shared, tmp_path):
    rows = read_rows("fda-pitch")
    tracks, _ = our_tracks(rows, "pitch", tmp_path)
    np.testing.assert_array_less(pitch_errors(rows, lambda n, at: pitch_at(tracks[n], at)), (5, 0.9))


def test_formants_are_close_to_the_published_ones(shared, tmp_path):
    rows = read_rows("hillenbrand-vowels")
    tracks, _ = our_tracks(rows, "formants", tmp_path)
    np.testing.assert_array_less(formant_errors(rows, lambda n, f, at: formant_at(tracks[n], f, at)), (2.6, 2.7, 2.5))
