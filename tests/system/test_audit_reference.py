"""Other systems' real score files, against figures that were worked out elsewhere."""

import json

import pytest

VOX_META = ("--meta", "../voxceleb1-meta/vox1_meta.csv", "--meta", "../voxceleb1-meta/video_age.csv")
ASVSPOOF = ("--key", "ASVspoof2019.LA.asv.dev.gi.trl.txt", "--meta", "utt2spk")
FILES = {
    "voxsrc21-val/scores.txt": ("--key", "trials.txt", *VOX_META),
    "vox1o-ivector/plda_scores": ("--key", "trials", *VOX_META),
    "vox1o-ivector/cosine_scores": ("--key", "trials", *VOX_META),
    "asvspoof19-dev/ASVspoof2019.LA.asv.dev.gi.trl.scores.txt": ASVSPOOF,
    "asvspoof19-dev/dev_scores_label.csv": ASVSPOOF,
    "bob-formats/scores-nonorm-dev": ("--direction", "higher"),
    "bob-formats/scores-nonorm-fivecol-dev": ("--direction", "higher"),
}


@pytest.fixture
def audit(earmark, shared):
    def run(name, *options):
        path = shared / "scores" / name
        earmark.folder = path.parent
        return earmark("audit", path.name, *options)

    return run


def leaves(value, path=()):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from leaves(inner, (*path, key))
    else:
        yield path, value


@pytest.mark.parametrize("name", FILES)
def test_every_reference_value_is_reproduced(audit, shared, name):
    path = shared / "scores" / name
    expected = json.loads((path.parent / "expected.json").read_text())[path.name]
    expected.pop("aging", None)
    found = dict(leaves(audit(name, *FILES[name])))
    wanted = dict(leaves(expected))
    assert len(wanted) >= 53
    assert {key: found[key] for key in wanted} == {
        key: pytest.approx(value, rel=1e-6, abs=0) if isinstance(value, float) else value
        for key, value in wanted.items()
    }


@pytest.mark.sanitized
def test_distances_are_named_and_then_read_the_right_way(earmark, audit, shared):
    assert "--direction lower" in earmark.error("audit", shared / "scores/bob-formats/scores-nonorm-dev")
    detection = audit("bob-formats/scores-nonorm-dev", "--direction", "lower")["detection"]
    assert detection["eer_interpolated"] == pytest.approx(0.16)
    assert detection["eer_rocch"] == pytest.approx(0.15357, abs=1e-5)
    assert detection["eer_threshold"] > 0


def test_the_checks_find_what_the_lists_are_known_for(audit):
    assert audit("vox1o-ivector/plda_scores", "--key", "trials")["checks"]["same_session_targets"] == 2060
    alone = audit("asvspoof19-dev/dev_scores_label.csv")
    assert alone["checks"]["other_labels"] == {"0.0": 22296}
    assert alone["detection"]["eer_interpolated"] == pytest.approx(0.018550624)
    assert "speakers" not in alone
    assert any("speakers are not known" in caution for caution in alone["cautions"])


def test_voxceleb_scores_need_no_key(audit):
    assert audit("voxsrc21-val/scores.txt")["detection"]["eer_interpolated"] == pytest.approx(0.0517652)


def test_plda_is_shown_to_beat_cosine(audit):
    result = audit("vox1o-ivector/plda_scores", "cosine_scores", "--key", "trials", "--only", "detection")
    difference = result["comparison"]["difference"]
    assert difference["eer_interpolated"] == pytest.approx(0.1560445 - 0.0565217, abs=1e-6)
    low, high = difference["ci95"]["eer_interpolated"]
    assert 0 < low < difference["eer_interpolated"] < high
