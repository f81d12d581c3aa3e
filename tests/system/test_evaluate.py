"""`embed` and `score`, on each kind of manifest and trial list."""

import shutil
import struct

import numpy as np
import pytest
from support import RATE, embeddings, read_table, sound, voice, write

from bench.corpora import read_rows

NAMES = [(person, prompt) for person in ("June", "Carlo") for prompt in (0, 2, 3)]
PATHS = [f"{person}/{prompt}.g722" for person, prompt in NAMES]


@pytest.fixture
def corpus(tmp_path):
    """Two people, each with two recordings from one session and one from another."""
    for path, name in zip(PATHS, NAMES, strict=True):
        (tmp_path / "corpus" / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(voice(*name), tmp_path / "corpus" / path)
    rows = [f"{path}\t{person}\t{person}{prompt > 0}" for path, (person, prompt) in zip(PATHS, NAMES, strict=True)]
    manifest = tmp_path / "corpus/manifest.tsv"
    manifest.write_text("\n".join(["path\tspeaker\tsession", *rows]) + "\n")
    return manifest


def scores(earmark, *arguments, status=0):
    earmark("score", *arguments, "--out", "scores.tsv", status=status)
    return read_table(earmark.folder / "scores.tsv")


def test_whole_clips_give_the_makers_embeddings(campplus, shared):
    ours = embeddings(campplus, "--whole", *(row["path"] for row in read_rows("librispeech-flac")))
    theirs = np.load(shared / "reference/campplus.npy")
    assert ((ours * theirs).sum(axis=1) / np.linalg.norm(theirs, axis=1)).min() >= 0.995


def test_every_kind_of_manifest_gives_the_same_vectors(earmark, corpus, tmp_path):
    expected = embeddings(earmark, *(corpus.parent / path for path in PATHS))
    assert (embeddings(earmark, "--manifest", corpus) == expected).all()
    assert (embeddings(earmark, "--manifest", corpus, "--where", "speaker=Carlo") == expected[3:]).all()
    assert (embeddings(earmark, "--manifest", corpus.parent) == expected[np.argsort(PATHS)]).all()
    (tmp_path / "kaldi").mkdir()
    (tmp_path / "kaldi/wav.scp").write_text("".join(f"u{i} corpus/{path}\n" for i, path in enumerate(PATHS)))
    assert (embeddings(earmark, "--manifest", "kaldi") == expected).all()


def test_a_command_in_wav_scp_is_not_run(earmark, tmp_path):
    (tmp_path / "wav.scp").write_text("one touch ran |\n")
    assert "runs none" in earmark.error("embed", "--manifest", ".", "--out", "out.npy")
    assert not (tmp_path / "ran").exists()


def test_start_and_end_choose_a_part(earmark, tmp_path):
    write(tmp_path / "both.wav", np.concatenate([sound("June")[: 4 * RATE], sound("Carlo")[: 4 * RATE]]))
    (tmp_path / "parts.csv").write_text("path,start,end\nboth.wav,0,4\nboth.wav,4,8\n")
    alone = [write(tmp_path / f"{person}.wav", sound(person)[: 4 * RATE]) for person in ("June", "Carlo")]
    assert embeddings(earmark, "--manifest", "parts.csv") == pytest.approx(embeddings(earmark, *alone), abs=1e-5)


@pytest.mark.sanitized
def test_a_kaldi_archive_holds_the_same_vectors(earmark, corpus):
    earmark("embed", "--manifest", corpus, "--out", "out.ark")
    expected = b"".join(
        path.encode() + b" \0BFV \x04" + struct.pack("<i", len(vector)) + vector.tobytes()
        for path, vector in zip(PATHS, embeddings(earmark, "--manifest", corpus), strict=True)
    )
    assert (earmark.folder / "out.ark").read_bytes() == expected


def test_the_scale_of_an_imported_embedding_does_not_matter(earmark, corpus, tmp_path):
    vectors = embeddings(earmark, "--manifest", corpus)
    np.save(tmp_path / "scaled.npy", vectors * np.array([[1e-3], [0.1], [1], [7], [50], [1e3]]))
    given = ("--manifest", corpus, "--embeddings")
    earmark("train", "wccn", "--no-wccn", "--norm", "none", "--no-calibration", *given, "scaled.npy", "--out", "cosine")
    for model in ("builtin", "cosine"):
        unit, scaled = (
            [float(row["score"]) for row in scores(earmark, "--model", model, *given, file)]
            for file in ("embeddings.npy", "scaled.npy")
        )
        assert scaled == pytest.approx(unit, abs=1e-3)
    assert 0.1 < max(scaled) <= 1


@pytest.mark.sanitized
def test_all_pairs_but_those_of_one_session(earmark, corpus):
    rows = scores(earmark, "--manifest", corpus)
    assert [row["label"] for row in rows].count("target") == 4
    assert len(rows) == 13
    assert len(scores(earmark, "--manifest", corpus, "--same-session")) == 15
    answer = earmark("compare", *(corpus.parent / rows[0][side] for side in ("enroll", "test")))
    assert (float(rows[0]["llr"]), rows[0]["decision"]) == (pytest.approx(answer["llr"]), answer["decision"])
    one_session = ["--where", "session=JuneTrue", "--where", "session=CarloTrue"]
    assert "--same-session" in earmark.error("score", "--manifest", corpus, *one_session, "--out", "scores.tsv")


@pytest.mark.parametrize(
    "text",
    [
        "enroll,test\n{0},{1}\n{0},{3}\n",
        "{0} {1} target\n{0} {3} nontarget\n",
        "1 {0} {1}\r\n0 {0} {3}\r\n",
    ],
)
@pytest.mark.sanitized
def test_trial_lists(earmark, corpus, tmp_path, text):
    (tmp_path / "trials").write_text(text.format(*PATHS))
    rows = scores(earmark, "--manifest", corpus, "--trials", "trials")
    assert [(row["test"], row["label"], row["decision"]) for row in rows] == [
        (PATHS[1], "target", "match"),
        (PATHS[3], "nontarget", "no_match"),
    ]


def test_an_enrolled_model_scores_as_verify_does(earmark, corpus, tmp_path):
    (tmp_path / "models.tsv").write_text(f"model\tpath\nJ\t{PATHS[0]}\nJ\t{PATHS[1]}\n")
    (tmp_path / "trials.tsv").write_text(f"enroll\ttest\nJ\t{PATHS[2]}\n")
    (row,) = scores(earmark, "--manifest", corpus, "--enroll", "models.tsv", "--trials", "trials.tsv")
    earmark("enroll", "J", *(corpus.parent / path for path in PATHS[:2]))
    assert float(row["llr"]) == pytest.approx(earmark("verify", "J", corpus.parent / PATHS[2])["llr"])
    assert (row["enroll"], row["enroll_speaker"]) == ("J", "June")


@pytest.mark.sanitized
def test_a_trial_that_cannot_be_scored_stays_and_is_counted(earmark, corpus):
    (corpus.parent / PATHS[1]).unlink()
    rows = scores(earmark, "--manifest", corpus, status=2)
    assert [row["note"] for row in rows if PATHS[1] in (row["enroll"], row["test"])] == ["unreadable"] * 4
    assert earmark("audit", "scores.tsv")["unscored"] == {"targets": 1, "nontargets": 3}


def test_names_stay_text_in_a_spreadsheet(earmark, corpus):
    corpus.write_text(corpus.read_text().replace("\tJune\t", "\t=1+1\t"))
    assert scores(earmark, "--manifest", corpus)[0]["enroll_speaker"] == "'=1+1"


@pytest.mark.parametrize("command", ["embed", "score", "calibrate"])
def test_no_output_replaces_an_input_or_a_recording(earmark, corpus, tmp_path, command):
    for out in (corpus, corpus.parent / PATHS[0], write(tmp_path / "other.wav", sound("June"))):
        before = out.read_bytes()
        assert "overwritten" in earmark.error(command, "--manifest", corpus, "--out", out)
        assert out.read_bytes() == before
