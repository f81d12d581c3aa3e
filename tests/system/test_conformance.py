"""What every recognizer has to do, whatever its method. The methods are those that `train --help` lists."""

import re
import subprocess

import numpy as np
import pytest
from conftest import Earmark
from support import RATE, read_table, write
from training_support import columns_of, eer_of, pieces, small_options

from bench.corpora import EARMARK

HELP = subprocess.run([EARMARK, "train", "--help"], capture_output=True, text=True, check=True).stdout
METHODS = re.findall(r"^  (\S+)", HELP.split("Methods for ")[1], re.MULTILINE)
PRETRAINED = ["campplus", "builtin"]


@pytest.fixture(scope="module", params=METHODS + PRETRAINED)
def trained(request, small_corpus, tmp_path_factory):
    """The program, a model, and its scores for the test recordings."""
    earmark, model = Earmark(tmp_path_factory.mktemp("trained")), request.param
    if model == "campplus":
        earmark.add_campplus()
    if model not in PRETRAINED:
        result = earmark(
            "train", model, *small_options(model), "--manifest", small_corpus / "train.tsv", "--out", "model"
        )
        assert (result["recordings"], result["speakers"], result["held_out_speakers"]) == (72, 12, 12)
        assert result["calibrated"]
        assert not result["vouched"]
        assert not (earmark.folder / "model.work").exists()
        model = earmark.folder / "model"
    earmark("score", "--model", model, "--manifest", small_corpus / "test.tsv", "--out", "scores.tsv", "--threads", 3)
    return earmark, model, read_table(earmark.folder / "scores.tsv")


def test_the_table_has_every_method():
    assert {"classical", "spectrum", "vq", "gmm", "jfa", "ivector", "gmm-svm", "glds", "mllr", "kelly-plp"} < {*METHODS}


def test_it_tells_speakers_apart(trained):
    earmark, _, rows = trained
    assert np.isfinite(columns_of(rows, "score", "llr")).all()
    assert max(eer_of(earmark, "scores.tsv"), eer_of(earmark, "scores.tsv", "--column", "score")) < 0.4


def test_a_score_is_the_same_alone_in_a_batch_and_from_the_store(trained, small_corpus):
    earmark, model, rows = trained
    earmark("score", "--model", model, "--manifest", small_corpus / "test.tsv", "--out", "one.tsv", "--threads", 1)
    assert read_table(earmark.folder / "one.tsv") == rows
    row = rows[1]
    earmark("enroll", "Ann", row["enroll"], "--model", model)
    answers = [
        earmark.run("compare", row["enroll"], row["test"], "--model", model, "--json").json,
        earmark.run("verify", "Ann", row["test"], "--json").json,
        earmark("identify", row["test"])["results"][0],
    ]
    for answer in answers:
        assert answer["score"] == pytest.approx(float(row["score"]), rel=1e-4, abs=1e-4)
        assert answer["llr"] == pytest.approx(float(row["llr"]), rel=1e-4, abs=1e-3)
    assert answers[0]["decision"] == answers[1]["decision"] == row["decision"]


def test_several_recordings_enroll_one_person_and_survive_reembedding(trained, small_corpus):
    earmark, model, _ = trained
    store, people = ("--store", "people.db"), ("Allison22", "Carlo18")
    for name in people:
        earmark(
            "enroll", name, *(small_corpus / f"{name}-{n}.wav" for n in (6, 7, 8)), "--model", model, "--force", *store
        )
    tests = [small_corpus / f"{name}-9.wav" for name in people]
    for _ in range(2):
        results = earmark("identify", *tests, *store)["results"]
        assert tuple(result["candidates"][0]["speaker"] for result in results) == people
        earmark("speakers", "reembed", "--model", model, *store)
    other = "vq" if model == "campplus" else "campplus"
    assert "reembed" in earmark.error("identify", tests[0], "--model", other, *store)


def test_level_matters_little_and_what_is_not_speech_is_refused(trained):
    earmark, model, rows = trained
    one, other = pieces("June", 20)[6:8]
    seconds = np.arange(3 * RATE) / RATE
    for name, samples in {
        "one": one,
        "other": other,
        "quiet": other / 4,
        "silence": 0 * seconds,
        "tone": np.sin(2 * np.pi * 440 * seconds) / 3,
    }.items():
        write(earmark.folder / f"{name}.wav", samples, "FLOAT")

    def compare(a, b, *options):
        return earmark.run("compare", f"{a}.wav", f"{b}.wav", "--model", model, "--json", *options).json

    (scores,) = columns_of(rows, "score")
    assert abs(compare("one", "quiet")["score"] - compare("one", "other")["score"]) < scores.std()
    assert np.isfinite(compare("one", "other", "--denoise")["llr"])
    for answer in (compare("tone", "tone"), compare("silence", "silence", "--whole")):
        assert (answer["decision"], answer["score"]) == ("cannot_tell", None)
    assert np.isfinite(compare("one", "tone", "--whole")["llr"])
