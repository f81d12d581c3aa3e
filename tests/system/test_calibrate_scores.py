import numpy as np
import pytest
from scipy.stats import norm
from support import read_table
from training_support import columns_of


@pytest.fixture
def systems(tmp_path):
    """A voice score with d' of 2, and an independent fingerprint distance with d' of 1.5, in another order and form."""
    random = np.random.default_rng(1)
    same = random.random(30_000) < 0.3
    voice, finger = 2 * same + random.normal(size=len(same)), 1.5 * same + random.normal(size=len(same))
    ids = [(f"e{i}", f"t{i}") for i in range(len(same))]
    (tmp_path / "voice.txt").write_text("".join(f"{e} {t} {score}\n" for (e, t), score in zip(ids, voice, strict=True)))
    lines = [f"{e},{t},{900 - 40 * score}\n" for (e, t), score in zip(ids, finger, strict=True)]
    (tmp_path / "finger.csv").write_text("enroll,test,score\n" + "".join(reversed(lines)))
    (tmp_path / "some.csv").write_text("enroll,test,score\n" + "".join(lines[100:]))
    (tmp_path / "key").write_text(
        "".join(f"{e} {t} {'target' if s else 'nontarget'}\n" for (e, t), s in zip(ids, same, strict=True))
    )
    return 2 * voice - 2, 1.5 * finger - 1.125


def ratios(earmark, *arguments):
    earmark("calibrate", *arguments, "--out", "ratios.tsv")
    return columns_of(read_table(earmark.folder / "ratios.tsv"), "llr")[0]


@pytest.mark.sanitized
def test_one_systems_scores_become_its_true_ratios(earmark, systems):
    assert abs(ratios(earmark, "voice.txt", "--key", "key") - systems[0]).mean() < 0.06
    detection = earmark("audit", "ratios.tsv", "--only", "detection", "--no-intervals")["detection"]
    assert detection["cllr"] - detection["min_cllr"] < 0.01


def test_a_fusion_with_another_biometric_reaches_the_theoretical_error(earmark, systems):
    fitted = earmark("calibrate", "voice.txt", "finger.csv", "--key", "key", "--out", "fusion")
    assert fitted["eer"] == pytest.approx(norm.cdf(-2.5 / 2), abs=0.006)
    assert fitted["weights"] == pytest.approx([2, -1.5 / 40], rel=0.05)
    assert abs(ratios(earmark, "voice.txt", "finger.csv", "--apply", "fusion") - sum(systems)).mean() < 0.08
    # Where the fingerprint is missing, the voice speaks alone.
    assert abs(ratios(earmark, "voice.txt", "some.csv", "--apply", "fusion") - systems[0])[:100].mean() < 0.06


@pytest.mark.usefixtures("systems")
def test_mistakes_are_named(earmark, tmp_path):
    earmark("calibrate", "voice.txt", "finger.csv", "--key", "key", "--out", "fusion")
    for arguments, cause in [
        ("finger.csv voice.txt --apply fusion --out a.tsv", "in the order"),
        ("voice.txt --apply fusion --out a.tsv", "takes 2 score files"),
        ("voice.txt --apply key --out a.tsv", "not an Earmark fusion file"),
        ("voice.txt --out a.tsv", "--key"),
        ("voice.txt --key key --out voice.txt", "would be overwritten"),
        ("--out a.tsv", "either --manifest"),
    ]:
        assert cause in earmark.error("calibrate", *arguments.split())
    assert not (tmp_path / "a.tsv").exists()


@pytest.mark.usefixtures("systems")
def test_a_trial_that_the_first_system_did_not_score_keeps_its_ids(earmark, tmp_path):
    earmark("calibrate", "some.csv", "voice.txt", "--key", "key", "--out", "ratios.csv")
    rows = [line.split(",") for line in (tmp_path / "ratios.csv").read_text().splitlines()[1:]]
    assert sorted(row[:2] for row in rows) == sorted([f"e{i}", f"t{i}"] for i in range(30_000))
    assert np.isfinite([float(row[2]) for row in rows]).all()
