import json
import signal
import struct
import subprocess
import time

import numpy as np
import pytest
from support import read_table, voice
from training_support import columns_of, eer_of, small_options

from bench.corpora import EARMARK, write_table


def train(earmark, corpus, method, *options, out="model", **how):
    return earmark("train", method, *options, "--manifest", corpus / "train.tsv", "--out", out, **how)


def scores_of(earmark, corpus, model, *options):
    earmark("score", "--model", model, "--manifest", corpus / "test.tsv", "--out", "scores.tsv", *options)
    return read_table(earmark.folder / "scores.tsv")


@pytest.mark.parametrize("method", ["classical", "jfa", "gmm-svm"])
def test_a_model_is_the_same_on_any_thread_count(earmark, small_corpus, tmp_path, method):
    for threads in (1, 5):
        train(
            earmark, small_corpus, method, *small_options(method), "--no-calibration", "--threads", threads, out=threads
        )
    assert (tmp_path / "1").read_bytes() == (tmp_path / "5").read_bytes()


def test_a_killed_training_carries_on_to_the_same_model(earmark, small_corpus, tmp_path):
    command = [
        "train",
        "ivector",
        *map(str, small_options("ivector")),
        "--manifest",
        small_corpus / "train.tsv",
        "--out",
    ]
    earmark(*command, "whole")
    work = tmp_path / "model.work"
    for steps in (20, 80):
        with subprocess.Popen([EARMARK, *command, "model"], cwd=tmp_path, env=earmark.environment) as run:
            while len(list(work.glob("step-*"))) < steps and run.poll() is None:
                time.sleep(0.002)
            run.send_signal(signal.SIGSTOP)
            second = earmark.run(*command, "model")
            run.kill()
        assert "another job is at work" in second.err
    assert not (tmp_path / "model").exists()
    assert work.stat().st_mode & 0o077 == 0
    resumed = earmark.run(*command, "model")
    assert "carrying on" in resumed.err
    assert (tmp_path / "model").read_bytes() == (tmp_path / "whole").read_bytes()
    assert not work.exists()


def test_a_folder_in_the_way_of_the_scratch_files_is_left_alone(earmark, small_corpus, tmp_path):
    (tmp_path / "model.work").mkdir()
    (tmp_path / "model.work/notes").write_text("mine")
    assert "something else is there" in earmark.error(
        "train", "vq", "--manifest", small_corpus / "train.tsv", "--out", "model"
    )
    assert (tmp_path / "model.work/notes").read_text() == "mine"


def test_with_too_few_speakers_it_says_so_and_claims_nothing(earmark, small_corpus):
    few = ("--where", "speaker=June20", "--where", "speaker=Carlo20", "--manifest", small_corpus / "train.tsv")
    trained = earmark.run("train", "gmm", "--mixtures", 8, *few, "--out", "model", "--json")
    assert "too few speakers" in trained.err
    assert not trained.json["calibrated"]
    answer = earmark("compare", voice("June", 0), voice("June", 1), "--model", "model", status=3)
    assert answer["llr"] is None
    assert "not calibrated" in answer["reason"]
    for person in ("June", "Carlo"):
        earmark("enroll", person, voice(person), "--model", "model")
    (result,) = earmark("identify", voice("Carlo", 1))["results"]
    assert (result["speaker"], result["candidates"][0]["speaker"]) == (None, "Carlo")
    assert "llr" not in scores_of(earmark, small_corpus, "model")[0]

    assert earmark("calibrate", "--model", "model", "--manifest", small_corpus / "train.tsv", "--out", "better")[
        "calibrated"
    ]
    assert earmark("identify", voice("Carlo", 1), "--model", "better")["results"][0]["llr"] > 0
    assert earmark("train", "vq", *few, "--out", "vq.earmark")["calibrated"]


@pytest.mark.parametrize("norm", ["z", "t", "zt", "s", "adaptive", "h", "f"])
def test_each_norm_serves_a_network_and_an_asymmetric_recognizer(earmark, small_corpus, norm):
    options = ("--norm", norm, *(("--norm-column", "handset") if norm == "h" else ()))
    train(earmark, small_corpus, "gmm", "--mixtures", 8, "--no-calibration", *options)
    labels = () if norm == "f" else ("--unlabeled",)
    earmark(
        "calibrate",
        "--model",
        "builtin",
        *labels,
        "--manifest",
        small_corpus / "train.tsv",
        "--out",
        "net",
        *options,
    )
    for model in ("model", "net"):
        rows = scores_of(earmark, small_corpus, model)
        (strangers,) = columns_of([row for row in rows if row["label"] == "nontarget"], "score")
        assert eer_of(earmark, "scores.tsv") < 0.2
        if norm != "adaptive":
            assert abs(strangers.mean()) < 0.5
        if norm not in ("adaptive", "f"):
            assert 0.5 < strangers.std() < 1.5


def test_a_calibration_is_not_kept_for_a_cohort_too_small_for_it(earmark, small_corpus):
    train(earmark, small_corpus, "gmm", "--mixtures", 8)
    command = ("calibrate", "--model", "model", "--manifest", small_corpus / "test.tsv", "--out", "again")
    assert "a new cohort takes 200" in earmark.error(*command, "--unlabeled")
    refitted = earmark.run(*command, "--json")
    assert (refitted.json["cohort"], refitted.json["fitted_speakers"]) == (48, 12)
    assert "has seen 12 speakers" in refitted.err


def test_h_norm_follows_the_tests_channel(earmark, small_corpus, tmp_path):
    train(earmark, small_corpus, "vq", "--norm", "h", "--norm-column", "Handset", "--no-calibration")
    rows = read_table(small_corpus / "test.tsv")[:3]
    found = []
    for handset in ("a", "B", "unheard of"):
        write_table(tmp_path / "test.tsv", [*rows[:2], rows[2] | {"handset": handset}], tuple(rows[0]))
        found.append([row["score"] for row in scores_of(earmark, tmp_path, "model")])
    assert len({scores[0] for scores in found}) == 1
    assert len({scores[1] for scores in found}) == 3


def test_balancing_gives_a_small_group_its_share_of_the_background(earmark, small_corpus, tmp_path):
    def mean_log_pitch(*options):
        train(earmark, small_corpus, "gmm", "--mixtures", 1, "--norm", "none", "--no-calibration", *options)
        _, _, sizes, blobs = (tmp_path / "model").read_bytes().split(b"\n", 3)
        return np.frombuffer(blobs[: json.loads(sizes)["0/means.f32"]], np.float32)[-2]

    men, women = mean_log_pitch("--where", "sex=m"), mean_log_pitch("--where", "sex=f")
    assert mean_log_pitch("--balance", "sex") == pytest.approx((men + women) / 2, abs=0.005)
    assert mean_log_pitch() == pytest.approx((men + 3 * women) / 4, abs=0.01)


def test_fused_models_keep_both_strengths(earmark, small_corpus):
    models = ("--model", "spectrum", "--model", "builtin")
    assert (
        earmark("calibrate", *models, "--manifest", small_corpus / "train.tsv", "--out", "both")["fitted_speakers"]
        == 12
    )
    found = {}
    for model in ("spectrum", "builtin", "both"):
        scores_of(earmark, small_corpus, model)
        found[model] = eer_of(earmark, "scores.tsv", "--column", "score")
    assert found["both"] <= min(found["spectrum"], found["builtin"]) + 0.01
    assert "who speaks" in earmark.error(
        "calibrate", *models, "--unlabeled", "--manifest", small_corpus / "train.tsv", "--out", "x"
    )


def test_features_from_files_serve_in_place_of_audio(earmark, small_corpus, tmp_path):
    front_end = ("--bands", 24, "--deltas", 2, "--energy-vad", "--normalize", "mean")
    train(earmark, small_corpus, "stoll", "--scoring", "fast", "--mixtures", 16, "--whole", "--no-calibration")
    rows = read_table(small_corpus / "test.tsv")[::4]
    write_table(tmp_path / "test.tsv", rows)
    (heard,) = columns_of(scores_of(earmark, tmp_path, "model", "--whole"), "score")
    for i, row in enumerate(rows):
        earmark("features", row["path"], *front_end, "--out", f"{i}.npy")
    write_table(tmp_path / "test.tsv", [row | {"path": f"{i}.npy"} for i, row in enumerate(rows)])
    (imported,) = columns_of(scores_of(earmark, tmp_path, "model"), "score")
    assert np.corrcoef(heard, imported)[0, 1] > 0.95
    earmark("features", rows[0]["path"], "--out", "narrow.npy")
    assert "takes frames of 39 features" in earmark.error("compare", "0.npy", "narrow.npy", "--model", "model")


@pytest.fixture
def embeddings(tmp_path):
    """Speakers differ in eight dimensions, and recordings far more in two others. Lengths vary a hundredfold."""
    random = np.random.default_rng(1)
    vectors = np.repeat(random.normal(size=(120, 10)), 4, axis=0) + random.normal(size=(480, 10)) * ([0.3] * 8 + [3, 3])
    rows = [{"path": f"u{i}", "speaker": f"s{i // 4}", "split": "ab"[i // 360]} for i in range(480)]
    write_table(tmp_path / "list.tsv", rows, ("path", "speaker", "split"))
    np.save(tmp_path / "all.npy", vectors * 10 ** random.uniform(-1, 1, (480, 1)))
    return vectors


@pytest.mark.parametrize("method", ["plda", "lda", "wccn"])
def test_a_back_end_adapts_imported_embeddings(earmark, embeddings, method):
    given = ("--manifest", "list.tsv", "--embeddings", "all.npy")
    found = []
    for options in (("wccn", "--no-wccn"), (method, "--ridge", 0.01)):
        earmark("train", *options, *given, "--where", "split=a", "--out", "model")
        earmark("score", "--model", "model", *given, "--where", "split=b", "--out", "scores.tsv")
        found.append(eer_of(earmark, "scores.tsv"))
    assert found[1] < found[0] / 2
    assert "cannot hear audio" in earmark.error("compare", voice("June"), voice("Carlo"), "--model", "model")


def test_embeddings_give_the_same_scores_in_every_form(earmark, embeddings, tmp_path):
    earmark("train", "plda", "--manifest", "list.tsv", "--embeddings", "all.npy", "--out", "model")
    named = [(f"u{i}", vector) for i, vector in enumerate(embeddings)][::-1]
    (tmp_path / "text.ark").write_text("".join(f"{name}  [ {' '.join(map(str, row))} ]\r\n" for name, row in named))
    for kind, dtype in (("F", "<f4"), ("D", "<f8")):
        entries = (
            f"{name} \0B{kind}V \4".encode() + struct.pack("<i", 10) + row.astype(dtype).tobytes()
            for name, row in named
        )
        (tmp_path / f"{kind}.ark").write_bytes(b"".join(entries))
    np.save(tmp_path / "part.npy", embeddings[360:].astype(np.float32))
    command = (
        "score",
        "--model",
        "model",
        "--manifest",
        "list.tsv",
        "--where",
        "split=b",
        "--raw",
        "--out",
        "raw.tsv",
        "--embeddings",
    )
    found = []
    for file in ("all.npy", "part.npy", "text.ark", "F.ark", "D.ark"):
        earmark(*command, file)
        found += columns_of(read_table(tmp_path / "raw.tsv"), "score")
    np.testing.assert_allclose(found, [found[0]] * 5, atol=1e-3)
    assert list(read_table(tmp_path / "raw.tsv")[0]) == ["enroll", "test", "score"]

    for i in (360, 361):
        np.save(tmp_path / f"{i}.npy", embeddings[i])
    earmark("enroll", "Ann", "360.npy", "--model", "model")
    assert earmark.run("verify", "Ann", "361.npy", "--json").json["score"] == pytest.approx(found[0][0], abs=1e-3)

    np.save(tmp_path / "short.npy", embeddings[:7])
    (tmp_path / "cut.ark").write_bytes((tmp_path / "F.ark").read_bytes()[:-5])
    assert "it has 7 rows" in earmark.error(*command, "short.npy")
    assert "entry 480 is not a whole vector" in earmark.error(*command, "cut.ark")


def test_a_back_end_on_a_network_keeps_enrollments_valid(earmark, small_corpus):
    earmark("enroll", "June", voice("June"), "--model", "builtin")
    train(earmark, small_corpus, "wccn", "--model", "builtin", "--no-calibration")
    assert earmark("verify", "June", voice("June", 1), "--model", "model", status=3)["score"] > 0.5


def test_a_printed_recipe_trains_the_same_model(earmark, small_corpus, tmp_path):
    options = ("--mixtures", 8, "--kind", "lpcc", "--rate", 8000, "--rasta", "--augment", "reverb,speed", "--denoise")
    (tmp_path / "recipe.json").write_text(json.dumps(train(earmark, small_corpus, "gmm", *options, "--no-calibration")))
    train(earmark, small_corpus, "recipe.json", "--no-calibration", out="again")
    assert (tmp_path / "model").read_bytes() == (tmp_path / "again").read_bytes()
    as_trained, denoised, plain = (
        scores_of(earmark, small_corpus, "model", *option) for option in ((), ["--denoise"], ["--no-denoise"])
    )
    assert as_trained == denoised != plain


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("xvector", "neither a method nor"),
        ("vq --mixtures 8", "--mixtures means nothing"),
        ("gmm --mixtures 4096", "too few for 4096 mixtures"),
        ("gmm --mixtures 0", "mixtures is 0"),
        ("gmm --norm h", "--norm-column"),
        ("gmm --mixtures 2 --norm h --norm-column room", "'room' is missing"),
        ("gmm --balance room", "room"),
        ("gmm --augment echo", "not one of noise, reverb"),
        ("gmm --model builtin", "the model to write is --out"),
        ("gmm-svm --mixtures 64 --compare plda --no-calibration", "use --nap"),
        ("typo.json", "no setting 'mixture'"),
    ],
)
def test_bad_requests_are_named_and_leave_nothing(earmark, small_corpus, tmp_path, arguments, cause):
    (tmp_path / "typo.json").write_text('{"systems": [{"method": "gmm", "mixture": 8}]}')
    assert cause in earmark.error(
        "train", *arguments.split(), "--manifest", small_corpus / "train.tsv", "--out", "model"
    )
    assert not list(tmp_path.glob("model*"))


def test_one_bad_file_is_named_and_the_rest_is_trained_on(earmark, small_corpus, tmp_path):
    rows = read_table(small_corpus / "train.tsv")
    write_table(tmp_path / "train.tsv", [*rows, rows[0] | {"path": "gone.wav"}])
    result = train(earmark, tmp_path, "spectrum", status=2)
    assert (result["recordings"], result["failures"][0]["file"], result["calibrated"]) == (72, "gone.wav", True)
