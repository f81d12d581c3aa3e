"""Screen calls against everyone enrolled, within a budget of alerts."""

from __future__ import annotations

from typing import Unpack

from earmark._call import call
from earmark._inputs import Date, Sources, Tabular
from earmark.options import Stored, StoredCorpus
from earmark.results import Result


def set(
    sources: Sources | None = None,
    *,
    manifest: Tabular | None = None,
    budget: float,
    calls: float,
    one_voice: bool | None = None,
    **options: Unpack[StoredCorpus],
) -> Result:
    """Sets the threshold from a sample of ordinary calls, for `budget` alerts among so many `calls` a day.

    `one_voice` says that each channel holds one person, which is quicker.
    """
    own = {"budget": budget, "calls": calls, "one_voice": one_voice}
    return call("watch.set", StoredCorpus, options, files=sources, manifest=manifest, **own)


def screen(
    sources: Sources | None = None,
    *,
    manifest: Tabular | None = None,
    date: Date | None = None,
    **options: Unpack[StoredCorpus],
) -> Result:
    """Screens calls, and queues the `alerts` that it returns."""
    return call("watch.screen", StoredCorpus, options, files=sources, manifest=manifest, dates=date)


def status(**options: Unpack[Stored]) -> Result:
    """The `plan`, with its threshold and forecast, and how many alerts are `waiting`."""
    return call("watch.status", Stored, options)
