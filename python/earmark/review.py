"""The watch-list's alerts, and what a listener says of them."""

from __future__ import annotations

from typing import Literal, Unpack

from earmark._call import call
from earmark._inputs import Date, File
from earmark.options import Stored
from earmark.results import Result


def queue(*, done: bool | None = None, limit: int | None = None, **options: Unpack[Stored]) -> Result:
    """Its `alerts` wait in the order to hear them; with `done`, they are those with a verdict, the latest first."""
    return call("review.queue", Stored, options, done=done, limit=limit)


def save(alert: int, out: File, **options: Unpack[Stored]) -> Result:
    """Writes the call, then the enrolled voice, as a WAV file."""
    return call("review.save", Stored, options, alert=alert, out=out)


def verdict(alert: int, verdict: Literal["same", "different", "unsure", "none"], **options: Unpack[Stored]) -> Result:
    """Says whether it is them; "none" puts the alert back in the queue."""
    return call("review.verdict", Stored, options, alert=alert, verdict=verdict)


def export(out: File, **options: Unpack[Stored]) -> Result:
    """Writes the verdicts as a score file, for `audit` and `calibrate_scores`."""
    return call("review.export", Stored, options, out=out)


def clear(*, before: Date | None = None, **options: Unpack[Stored]) -> Result:
    """Removes the calls' audio from the alerts that have a verdict, before that date or else all."""
    return call("review.clear", Stored, options, before=before)
