"""The promises of docs/methods.md that are quick enough to check each time. `./dev methods` measures them all."""

from bench.corpora import SPEECH, earmark, read_rows
from bench.methods import audit_of, small_groups, zeros_ranked_first


def test_a_fresh_gmm_beats_kaldis_and_is_honest_on_other_speakers(shared, tmp_path):
    manifest, model, scores = (
        ("--manifest", SPEECH / "librispeech/manifest.tsv"),
        tmp_path / "model",
        tmp_path / "s.tsv",
    )
    assert earmark("train", "gmm", *manifest, "--where", "split=background", "--out", model)["vouched"]
    assert earmark("score", "--model", model, *manifest, "--where", "split=eval", "--out", scores)["trials"] == 835_383
    audit = audit_of(scores)
    assert audit["detection"]["eer_interpolated"] <= 0.08
    assert audit["detection"]["cllr"] - audit["detection"]["min_cllr"] <= 0.06
    assert audit["decisions"]["nontargets"]["match"] <= 0.003


def test_vq_knows_single_words_and_names_no_stranger(shared, tmp_path):
    assert zeros_ranked_first("vq", tmp_path) == 8
    first, _, unnamed, _ = small_groups("vq", read_rows("librispeech"), tmp_path, draws=15)
    assert first >= 0.7
    assert unnamed >= 0.98
