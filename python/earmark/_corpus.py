"""Embedding, scoring, training and calibrating."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Unpack, overload

from earmark._call import Outcome, call, call_for_table
from earmark._inputs import File, Sources, Tabular, is_one_source
from earmark._recognizer import Recognizer
from earmark.errors import InputError
from earmark.options import Scoring, Scratched, Shared
from earmark.results import Result, Table

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@overload
def embed(
    sources: Sources | None = None, *, manifest: Tabular | None = None, out: None = None, **options: Unpack[Shared]
) -> NDArray[np.float32]: ...
@overload
def embed(
    sources: Sources | None = None, *, manifest: Tabular | None = None, out: File, **options: Unpack[Shared]
) -> Result: ...
def embed(
    sources: Sources | None = None,
    *,
    manifest: Tabular | None = None,
    out: File | None = None,
    **options: Unpack[Shared],
) -> NDArray[np.float32] | Result:
    """One source's embedding, or a row for each of several, in order. A recording that fails is a row of zeros.

    With `out`, a .npy or Kaldi .ark file, they are written there instead.
    """
    outcome = Outcome("embed", Shared, options, files=sources, manifest=manifest, out=out)
    if out is not None:
        return outcome.give(outcome.result)
    return outcome.give(outcome.arrays[0][0] if manifest is None and is_one_source(sources) else outcome.arrays[0])


@overload
def score(
    manifest: Tabular,
    *,
    enroll: Tabular | None = None,
    trials: Tabular | None = None,
    same_session: bool | None = None,
    raw: bool | None = None,
    out: None = None,
    **options: Unpack[Scoring],
) -> Table: ...
@overload
def score(manifest: Tabular, *, out: File, **options: Any) -> Result: ...
def score(
    manifest: Tabular, *, trials: Tabular | None = None, out: File | None = None, **options: Any
) -> Table | Result:
    """Scores every pair of recordings from different sessions, as the columns of a score file, or into `out`.

    `trials` is a table of `enroll` and `test` to score instead, and `enroll` one of `model` and `path`.
    `same_session` keeps pairs from one session. `raw` gives only `enroll`, `test` and `score`, which is quicker.
    """
    own = {name: options.pop(name, None) for name in ("enroll", "same_session", "raw")}
    if out is None and options.get("scheduler") is not None:
        raise InputError("workers share nothing but files, so a scheduler takes `out`")
    run = call_for_table if out is None else call
    return run("score", Scoring, options, manifest=manifest, trial_list=trials, out=out, **own)


def train(
    method: File,
    manifest: Tabular,
    *,
    out: File,
    balance: str | Sequence[str] | None = None,
    calibration: bool | None = None,
    same_session: bool | None = None,
    **options: Any,
) -> Result:
    """Builds a recognizer from your own recordings or texts, and writes it to `out`, which then serves as `model`.

    `method` is one that `earmark train --help` lists, or a recipe's file. Beside `options.Shared`, the options are
    those of the recipe and the front end, such as `mixtures=512` or `augment=["noise", "speed"]`. `balance` gives each
    value of these columns equal weight. `calibration=False` holds nobody out; the model then only scores and ranks.
    """
    recipe = {name: options.pop(name) for name in options.keys() - Shared.__optional_keys__}
    own = {"balance": balance, "calibration": calibration, "same_session": same_session}
    return call("train", Shared, options, method=method, manifest=manifest, out=out, recipe=recipe, **own)


def calibrate(
    manifest: Tabular,
    *,
    out: File,
    fuse: Sequence[File | Recognizer] | None = None,
    unlabeled: bool | None = None,
    same_session: bool | None = None,
    norm: str | None = None,
    norm_column: str | None = None,
    cohort: int | None = None,
    **options: Unpack[Scratched],
) -> Result:
    """Fits `model` to your own recordings, or makes one model of those in `fuse`, and writes it to `out`.

    `unlabeled` ignores the manifest's speakers. `norm` is none, z, t, zt, s, adaptive, h or f, on `cohort` recordings.
    """
    if fuse and options.get("model"):
        raise InputError("give either `model` or `fuse`")
    own = {"models": fuse, "unlabeled": unlabeled, "same_session": same_session}
    recipe = {"norm": norm, "norm_column": norm_column, "cohort": cohort}
    return call("calibrate", Scratched, options, manifest=manifest, out=out, recipe=recipe, **own)
