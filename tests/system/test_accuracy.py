"""The promises of docs/accuracy.md, on speakers that nothing was fitted to."""

import pytest
from support import WEIGHTS, require

from bench.accuracy import CONDITIONS, MODELS, STATED, Evaluation


@pytest.fixture(scope="module")
def evaluation(shared, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EARMARK_OFFLINE", "1")
        patch.setenv("EARMARK_MODELS", str(require(WEIGHTS).parent))
        yield Evaluation(tmp_path_factory.mktemp("accuracy"))


# The rows where one fixed threshold fails worst. `./dev accuracy` measures them all.
@pytest.mark.parametrize("row", ["Clean", "Both sides by telephone", "Its children under 13"])
@pytest.mark.parametrize("model", MODELS)
def test_the_stated_rate_holds_without_hiding_in_cannot_tell(evaluation, model, row):
    headline = (model, row) == ("campplus", "Clean")
    found = evaluation.measure(model, CONDITIONS[row], every=1 if headline or "children" in row else 2)
    assert found.false_accepts <= 3 * STATED
    assert found.matched >= 0.7 * found.matched_at_best
    assert found.wrongly_rejected <= 0.03
    assert found.cllr - found.min_cllr <= 0.05
    if row == "Clean":
        assert found.eer <= {"campplus": 0.0075, "builtin": 0.045}[model]
    if headline:
        assert found.trials == 835_383
        assert found.matched >= 0.88
        assert found.strangers_rejected >= 0.95


def test_unlabeled_recordings_improve_their_kind_of_voice(evaluation):
    found = evaluation.measure(evaluation.adapted_to_speechocean(), CONDITIONS["speechocean762"])
    assert found.eer <= 0.018
    assert found.false_accepts <= 3 * STATED


def test_the_stated_rate_covers_a_whole_list(evaluation):
    right, wrong, strangers = evaluation.identification(draws=12)
    assert right >= 0.85
    assert max(wrong, strangers) <= 3 * STATED
