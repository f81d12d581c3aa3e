"""What every recognizer of words has to do, and how they are trained, fused and joined with a voice."""

import json
import re
import subprocess

import numpy as np
import pytest
from conftest import Earmark
from support import PEOPLE, read_table, voice
from text_support import ctm, prose, write_corpus
from training_support import columns_of, eer_of

from bench.corpora import EARMARK, write_table

HELP = subprocess.run([EARMARK, "train", "--help"], capture_output=True, text=True, check=True).stdout
METHODS = re.findall(r"^  (\S+)", HELP.split("Methods for words:")[1], re.MULTILINE)


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    """For training and for testing, by suffix."""
    folder = tmp_path_factory.mktemp("texts")
    return {
        suffix: [write_corpus(folder / f"{suffix}{first}", range(first, first + 14), make, suffix) for first in (0, 50)]
        for suffix, make in (("txt", prose), ("ctm", ctm))
    }


def scores_of(earmark, model, manifest, *options):
    earmark("score", "--model", model, "--manifest", manifest, "--out", "scores.tsv", *options)
    return read_table(earmark.folder / "scores.tsv")


@pytest.mark.parametrize("method", METHODS)
def test_every_method_conforms(method, corpora, tmp_path):
    earmark = Earmark(tmp_path)
    training, testing = corpora["ctm" if method == "speech-keys" else "txt"]
    result = earmark("train", method, "--manifest", training, "--out", "one", "--threads", 1)
    assert (result["recordings"], result["held_out_speakers"], result["calibrated"]) == (56, 14, True)
    (tmp_path / "recipe.json").write_text(json.dumps(result))
    earmark("train", "recipe.json", "--manifest", training, "--out", "three", "--threads", 3)
    assert (tmp_path / "one").read_bytes() == (tmp_path / "three").read_bytes()

    rows = scores_of(earmark, "one", testing)
    assert np.isfinite(columns_of(rows, "score", "llr")).all()
    assert max(eer_of(earmark, "scores.tsv"), eer_of(earmark, "scores.tsv", "--column", "score")) < 0.35
    assert np.mean([row["decision"] == "match" for row in rows if row["label"] == "nontarget"]) < 0.02
    a, b = (testing.parent / rows[70][side] for side in ("enroll", "test"))
    answer = earmark.run("compare", a, b, "--model", "one", "--explain", "--json").json
    assert answer["score"] == pytest.approx(float(rows[70]["score"]), abs=1e-3)
    assert answer["explanation"]["for"][0]["weight"] > 0 > answer["explanation"]["against"][0]["weight"]


def test_word_times_are_used_when_all_texts_have_them(earmark, corpora):
    training, testing = corpora["ctm"]
    for name, options in (("timed", ()), ("plain", ("--cues", "words"))):
        earmark("train", "transcript", "--manifest", training, "--out", name, *options)
    untimed = [corpora["txt"][1].parent / f"p50/{take}.txt" for take in (0, 1)]
    assert "word times" in earmark.error("compare", *untimed, "--model", "timed")
    assert earmark.run("compare", *untimed, "--model", "plain").status != 2
    timed, plain = (columns_of(scores_of(earmark, name, testing), "score") for name in ("timed", "plain"))
    assert not np.allclose(timed, plain, atol=0.1)
    assert "word times" in earmark.error("train", "speech-keys", "--manifest", corpora["txt"][0], "--out", "x")


def test_a_key_list_is_a_file_of_the_users(earmark, corpora):
    keys = earmark.folder / "my.keys"
    keys.write_bytes(b"\xef\xbb\xbf# mine\r\nfiller\t\\b(uh|um)\\b\r\nstop  [.,]\r\n")
    earmark("train", "key-list", "--key-list", keys, "--order", 2, "--manifest", corpora["txt"][0], "--out", "model")
    shown = earmark.run("features", "-", "--key-list", keys, "--out", "-", stdin=b"Um, it is not so.")
    assert shown.out == "<filler> <stop> <med> <stop>\n"
    before = scores_of(earmark, "model", corpora["txt"][1])
    keys.write_text("fine a\nbroken [a\n")
    assert scores_of(earmark, "model", corpora["txt"][1]) == before
    assert "my.keys: line 2" in earmark.error("train", "key-list", "--key-list", keys, "--manifest", "m", "--out", "x")
    assert "means nothing" in earmark.error("train", "prose", "--order", 2, "--manifest", "m", "--out", "x")


def test_models_of_words_fuse(earmark, corpora, tmp_path):
    for method in ("punctuation", "letters"):
        earmark("train", method, "--manifest", corpora["txt"][0], "--out", method)
    others = write_corpus(tmp_path / "others", range(100, 114))
    earmark("calibrate", "--model", "punctuation", "--model", "letters", "--manifest", others, "--out", "both")
    eers = {}
    for model in ("punctuation", "letters", "both"):
        scores_of(earmark, model, corpora["txt"][1])
        eers[model] = eer_of(earmark, "scores.tsv")
    assert eers["both"] < min(eers["punctuation"], eers["letters"] + 0.01)


def test_too_few_people_give_a_model_that_only_ranks(earmark, tmp_path):
    folder = write_corpus(tmp_path / "few", range(3)).parent
    trained = earmark.run("train", "transcript", "--manifest", folder, "--out", "model")
    assert trained.status == 0
    assert "too few speakers" in trained.err
    answer = earmark("compare", folder / "p0/0.txt", folder / "p0/1.txt", "--model", "model", status=3)
    assert answer["llr"] is None


def test_ngrams_work_on_the_stream_of_best_mixtures(earmark, small_corpus):
    earmark(
        "train", "gmm", "--mixtures", 64, "--no-calibration", "--manifest", small_corpus / "train.tsv", "--out", "ubm"
    )
    for part in ("train", "test"):
        source = small_corpus / f"{part}.tsv"
        earmark("features", "--kind", "mixtures", "--model", "ubm", "--manifest", source, "--out", f"{part}.tsv")
    earmark("train", "word-ngram", "--manifest", "train.tsv", "--out", "phones")
    scores_of(earmark, "phones", "test.tsv")
    assert eer_of(earmark, "scores.tsv", "--column", "score") < 0.3


def test_pitch_and_loudness_come_from_the_audio(earmark):
    (earmark.folder / "a.ctm").write_text("".join(f"a 1 {0.3 * n:.1f} 0.3 word\n" for n in range(20)))
    command = ("features", voice("June"), "--transcript", "a.ctm", "--key-list", "speech", "--out", "-")
    assert {"<high>", "<low>", "<soft>"} <= {*earmark.run(*command, "--cues", "intonation").out.split()}
    assert "<high>" not in earmark.run(*command).out


def test_voice_and_words_are_judged_together(earmark, corpora, small_corpus):
    earmark("train", "transcript", "--manifest", corpora["txt"][0], "--out", "talk")
    rows = read_table(small_corpus / "train.tsv")
    people = sorted({row["speaker"] for row in rows})
    for take, row in enumerate(rows):
        words = " ".join(prose(200 + people.index(row["speaker"]), take).splitlines(keepends=True))
        (earmark.folder / f"{take}.txt").write_text(words)
        row.update(path=str(small_corpus / row["path"]), transcript=f"{take}.txt")
    manifest = write_table(earmark.folder / "both.tsv", rows, ("path", "speaker", "transcript"))
    fitted = earmark("calibrate", "--model", "builtin", "--model", "talk", "--manifest", manifest, "--out", "both")
    assert 0 < fitted["words_weight"] <= 1

    def compare(a, b, *transcripts, model="both"):
        options = [part for transcript in transcripts for part in ("--transcript", transcript)]
        return earmark.run("compare", a, b, "--model", model, *options, "--json").json

    pair = voice("June", 0), voice("June", 1)
    alone = compare(*pair, model="builtin")["llr"]
    own, other = compare(*pair, "0.txt", "1.txt"), compare(*pair, "0.txt", "70.txt")
    assert other["llr"] < alone < own["llr"]
    assert own["llr"] == pytest.approx(own["voice_llr"] + own["words_llr"])
    assert compare(*pair)["llr"] == own["voice_llr"] == alone
    assert compare("0.txt", "1.txt")["llr"] == compare("0.txt", "1.txt", model="talk")["llr"]
    for stranger in PEOPLE.keys() - {"June"}:
        assert compare(voice("June"), voice(stranger), "0.txt", "0.txt")["words_llr"] is None
