"""Foresee difficult speakers and pairs, in a manifest or else the store."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, Unpack

from earmark._call import call, call_for_report
from earmark._inputs import File, Tabular
from earmark.options import Pairing, Predicting
from earmark.results import Report, Result


def pairs(
    manifest: Tabular | None = None,
    *,
    measures: Tabular | None = None,
    scores: Tabular | None = None,
    others: Sequence[Tabular] | None = None,
    by: str | None = None,
    top: int | None = None,
    share: float | None = None,
    same_sex: bool | None = None,
    out: File | None = None,
    trials: File | None = None,
    **options: Unpack[Pairing],
) -> Report:
    """Which people will be taken for each other? `measures`, from `earmark.measures`, stands in for their audio.

    It lists the `top` pairs `by` one measure, and checks the ranking against `scores` and `others`. `out` gets the most
    similar `share` of pairs, and `trials` a hard list of their recordings.
    """
    given = {"manifest": manifest, "measures": measures, "scores": scores, "others": others}
    own = {"measure": by, "top": top, "share": share, "same_sex": same_sex, "out": out, "trials": trials}
    return call_for_report("difficulty.pairs", Pairing, options, **given, **own)


def train(
    manifest: Tabular | None = None,
    *,
    scores: Tabular,
    out: File,
    share: float | None = None,
    per_sex: bool | None = None,
    preset: Literal["stoll"] | None = None,
    kernel: Literal["linear", "quadratic", "cubic"] | None = None,
    statistics: Literal["measures", "spectrum", "cepstra"] | None = None,
    rank: bool | None = None,
    **options: Unpack[Predicting],
) -> Result:
    """Learns from a system's `scores` whom it finds difficult, and writes the predictor to `out`.

    That `share` of the speakers counts as difficult, and as many as easy. The last three options are for the preset.
    """
    svm = {"preset": preset, "kernel": kernel, "statistics": statistics, "rank": rank}
    own = {"manifest": manifest, "scores": scores, "out": out, "share": share, "per_sex": per_sex}
    return call("difficulty.train", Predicting, options, **own, **svm)


def predict(
    manifest: Tabular | None = None,
    *,
    predictor: File | None = None,
    threshold: float | None = None,
    scores: Tabular | None = None,
    **options: Unpack[Predicting],
) -> Result:
    """Its `speakers` each have `as_target` and `as_impostor`, from 0 to 1; from `threshold` up, they are difficult.

    `predictor` is from `train`; without one, it goes by the speakers alone. `scores` check the prediction.
    """
    own = {"manifest": manifest, "predictor": predictor, "threshold": threshold, "scores": scores}
    return call("difficulty.predict", Predicting, options, **own)
