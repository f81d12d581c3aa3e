"""Score files as people have them."""

import gzip
import random

import numpy as np
import pytest
from audit_support import Trial, all_against_all, write

TRIALS = all_against_all(speakers=6, sessions=3)
TABLE = "{t.enroll}\t{t.test}\t{t.score}\t{t.label}"
KALDI_SCORES = "{t.enroll} {t.test} {t.score}"
KALDI_KEY = "{t.enroll} {t.test} {t.label}"
QUICK = ("--no-intervals", "--only", "published,checks")


def figures(result):
    flat = {}
    for section in (result["detection"], result["zoo"]["goats"], result["zoo"]["lambs"], result["zoo"]["wolves"]):
        flat |= {(len(flat), key): value for key, value in section.items() if isinstance(value, int | float)}
    return flat


@pytest.fixture
def same(earmark, tmp_path):
    """Asserts that these arguments give the figures of the plain table."""
    plain = figures(earmark("audit", write(tmp_path / "plain", TRIALS, TABLE, "enroll\ttest\tscore\tlabel"), *QUICK))

    def check(*arguments, **options):
        result = earmark("audit", *arguments, *QUICK, **options)
        assert figures(result) == pytest.approx(plain)
        return result

    return check


@pytest.mark.parametrize(
    ("row", "header"),
    [
        ("{t.enroll} {t.test} {t.score} {t.label}", None),
        ("{bit} {t.enroll} {t.test} {t.score}", None),
        ("{t.score} {bit} {t.enroll} {t.test}", "# the third run"),
        ("{t.score}  {t.enroll}\t{t.test}  {bit} ", None),
        ("{t.enroll},{t.test},{t.score},{bit}\r", None),
        (KALDI_SCORES.replace("{t.enroll} {t.test}", "{a} {b} {t.test}"), None),
        ("{a} {t.enroll} {b} {t.test} {t.score}", None),
        ('"{t.enroll}","{t.test}",{t.score},"{t.target}"', '\ufeff"Enroll","Test","Score","Is target"'),
        ("7,{t.enroll},{t.test},{t.score},{bit}", ",ref_file,com_file,sc,lab"),
        ("{t.enroll};{t.test};{t.score};{t.label};", "Scores of the test set;;;;\n\nfirst;second;output;answer;"),
        ("{a}|{b}|{t.score}", "enroll_speaker|test_speaker|llr"),
        ("{t.enroll} {t.test} {t.score} {t.label}", "# model segment score label"),
        (
            "{b},{t.test},{a},{t.enroll},{t.score}",
            "probe_subject_id,probe_key,bio_ref_subject_id,bio_ref_template_id,score",
        ),
    ],
)
def test_one_file_needs_no_flags(earmark, same, tmp_path, row, header):
    path = write(tmp_path / "scores", TRIALS, row, header)
    if "{t.enroll}" in row:
        same(path)
    else:
        found, plain = (earmark("audit", one, *QUICK) for one in (path, "plain"))
        assert found["zoo"]["goats"] == plain["zoo"]["goats"]
        assert found["detection"] == plain["detection"]


@pytest.mark.parametrize(
    ("scores", "key"),
    [
        ((KALDI_SCORES,), (KALDI_KEY,)),
        (("{t.score} {t.enroll} {t.test}",), ("{bit} ./{t.enroll} ./{t.test}",)),
        (("{t.enroll},{t.test},A,{t.score}",), ("{t.enroll},{t.test},A,{t.label}",)),
        (("core core m {t.enroll} {t.test} a t {t.score}",), (KALDI_KEY,)),
        (
            ("{t.enroll}\t{t.test}\ta\t{t.score}", "modelid\tsegmentid\tside\tLLR"),
            ("{t.enroll}\t{t.test}\ta\t{t.label}\tpstn", "modelid\tsegmentid\tside\ttargettype\tsource_type"),
        ),
    ],
)
def test_a_key_in_another_order_is_joined_by_id(same, tmp_path, scores, key):
    shuffled = random.Random(1).sample(TRIALS, len(TRIALS))
    result = same(write(tmp_path / "scores", TRIALS, *scores), "--key", write(tmp_path / "key", shuffled, *key))
    assert "joined by id" in result["inferred"][1]


def test_decimal_commas_gzip_and_pipes(same, tmp_path):
    text = write(tmp_path / "scores", TRIALS).read_text()
    commas = "".join(line[::-1].replace(".", ",", 1)[::-1] for line in text.splitlines(keepends=True))
    (tmp_path / "scores.gz").write_bytes(gzip.compress(commas.encode()))
    same("scores.gz")
    same("-", stdin=gzip.compress(text.encode()))


@pytest.mark.parametrize("dtype", ["<f8", ">f8"])
def test_scores_without_ids_are_joined_by_row(same, tmp_path, dtype):
    key = write(tmp_path / "key", TRIALS, KALDI_KEY)
    np.save(tmp_path / "scores.npy", np.array([t.score for t in TRIALS], dtype))
    assert "joined by row" in same("scores.npy", "--key", key)["inferred"][1]
    same(write(tmp_path / "scores", TRIALS, "{t.score}"), "--key", key)


@pytest.mark.parametrize("dtype", ["f2", "f4", "i4"])
def test_an_array_may_hold_the_labels(earmark, tmp_path, dtype):
    np.save(tmp_path / "both.npy", np.array([[-3, 0], [2, 1], [4, 0], [5, 1]], dtype, order="F"))
    np.save(tmp_path / "scores.npy", np.array([-3, 2, 4, 5], dtype))
    np.save(tmp_path / "key.npy", np.array([False, True, False, True]))
    for arguments in (["both.npy"], ["scores.npy", "--key", "key.npy"]):
        detection = earmark("audit", *arguments)["detection"]
        assert (detection["auc"], detection["eer_threshold"]) == (0.75, 4)


def test_a_square_matrix_follows_the_manifest(same, tmp_path):
    ids = sorted({t.enroll for t in TRIALS})
    matrix = np.full((len(ids), len(ids)), 99.0)
    for t in TRIALS:
        matrix[ids.index(t.enroll), ids.index(t.test)] = t.score
    np.save(tmp_path / "matrix.npy", matrix)
    (tmp_path / "m.csv").write_text("path,speaker\n" + "".join(f"{one},{one[:3]}\n" for one in ids))
    assert same("matrix.npy", "--meta", "m.csv")["checks"]["self_trials"] == len(ids)


def test_speakers_of_opaque_ids_come_from_a_table_or_a_pattern(earmark, same, tmp_path):
    ids = sorted({t.enroll for t in TRIALS})
    opaque = {one: f"u{number}" for one, number in zip(ids, random.Random(1).sample(range(999), len(ids)), strict=True)}
    (tmp_path / "scores").write_text("".join(f"{opaque[t.enroll]} {opaque[t.test]} {t.score}\n" for t in TRIALS))
    assert "--key" in earmark.error("audit", "scores")
    (tmp_path / "data").mkdir()
    for name, text in {
        "utt2spk": "".join(f"{opaque[one]} {one[:3]}\n" for one in ids),
        "spk2utt": "".join(f"{one[:3]} {opaque[one]}\n" for one in ids),
        "manifest.tsv": "path\tspeaker\n" + "".join(f"/audio/{opaque[one]}.flac\t{one[:3]}\n" for one in ids),
        "wav.scp": "".join(f"{opaque[one]} x.wav\n" for one in ids),
    }.items():
        (tmp_path / "data" / name).write_text(text)
        same("scores", "--meta", "data" if name == "wav.scp" else f"data/{name}")
    same(write(tmp_path / "scores", TRIALS, KALDI_SCORES), "--id-pattern", "^(p[0-9]+)/(v.)")


@pytest.mark.parametrize("shape", ["/corpus/{}/{}/{}", "{}-{}-{}", "db_{}_{}_{}", "dr1/{0}/{0}-{1}-{2}"])
def test_speakers_and_sessions_are_found_in_ids(earmark, tmp_path, shape):
    def spell(one):
        return shape.format(*one.split("/"))

    trials = all_against_all(speakers=6, sessions=3, clips=2)
    (tmp_path / "scores").write_text(
        "".join(f"{spell(t.enroll)} {spell(t.test)} {t.score} {t.label}\n" for t in trials)
    )
    rows = earmark("audit", "scores")["speakers"]
    assert [(row["recordings"], row["sessions"]) for row in rows] == [(6, 3)] * 6


def test_the_trials_are_checked(earmark, tmp_path):
    extra = [Trial("p00/v0/0.wav", "p00/v0/0.wav", 50), TRIALS[0], Trial("p01/v0/0.wav", "p01/v0/1.wav", 9)]
    path = write(tmp_path / "scores", TRIALS + extra)
    with path.open("a") as file:
        file.write("a b 1.5 spoof\np00/v0/0.wav p09/v0/0.wav nan nontarget\np00/v0/0.wav p00/v9/0.wav -inf target\n")
        file.write(f"{TRIALS[1].enroll} {TRIALS[1].test} 0.5 nontarget\n")
    result = earmark("audit", path)
    assert result["unscored"] == {"targets": 1, "nontargets": 1}
    assert result["checks"] | {"eer_across_sessions": 0} == {
        "self_trials": 1,
        "self_trials_kept": 0,
        "other_labels": {"spoof": 1},
        "duplicates": 1,
        "conflicting_labels": 1,
        "labels_against_speakers": 1,
        "unknown_speakers": 0,
        "same_session_targets": 1,
        "eer_across_sessions": 0,
    }
    quick = earmark("audit", path, "--only", "detection", "--no-intervals")
    assert quick["detection"] == {key: value for key, value in result["detection"].items() if key != "ci95"}
    assert "zoo" not in quick
    assert earmark("audit", path, "--keep-self-trials")["detection"]["targets"] == result["detection"]["targets"] + 1


def test_trials_that_only_one_file_lists_are_counted(earmark, tmp_path):
    scores, key = write(tmp_path / "s", TRIALS[3:], KALDI_SCORES), write(tmp_path / "k", TRIALS[:-4], KALDI_KEY)
    result = earmark("audit", scores, "--key", key)
    assert (result["unscored"], result["unlabeled"]) == ({"targets": 2, "nontargets": 1}, 4)


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        (
            {"s": "a b 0.5 0.7 target\nb c 0.1 0.2 nontarget\n"},
            "",
            "columns 3, 4 could each be the score; choose with --column",
        ),
        ({"s": "score,label\n0.5,1\n0.1,2\n"}, "", "--labels"),
        ({"s": "score,label\n0.5,target\n0.1,nontarget\n0.2,target.\n"}, "", "'target.' is neither"),
        ({"s": "score,label\n0.5,1\n0.1,0\n0.2,-1\n"}, "", "--labels"),
        ({"s": "score,label\n0.5,client\n0.1,other\n"}, "", "--labels"),
        ({"s": "score,label\n0.5,1\n0.1,0\nhigh,0\n"}, "", "s, line 4: 'high' is not a number"),
        ({"s": "score,label\n0.5,1\n0.6,1\n"}, "", "need both kinds of trial"),
        ({"s": "a b target\nb c nontarget\n"}, "", "pass it with --key"),
        ({"s": "a b 0.5 1\nb c 0.1 0\nb c d 0.1 0\nc d 0.2 0\n"}, "", "line 3: it has 5 cells"),
        ({"s": ""}, "", "no trials"),
        ({"s": "0.5\n0.1\n", "k": "1 a b\n0 a c\n0 b c\n"}, "--key k", "s has 2 trials and k has 3"),
        ({"s": "a b 0.5\na c 0.1\n", "k": "1 x y\n0 x z\n"}, "--key k", "--join row"),
        ({"s": "target 0.5\nnontarget 0.1\n", "k": "0 a c\n1 a b\n"}, "--key k", "not in the same order"),
        ({"s": "speaker1,speaker2,score\nAnn,ann,0.5\n"}, "", "letter case"),
        ({"m": "speaker,sex\nx,f\n"}, "--meta m", "m: no column has the trials' ids"),
        ({"m": "speaker,sex\np00,f\np00,m\n"}, "--meta m", "'p00' is listed twice, with sex 'f' and 'm'"),
        ({}, "--by dialect", "no such column"),
        ({}, "--column llr", "no column 'llr'"),
        ({}, "--cost 2", "between 0 and 1"),
        ({}, "--only everything", "the sections are"),
        ({}, "--id-pattern (", "regular expression"),
    ],
)
def test_an_error_names_the_cause_and_the_remedy(earmark, tmp_path, files, options, message):
    write(tmp_path / "s", TRIALS)
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert message in earmark.error("audit", "s", *options.split())


def test_flags_settle_what_is_ambiguous(same, tmp_path):
    write(tmp_path / "s", TRIALS, "0.5 {t.test} {t.enroll} {t.score} kind{bit}")
    same("s", "--columns", "-,test,enroll,score,label", "--labels", "kind1,kind0")
    same(write(tmp_path / "s", TRIALS, KALDI_KEY + " 0.5 {t.score}"), "--column", 5)


def test_files_that_are_cut_short_are_refused(earmark, tmp_path):
    (tmp_path / "s.gz").write_bytes(gzip.compress(write(tmp_path / "s", TRIALS).read_bytes())[:-200])
    np.save(tmp_path / "s.npy", np.arange(99.0))
    (tmp_path / "s.npy").write_bytes((tmp_path / "s.npy").read_bytes()[:-8])
    for name in ("s.gz", "s.npy"):
        assert "cut short" in earmark.error("audit", name)


def test_millions_of_distinct_scores_take_seconds(earmark):
    each = 1_000_000
    # Two even grids that interleave, and overlap by half.
    rows = [f"{2 * i} 0\n{2 * i + each + 1} 1\n" for i in np.random.default_rng(1).permutation(each).tolist()]
    arguments = ("audit", "-", "--columns", "score,label", "--threads", 1)
    result = earmark(*arguments, stdin="".join(rows).encode(), under=["prlimit", "--cpu=20", f"--data={400 << 20}"])
    assert result["detection"]["targets"] == each
    assert result["detection"]["eer_interpolated"] == pytest.approx(0.25, abs=1e-5)
