"""Any system's scores: how good they are, whom they fail, and how they age."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, Unpack

from earmark._call import call, call_for_report
from earmark._inputs import File, Tabular
from earmark.errors import InputError
from earmark.options import Aging, Auditing, Deciding, Running
from earmark.results import Report, Result

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from earmark._recognizer import Recognizer

Direction = Literal["higher", "lower"]


def _is_target(labels: ArrayLike) -> NDArray[Any]:
    import numpy as np

    given = np.asarray(labels)
    if given.dtype.kind == "b":
        return np.ascontiguousarray(given)
    for target, nontarget in [(1, 0), (1, -1), ("target", "nontarget")]:
        targets: NDArray[Any] = np.asarray(given == target)
        if np.count_nonzero(targets) + np.count_nonzero(given == nontarget) == given.size:
            return targets
    raise InputError("labels have to be booleans, 1 and 0, 1 and -1, or 'target' and 'nontarget'")


def metrics(
    scores: ArrayLike,
    labels: ArrayLike,
    *,
    direction: Direction | None = None,
    cost: str | Sequence[str] | None = None,
    **options: Unpack[Deciding],
) -> Result:
    """`eer_interpolated`, `min_dcf`, `cllr`, `min_cllr`, `auc` and the rest of an audit's `detection`.

    `labels` are true, 1 or "target" for the same speaker. Scores that run backward are an error until `direction` says
    which way is more alike. `cost` is a further operating point for DCF, as "PRIOR" or "PRIOR:MISS:FA".
    """
    import numpy as np

    values, targets = np.asarray(scores), _is_target(labels)
    values = np.ascontiguousarray(values, np.float32 if values.dtype == np.float32 else np.float64)
    if values.shape != targets.shape:
        raise InputError(f"the scores have the shape {values.shape}, and the labels {targets.shape}")
    own = {"values": values.ravel(), "targets": targets.ravel(), "direction": direction, "cost": cost}
    detection: Result = call("metrics", Deciding, options, **own).detection
    return detection


def eer(
    scores: ArrayLike, labels: ArrayLike, *, direction: Direction | None = None, **options: Unpack[Deciding]
) -> float:
    """The equal error rate, as a fraction, with the arguments of `metrics`. Tied scores are one step."""
    return float(metrics(scores, labels, direction=direction, **options).eer_interpolated)


def audit(
    scores: Tabular,
    *,
    only: str | Sequence[str] | None = None,
    by: str | Sequence[str] | None = None,
    threshold: float | Literal["eer", "false-accept"] | None = None,
    cost: str | Sequence[str] | None = None,
    intervals: bool | None = None,
    csv: File | None = None,
    versus: Tabular | None = None,
    versus_column: str | int | None = None,
    versus_direction: Direction | None = None,
    **options: Unpack[Auditing],
) -> Report:
    """Whom does a verifier fail, and is that real? `scores` is a file, a data frame, columns by name, or one array.

    `only` names sections: checks, detection, zoo, groups or aging. `by` groups by further columns, as "age=30,45,60".
    Errors are counted at `threshold`. `versus` and `versus_column` are a second system's scores, to compare.
    `csv` gets a row for each speaker.
    """
    own = {"only": only, "by": by, "cut": threshold, "cost": cost, "intervals": intervals, "csv": csv}
    second = {"versus": versus, "versus_column": versus_column, "versus_direction": versus_direction}
    return call_for_report("audit", Auditing, options, scores=scores, **own, **second)


def aging(
    scores: Tabular | None = None,
    *,
    others: Sequence[Tabular] | None = None,
    manifest: Tabular | None = None,
    models: Sequence[File | Recognizer] | None = None,
    explain: bool | None = None,
    **options: Unpack[Aging],
) -> Report:
    """How fast do scores decay as voices age? From dated `scores` and those of `others`, or a dated `manifest`.

    Several `models` are compared on the manifest. `explain=False` does not score it twice more, without the drift in
    pitch and energy.
    """
    own = {"others": others, "manifest": manifest, "models": models, "causes": explain}
    return call_for_report("aging", Aging, options, scores=scores, **own)


def calibrate_scores(
    *systems: Tabular,
    out: File,
    key: Tabular | None = None,
    meta: Tabular | Sequence[Tabular] | None = None,
    column: str | Sequence[str] | None = None,
    apply: File | None = None,
    **options: Unpack[Running],
) -> Result:
    """Turns one system's scores into log likelihood ratios, or fuses those of several.

    `out` gets the calibration; or a table of ratios, if it ends in .tsv or if `apply` names a calibration to use.
    """
    own = {"key": key, "meta": meta, "columns": column, "apply": apply}
    return call("calibrate_scores", Running, options, systems=systems, out=out, **own)
