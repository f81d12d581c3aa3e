"""Corpora, scores and reports through `import earmark`."""

import html

import numpy as np
import pandas as pd
import pytest
from support import voice
from training_support import SMALL

pytestmark = pytest.mark.filterwarnings("ignore::earmark.EarmarkWarning")


def trials(speakers=12, takes=5):
    random = np.random.default_rng(1)
    sides = [(f"={s:03}", f"={s:03}/{t}", 2000 + 3 * t) for s in range(speakers) for t in range(takes)]
    rows = [
        (a[1], b[1], a[0], b[0], a[2], b[2], a[0] == b[0], random.normal() + (a[0] == b[0]) * (4 - (b[2] - a[2]) / 6))
        for n, a in enumerate(sides)
        for b in sides[n + 1 :]
    ]
    sided = [f"{side}{what}" for what in ("", "_speaker", "_date") for side in ("enroll", "test")]
    return pd.DataFrame(rows, columns=[*sided, "label", "score"])


def test_a_data_frame_is_audited_as_its_file_is(em, earmark):
    frame = trials()
    frame.loc[3, "score"] = np.nan
    people = pd.DataFrame({"sex": ["f", "m", None] * 4}, index=pd.Index(frame.enroll_speaker.unique(), name="speaker"))
    frame.to_csv("scores", index=False)
    people.to_csv("meta")
    expected = earmark("audit", "scores", "--meta", "meta", "--threshold", 1.5)
    assert expected["unscored"]["targets"] == 1
    for table in (frame, frame.to_dict("list"), frame.to_dict("records"), frame.to_records(index=False)):
        found = em.audit(table, meta=people, threshold=1.5)
        assert {key: found[key] for key in expected if key != "inferred"} == {
            key: expected[key] for key in expected if key != "inferred"
        }
    assert em.aging(frame).aging == earmark("aging", "scores")["aging"]
    assert em.audit(frame.score.to_numpy(), key=frame.label.to_numpy()).detection.auc == expected["detection"]["auc"]
    with pytest.raises(em.InputError, match=r"^scores, line \d+: .*oops"):
        em.audit(frame.assign(score=[*frame.score[:-1], "oops"]))


def test_a_report_shows_in_a_notebook_with_names_as_text(em, tmp_path):
    report = em.audit(trials().replace("=001", "<script>x</script>"), csv="speakers.csv")
    assert report.written == ["speakers.csv"]
    assert "<svg" in report.html
    assert "<script>x" not in report.html
    assert html.escape(report.html) in report._repr_html_()
    report.save("page.html")
    assert (tmp_path / "page.html").read_text() == report.html
    assert em.audit(trials(), report=False)._repr_html_() is None
    assert em.draw(voice("June"), what="spectrogram")._repr_svg_().startswith("<svg")


@pytest.mark.parametrize("seed", range(5))
def test_metrics_agree_with_counting(em, seed):
    random = np.random.default_rng(seed)
    labels = random.random(400) < 0.3
    scores = np.round(random.normal(size=400) + 2 * labels, seed)
    above = scores[labels, None] - scores[~labels]
    found = em.metrics(scores, labels)
    assert found.auc == pytest.approx(np.mean(above > 0) + np.mean(above == 0) / 2)
    assert found == em.audit({"score": scores, "label": labels}, intervals=False, report=False).detection
    for spelled in (labels.astype(int), 2 * labels - 1, np.where(labels, "target", "nontarget"), pd.Series(labels)):
        assert em.eer(scores.astype("float32"), spelled) == found.eer_interpolated
    assert em.eer(-scores, labels, direction="lower") == found.eer_interpolated


def test_metrics_refuse_what_would_mislead(em):
    for scores, labels, cause in [
        ([0, 1, 2], [1, 0, 0], "`direction` lower"),
        ([0, 1, 2], [0, 1, 2], "labels have to be"),
        ([0, 1], [0, 1, 1], "shape"),
        ([0, np.nan], [0, 1], "no scored target"),
    ]:
        with pytest.raises(ValueError, match=cause):
            em.eer(scores, labels)
    with pytest.warns(em.EarmarkWarning, match="1 trial with no finite score"):
        assert em.eer([0, 1, np.nan], [0, 1, 0]) == 0


def test_a_corpus_goes_from_training_to_difficulty_without_a_table_on_disk(em, earmark, small_corpus, tmp_path):
    train, test = (pd.read_table(small_corpus / f"{name}.tsv") for name in ("train", "test"))
    sizes = {name: SMALL[name] for name in ("mixtures", "iterations", "cohort")}
    em.train("gmm", train, out="own.earmark", calibration=False, where={"handset": ["a", "b"]}, **sizes)
    options = [word for name, size in sizes.items() for word in (f"--{name}", size)]
    earmark(
        "train", "gmm", "--manifest", small_corpus / "train.tsv", "--out", "cli.earmark", "--no-calibration", *options
    )
    assert (tmp_path / "own.earmark").read_bytes() == (tmp_path / "cli.earmark").read_bytes()
    with pytest.raises(em.InputError, match="mixturs"):
        em.train("gmm", train, out="own.earmark", mixturs=4)

    scores = em.score(test)
    earmark("score", "--manifest", small_corpus / "test.tsv", "--out", "scores.tsv")
    pd.testing.assert_frame_equal(
        pd.DataFrame(scores).drop(columns="note"), pd.read_table("scores.tsv").drop(columns="note")
    )
    vectors = em.embed(manifest=test)
    listed = em.score(test, embeddings=7 * vectors, raw=True, trials=[{"enroll": test.path[0], "test": test.path[9]}])
    assert listed["score"] == pytest.approx(em.score(test, embeddings=vectors, raw=True)["score"][8], abs=1e-4)
    assert em.calibrate_scores(scores, column="score", out="own.fusion").trials == len(scores["score"])

    measures = em.measures(manifest=test, per_speaker=True)
    pairs = em.difficulty.pairs(measures=measures, scores=scores, same_sex=True, share=0.1)
    assert (pairs.speakers, pairs.same_sex, "<svg" in pairs.html) == (12, True, True)
    assert em.difficulty.predict(test) == earmark("difficulty", "predict", "--manifest", small_corpus / "test.tsv")


def test_calls_are_screened_and_reviewed(em, earmark, small_corpus, tmp_path):
    calls = pd.read_table(small_corpus / "train.tsv")
    em.enroll("June", [voice("June", n) for n in range(3)])
    em.watch.set(manifest=calls[~calls.speaker.str.startswith("June")], budget=10, calls=100, one_voice=True)
    (alert,) = em.watch.screen(voice("June", 3), date=2026).alerts
    assert em.watch.status() == earmark("watch", "status")
    assert em.review.queue().alerts == [alert]
    em.review.save(alert.id, "both.wav")
    assert (tmp_path / "both.wav").read_bytes().startswith(b"RIFF")
    em.review.verdict(alert.id, "same")
    assert em.review.export("verdicts.tsv")
    assert "target" in (tmp_path / "verdicts.tsv").read_text()
    em.review.clear()
    with pytest.raises(em.InputError):
        em.review.save(alert.id, "gone.wav")
