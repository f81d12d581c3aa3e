"""Who was recognized, and when."""

from __future__ import annotations

from typing import Unpack

from earmark._call import call
from earmark._inputs import Date, File
from earmark.options import Stored
from earmark.results import Result


def read(
    *,
    name: str | None = None,
    since: Date | None = None,
    until: Date | None = None,
    days: bool | None = None,
    limit: int | None = None,
    csv: File | None = None,
    **options: Unpack[Stored],
) -> Result:
    """Its `entries`, or with `days` the first and last time for each person and day. `until` is included.

    `limit` keeps the latest rows. With `csv`, they are written there for a spreadsheet instead.
    """
    own = {"name": name, "since": since, "until": until, "days": days, "limit": limit, "out": csv}
    return call("log.read" if csv is None else "log.export", Stored, options, **own)


def clear(*, before: Date | None = None, **options: Unpack[Stored]) -> Result:
    """Removes the entries before that date, or else all, leaving no trace."""
    return call("log.clear", Stored, options, before=before)
