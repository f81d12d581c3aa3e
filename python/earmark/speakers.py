"""The enrolled people. What changes the store returns a `summary`, and counts of `speakers` and `recordings`."""

from __future__ import annotations

import builtins
from collections.abc import Iterable
from typing import Unpack

from earmark._call import call, call_for_table
from earmark._inputs import Date, File, listed
from earmark.errors import InputError
from earmark.options import Moving, Stored, StoredDeciding
from earmark.results import Result, Table


def _some(name: str, values: object) -> builtins.list[object] | None:
    """An empty list, from a filter that kept nothing, must not be taken to mean all."""
    if values is None:
        return None
    if not (chosen := listed(values)):
        raise InputError(f"`{name}` is empty")
    return chosen


def list(**options: Unpack[Stored]) -> builtins.list[Result]:
    """Each has `speaker`, and how many `recordings`, `seconds` and `words`."""
    return [*call("speakers.list", Stored, options).speakers]


def show(name: str, **options: Unpack[Stored]) -> Result:
    """One person's `recordings`, each with its `id`, and their `timeline`."""
    return call("speakers.show", Stored, options, name=name)


def due(date: Date | None = None, **options: Unpack[StoredDeciding]) -> builtins.list[Result]:
    """Who should enroll again by that date, or else today, and their `reasons`."""
    return [*call("speakers.due", StoredDeciding, options, date=date).speakers]


def edit(
    name: str,
    *,
    born: Date | None = None,
    date: Date | None = None,
    recordings: int | Iterable[int] | None = None,
    **options: Unpack[Stored],
) -> Result:
    """Sets a year of birth, or the date of these recordings or else of those that have none. "" removes either."""
    chosen = _some("recordings", recordings)
    return call("speakers.edit", Stored, options, name=name, born=born, date=date, recordings=chosen)


def undo(names: str | Iterable[str] | None = None, *, since: Date | None = None, **options: Unpack[Stored]) -> Result:
    """Takes back what `renew` added, to these people or else to everyone."""
    return call("speakers.undo", Stored, options, names=_some("names", names), since=since)


def rename(old: str, new: str, **options: Unpack[Stored]) -> Result:
    """Changes a name."""
    return call("speakers.rename", Stored, options, old=old, new=new)


def merge(name: str, into: str, *, force: bool | None = None, **options: Unpack[Moving]) -> Result:
    """Moves one name's recordings to another; with `force`, even if the voices clearly differ."""
    return call("speakers.merge", Moving, options, name=name, into=into, force=force)


def forget(
    names: str | Iterable[str], *, recordings: int | Iterable[int] | None = None, **options: Unpack[Stored]
) -> Result:
    """Removes these people, or only these of their recordings, leaving no trace."""
    chosen = _some("recordings", recordings)
    return call("speakers.forget", Stored, options, names=_some("names", names or []), recordings=chosen)


def export(file: File, *, force: bool | None = None, **options: Unpack[Stored]) -> Result:
    """Copies everyone to a file; `force` overwrites it."""
    return call("speakers.export", Stored, options, file=file, force=force)


def import_(file: File, *, force: bool | None = None, **options: Unpack[Moving]) -> Result:
    """Adds everyone from an export; with `force`, even where a name has a clearly different voice here."""
    return call("speakers.import", Moving, options, file=file, force=force)


def reembed(**options: Unpack[Moving]) -> Result:
    """Moves everyone to `model`, or nobody."""
    return call("speakers.reembed", Moving, options)


def score(**options: Unpack[StoredDeciding]) -> Table:
    """Every pair of the enrolled recordings, for `audit`."""
    return call_for_table("speakers.score", StoredDeciding, options)
