import pytest
from support import PEOPLE, read_table, voice

from bench.corpora import read_rows, write_table


def test_a_few_voices_make_no_cohort(earmark, tmp_path):
    (tmp_path / "few.tsv").write_text("\n".join(["path", *(str(voice(p, n)) for p in PEOPLE for n in range(4))]))
    assert "at least 10 different voices" in earmark.error("calibrate", "--manifest", "few.tsv", "--out", "few.earmark")
    assert not (tmp_path / "few.earmark").exists()


@pytest.fixture
def readers(shared, tmp_path):
    """Manifests of two sets of twenty people, neither known to the shipped calibrations."""
    rows = read_rows("librispeech")[::6]
    speakers = sorted({row["speaker"] for row in rows})
    halves = {"ours": speakers[:40:2], "others": speakers[1:40:2]}
    return [
        write_table(tmp_path / f"{name}.tsv", [r for r in rows if r["speaker"] in half])
        for name, half in halves.items()
    ]


@pytest.mark.parametrize("options", [[], ["--unlabeled"]])
def test_a_small_calibration_stays_honest_and_useful(campplus, readers, options):
    made = campplus("calibrate", "--manifest", readers[0], "--out", "ours.earmark", *options)
    assert made["fitted_speakers"] == (0 if options else 20)
    assert not made["vouched"]
    assert (campplus.folder / "ours.earmark").stat().st_mode & 0o777 == 0o600
    for manifest in readers:
        scored = campplus.run("score", "--model", "ours.earmark", "--manifest", manifest, "--out", "scores.tsv")
        assert ("too good" in scored.err) == (manifest == readers[0] and not options)
        decisions = campplus("audit", "scores.tsv")["decisions"]
        assert decisions["nontargets"]["match"] <= 0.003
        assert decisions["targets"]["match"] >= 0.85

    # Enrollments outlive a calibration, and a damaged one is refused.
    campplus("enroll", "June", voice("June"), "--no-audio")
    assert campplus("verify", "June", voice("June", 1), "--model", "ours.earmark")["model"] == "ours.earmark"
    model = campplus.folder / "ours.earmark"
    model.write_bytes(model.read_bytes()[:-100])
    assert "ours.earmark" in campplus.error("verify", "June", voice("June", 1), "--model", model)


def test_a_longer_list_raises_the_threshold(campplus, shared, tmp_path):
    """Some recordings that `verify` would match are not enough to pick one person out of forty."""
    rows = read_rows("librispeech")
    first = {row["speaker"]: row for row in reversed(rows)}
    tests = [row for row in rows[::4] if row["session"] != first[row["speaker"]]["session"]]
    campplus("enroll", "--manifest", write_table(tmp_path / "list.tsv", list(first.values())))
    write_table(
        tmp_path / "trials.tsv",
        [{"enroll": first[r["speaker"]]["path"], "test": r["path"]} for r in tests],
        ("enroll", "test"),
    )
    manifest = write_table(tmp_path / "all.tsv", rows)
    campplus("score", "--manifest", manifest, "--trials", "trials.tsv", "--out", "scores.tsv")
    verified = {row["test"] for row in read_table(tmp_path / "scores.tsv") if row["decision"] == "match"}
    results = campplus("identify", *(row["path"] for row in tests))["results"]
    assert {result["file"] for result in results if result["speaker"]} < verified
