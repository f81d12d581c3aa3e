"""The promises of docs/methods.md that are quick enough to check each time. `./dev methods` measures them all."""

import pytest

from bench.corpora import earmark
from bench.methods import Corpus, audit_of, small_groups, zeros_ranked_first


@pytest.fixture(scope="module")
def corpus(shared, tmp_path_factory):
    return Corpus.prepare(tmp_path_factory.mktemp("methods"), faults=("steep",))


def audits_of(corpus, model):
    for trials in corpus.trials.values():
        earmark("score", "--model", model, *trials, "--out", corpus.folder / "scores.tsv")
        yield audit_of(corpus.folder / "scores.tsv")


def test_classical_is_accurate_and_honest_as_trained(corpus):
    earmark("train", "classical", "--manifest", corpus.background, "--out", corpus.folder / "model")
    for audit, most in zip(audits_of(corpus, corpus.folder / "model"), (0.045, 0.1), strict=True):
        assert audit["detection"]["eer_interpolated"] <= most
        assert audit["detection"]["cllr"] - audit["detection"]["min_cllr"] <= 0.05
        assert audit["decisions"]["nontargets"]["match"] <= 0.003


def test_vq_knows_single_words_and_names_no_stranger(corpus):
    assert zeros_ranked_first("vq", corpus.folder) == 8
    first, _, unnamed, _ = small_groups("vq", corpus.clean, corpus.folder, draws=15)
    assert first >= 10 / 12
    assert unnamed >= 0.98
