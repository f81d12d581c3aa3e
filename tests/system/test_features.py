import base64
import json
import re
import struct
import xml.etree.ElementTree as ET

import numpy as np
import pytest
import soundfile
from support import sound, voice, write

from bench.corpora import ROOT

pytestmark = pytest.mark.sanitized

KALDI = json.loads((ROOT / "tests/data/kaldi_reference.json").read_text())


def features(earmark, *arguments):
    earmark("features", *arguments, "--out", "features.npy")
    return np.load(earmark.folder / "features.npy")


@pytest.mark.parametrize("case", KALDI, ids=lambda case: case["options"])
def test_features_agree_with_kaldis(earmark, tmp_path, case):
    soundfile.write(tmp_path / "a.wav", sound("Allison"), case["rate"])
    found = features(earmark, "a.wav", *case["options"].split())
    assert len(found) == case["frames"]
    np.testing.assert_allclose(found[::40], case["values"], atol=0.005)


def test_pitch_tells_a_man_from_a_woman(earmark):
    man, woman = (features(earmark, voice(person), "--kind", "pitch") for person in ("Carlo", "Allison"))
    assert np.median(man[man[:, 0] > 0, 0]) < 175 < np.median(woman[woman[:, 0] > 0, 0])
    # A frame of 20 ms is centered where the track's next one is.
    columns = features(earmark, voice("Carlo"), "--pitch", "--frame-ms", 20, "--normalize", "variance")
    hz = man[1 : len(columns) + 1, 0]
    assert np.isclose(np.exp(columns[hz > 0, -2]), hz[hz > 0], rtol=1e-4).mean() > 0.98


def test_rasta_takes_out_a_fixed_filter(earmark, tmp_path):
    write(tmp_path / "plain.wav", sound("June"), "FLOAT")
    write(tmp_path / "dull.wav", np.convolve(sound("June"), [0.5, 0.4])[:-1], "FLOAT")

    def gap(*options):
        return abs(features(earmark, "plain.wav", *options) - features(earmark, "dull.wav", *options)).mean()

    for kind in ("mfcc", "plp"):
        assert gap("--kind", kind, "--rasta") < gap("--kind", kind) / 4


def test_an_archive_holds_each_recording_and_a_bad_one_is_named(earmark, tmp_path):
    (tmp_path / "bad.wav").write_text("not audio")
    result = earmark("features", voice("June"), "bad.wav", voice("Carlo"), "--out", "all.ark", status=2)
    assert [failure["file"] for failure in result["failures"]] == ["bad.wav"]
    data = (tmp_path / "all.ark").read_bytes()
    for person in ("June", "Carlo"):
        expected = features(earmark, voice(person))
        entry = f"{voice(person)} \0BFM ".encode() + struct.pack("<bibi", 4, len(expected), 4, 13) + expected.tobytes()
        assert data.startswith(entry)
        data = data[len(entry) :]
    assert not data


@pytest.mark.parametrize(("what", "marks"), [("filters", 23), ("spectrogram", 0), ("cepstra", 0), ("codebook", 500)])
def test_drawings_are_svg(earmark, tmp_path, what, marks):
    result = earmark("features", voice("June"), "--draw", what, "--out", "a.svg")
    text = (tmp_path / "a.svg").read_text()
    assert len(ET.fromstring(text).findall(".//{*}title")) >= marks
    if not marks:
        png = base64.b64decode(re.search(r"base64,([^\"]+)", text)[1])
        assert struct.unpack(">II", png[16:24]) == (result["frames"], result["dimensions"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--kind mel", "not one of mfcc, plp"),
        ("--cepstra 23", "cepstra is 23"),
        ("--cepstra 2.5", "cepstra cannot be 2.5"),
        ("--bands -3", "bands cannot be -3"),
        ("--bands 200", "some would be empty"),
        ("--rate 8000 --high-hz 7000", "high_hz is 7000"),
        ("--deltas many", "has to be a number"),
        ("--draw cepstra", "name it .svg"),
    ],
)
def test_bad_settings_are_named(earmark, tmp_path, options, cause):
    assert cause in earmark.error("features", voice("June"), *options.split(), "--out", "a.npy")
    assert not (tmp_path / "a.npy").exists()


def test_denoising_brings_features_nearer_the_clean_ones(earmark, tmp_path):
    speech = sound("June")
    write(tmp_path / "noisy.wav", speech + np.random.default_rng(1).normal(0, speech.std() / 3, len(speech)), "FLOAT")
    clean = features(earmark, voice("June"), "--kind", "fbank")
    before, after = (features(earmark, "noisy.wav", "--kind", "fbank", *option) for option in ((), ("--denoise",)))
    assert abs(after - clean).mean() < 0.7 * abs(before - clean).mean()
