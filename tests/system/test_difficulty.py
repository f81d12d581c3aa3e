"""Difficult pairs and speakers: on real voices where audio matters, and on planted embeddings where the truth does."""

import numpy as np
import pytest
from scipy import stats
from support import read_table, voice, write
from training_support import pieces

from bench.corpora import read_rows, write_table
from bench.difficulty import Trials, by_speaker, divided, flat, foresight


class Planted:
    """Embeddings of made-up people, who differ in how their recordings scatter and in how plain they are."""

    def __init__(self, folder, people=60, seed=1):
        random = np.random.default_rng(seed)
        self.folder, self.names = folder, [f"s{seed}-{n:02}" for n in range(people)]
        self.scatter = np.linspace(0.5, 1.3, people)
        self.plainness = random.permutation(np.linspace(0.1, 0.9, people))
        self.centers = random.standard_normal((people, 192)) + self.plainness[:, None] * np.sign(np.cos(np.arange(192)))
        self.random = random

    def options(self, name, each=8):
        noise = self.random.standard_normal((len(self.names), each, 192)) * self.scatter[:, None, None]
        np.save(self.folder / f"{name}.npy", (self.centers[:, None] + noise).reshape(-1, 192).astype(np.float32))
        rows = [
            {"path": f"{name}-{who}-{n}.wav", "speaker": who, "sex": "fm"[i % 2]}
            for i, who in enumerate(self.names)
            for n in range(each)
        ]
        manifest = write_table(self.folder / f"{name}.tsv", rows, ("path", "speaker", "sex"))
        return ("--model", "campplus", "--manifest", manifest, "--embeddings", self.folder / f"{name}.npy")


def correlation(result, key, truth):
    return stats.spearmanr([row[key] for row in result["speakers"]], truth).statistic


def test_untrained_prediction_finds_the_scattered_the_plain_and_the_twins(earmark):
    people = Planted(earmark.folder)
    result = earmark("difficulty", "predict", *people.options("a"))
    assert [row["speaker"] for row in result["speakers"]] == people.names
    assert all(0 <= row[key] <= 1 for row in result["speakers"] for key in ("as_target", "as_impostor"))
    assert correlation(result, "as_target", people.scatter) > 0.9
    assert correlation(result, "as_impostor", people.plainness) > 0.8

    people.centers[1] = people.centers[0]
    rows = earmark("difficulty", "predict", *people.options("b"))["speakers"]
    assert {row["speaker"] for row in sorted(rows, key=lambda row: -row["as_impostor"])[:2]} == {"s1-00", "s1-01"}
    assert rows[0]["nearest"][0] | {"score": 0, "llr": 0} == {
        "speaker": "s1-01",
        "confused": True,
        "score": 0,
        "llr": 0,
    }
    assert "easily confused with s1-01" in rows[0]["warnings"][0]


def test_a_trained_predictor_judges_each_new_speaker_alone(earmark):
    taught, new = Planted(earmark.folder), Planted(earmark.folder, 30, seed=2)
    options = taught.options("taught")
    earmark("score", *options, "--out", "scores.tsv")
    trained = earmark("difficulty", "train", *options, "scores.tsv", "--column", "score", "--out", "p")
    assert trained["held_out"]["several"]["as_target"]["rank_correlation"] > 0.85
    # One recording of a planted person tells nothing of their scatter but through its plainness.
    assert trained["held_out"]["one_recording"]["as_target"]["rank_correlation"] < 0.6

    earmark("score", *new.options("later"), "--out", "later-scores.tsv")
    options = (*new.options("new"), "--predictor", "p")
    result = earmark("difficulty", "predict", *options, "later-scores.tsv", "--column", "score", "--threshold", 0.8)
    assert min(side["rank_correlation"] for side in result["check"].values()) > 0.85
    assert all(row["difficult_as_target"] == (row["as_target"] >= 0.8) for row in result["speakers"])
    alone = earmark("difficulty", "predict", *options, "--where", "speaker=s2-07")["speakers"][0]
    assert alone["as_impostor"] == pytest.approx(result["speakers"][7]["as_impostor"], abs=1e-6)

    assert "cannot be used with builtin" in earmark.error("difficulty", "predict", *options[2:], "--model", "builtin")
    (earmark.folder / "p").write_bytes((earmark.folder / "p").read_bytes()[:-200])
    assert "p:" in earmark.error("difficulty", "predict", *options)


def test_labels_that_belong_to_others_teach_nothing(earmark):
    people = Planted(earmark.folder, 100)
    earmark("score", *people.options("scored"), "--out", "scores.tsv")
    order = people.random.permutation(100)
    people.centers, people.scatter = people.centers[order], people.scatter[order]
    trained = earmark("difficulty", "train", *people.options("heard"), "scores.tsv", "--per-sex", "--out", "p")
    assert all(side["rank_correlation"] < 0.25 for side in trained["held_out"]["several"].values())


def test_a_lamb_needs_more_to_match_and_nobody_needs_less(earmark):
    people = Planted(earmark.folder)
    people.scatter[:] = 0.7
    earmark("enroll", *people.options("enrolled", each=3))
    raises = np.array([row["threshold_raise"] for row in earmark("difficulty", "predict")["speakers"]])
    assert raises.min() == 0 == np.quantile(raises, 0.4)
    assert stats.spearmanr(raises, people.plainness).statistic > 0.7

    people.scatter[:] = 1.3
    calls = (*people.options("calls", each=3), "--false-accept", 0.06)
    own, one = (earmark("identify", *calls, *flag)["results"] for flag in ((), ("--one-threshold",)))
    held_back = [(a, b) for a, b in zip(own, one, strict=True) if a["decision"] != b["decision"]]
    assert held_back
    for a, b in held_back:
        assert (a["decision"], a["speaker"], b["decision"]) == ("cannot_tell", None, "match")
        assert a["threshold_raise"] == pytest.approx(raises[people.names.index(b["speaker"])])
        assert a["llr"] == b["llr"]


def test_enrolling_warns_of_a_double_and_of_a_weak_voiceprint(any_model):
    assert any_model("enroll", "Ann", voice("Allison", 0), voice("Allison", 1))["warnings"] == []
    assert any_model("enroll", "Carlo", voice("Carlo", 0), voice("Carlo", 1))["warnings"] == []
    assert "Bea is easily confused with Ann" in any_model.run("enroll", "Bea", voice("Allison", 2)).out
    (warning,) = any_model("enroll", "Mix", voice("June", 0), voice("Russian", 0), "--force")["warnings"]
    assert warning == {"speaker": "Mix", "warning": "Mix is likely to be rejected: add a recording from another day."}
    rows = {row["speaker"]: row for row in any_model("difficulty", "predict")["speakers"]}
    assert rows["Mix"]["as_target"] > 0.5 > rows["Carlo"]["as_target"]
    assert rows["Bea"]["as_impostor"] > rows["Carlo"]["as_impostor"]
    nearest = any_model("difficulty", "pairs", "--by", "kl")["measures"]["kl"]["most_similar"][0]
    assert nearest["speakers"] == ["Ann", "Bea"]


def test_pairs_of_real_voices_give_a_report_and_a_hard_trial_list(earmark, small_corpus):
    rows = read_table(small_corpus / "train.tsv")
    twin = [
        {"path": str(write(earmark.folder / f"{n}.wav", pieces("June", 20)[n])), "speaker": "<i>twin", "sex": "F"}
        for n in (6, 7)
    ]
    manifest = write_table(
        earmark.folder / "m.tsv", [row for row in rows if row["path"][-5] < "3"] + twin, ("path", "speaker", "sex")
    )
    earmark("score", "--manifest", small_corpus / "test.tsv", "--out", "scores.tsv")
    outputs = ("--html", "r.html", "--trials", "hard.tsv", "--out", "pairs.tsv", "--share", 0.05, "--same-sex")
    result = earmark("difficulty", "pairs", "--manifest", manifest, "scores.tsv", *outputs)
    assert len(result["measures"]) == 18
    assert result["measures"]["combined"]["pairs"] == 10 * 9 / 2 + 3
    for measure, within in (("combined", 1), ("embedding", 3), ("kl", 10)):
        nearest = result["measures"][measure]["most_similar"][:within]
        assert ["<i>twin", "June20"] in [pair["speakers"] for pair in nearest]
    assert [one["same_sex"] for one in result["evaluations"]] == [False, True]
    assert result["evaluations"][0]["measures"]["embedding"]["most_similar_5"]["false_accept_change"] > 1
    page = (earmark.folder / "r.html").read_text()
    assert "&#60;i&#62;twin" in page
    assert "<i>twin" not in page
    assert page.count("<svg") == 12
    assert len(read_table(earmark.folder / "pairs.tsv")) == 2
    hard = earmark("score", "--manifest", manifest, "--trials", "hard.tsv", "--out", "hard-scores.tsv")
    assert 0 < hard["targets"] < hard["trials"] == len(read_table(earmark.folder / "hard.tsv"))

    earmark("features", "--kind", "measures", "--manifest", manifest, "--out", "measures.tsv")
    from_table = earmark("difficulty", "pairs", "--measures", "measures.tsv")
    assert {*result["measures"]} - {*from_table["measures"]} == {"embedding", "kl"}
    farthest = from_table["measures"]["f0_median"]["least_similar"][0]["speakers"]
    assert sorted(name[-2:] for name in farthest) == ["18", "22"]


def test_stolls_svm_trains_and_predicts_without_a_model(earmark, small_corpus):
    earmark("score", "--manifest", small_corpus / "test.tsv", "--out", "scores.tsv")
    train = ("difficulty", "train", "--manifest", small_corpus / "train.tsv", "scores.tsv", "--out", "p")
    assert earmark(*train, "--preset", "stoll", "--kernel", "quadratic", "--share", 0.25)["model"] is None
    result = earmark(
        "difficulty", "predict", "--predictor", "p", "--manifest", small_corpus / "train.tsv", "scores.tsv"
    )
    assert min(side["thresholds"][2]["f_measure"] for side in result["check"].values()) > 0.8
    assert "of sex 'f'" in earmark.error(*train, "--preset", "stoll", "--per-sex")
    assert "--preset stoll" in earmark.error(*train, "--kernel", "cubic")


@pytest.mark.parametrize(
    ("table", "arguments", "cause"),
    [
        ("speaker\tf0_median\nAnn\t200\n", (), "two speakers"),
        ("speaker\theight\nAnn\t200\n", (), "no column such as f0_median"),
        ("speaker\tf0_median\nAnn\t200\nBo\tlow\n", (), "line 3"),
        ("speaker\tf0_median\nAnn\t200\nBo\t100\n", ("--by", "kl"), "these speakers have: f0_median"),
        ("speaker\tf0_median\nAnn\t200\nBo\t100\n", ("--same-sex",), "sex column"),
        ("speaker\tf0_median\nAnn\t200\nBo\t100\n", ("--out", "t.tsv"), "one of the inputs"),
    ],
)
def test_bad_measures_are_named(earmark, table, arguments, cause):
    (earmark.folder / "t.tsv").write_text(table)
    assert cause in earmark.error("difficulty", "pairs", "--measures", "t.tsv", *arguments)


def test_real_speakers_are_foreseen(shared, campplus):
    """A small part of `./dev difficulty`."""

    people = by_speaker(read_rows("speechocean762"))
    heard, rest = divided({name: rows[:12] for name, rows in list(people.items())[::2]}, 6, 0)
    columns = ("path", "speaker", "session", "sex")
    manifest = write_table(campplus.folder / "heard.tsv", flat(heard), columns)
    scored = write_table(campplus.folder / "scored.tsv", flat(rest), columns)
    campplus("score", "--manifest", scored, "--same-session", "--out", "scores.tsv")
    rows = campplus("difficulty", "predict", "--manifest", manifest)["speakers"]
    labels = Trials(campplus.folder / "scores.tsv", flat(rest), "llr").labels(rest)
    assert (foresight(np.array([[row["as_target"], row["as_impostor"]] for row in rows]), labels)[:, 2] > 0.4).all()
    for found in campplus("difficulty", "pairs", "--manifest", manifest, "scores.tsv")["evaluations"]:
        for measure in ("combined", "kl"):
            assert found["measures"][measure]["most_similar_5"]["false_accept_change"] > 1
            assert found["measures"][measure]["least_similar_5"]["false_accept_change"] < -0.5
