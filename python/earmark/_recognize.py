"""Who is this?"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Unpack

from earmark._call import Outcome, call, warn
from earmark._inputs import Date, Source, Sources, Tabular, gathered, is_empty
from earmark.options import Comparing, Enrolling, Identifying, Verifying
from earmark.results import Answer, Identity, Result


def compare(a: Source, b: Source, *, dates: Sequence[Date] | None = None, **options: Unpack[Comparing]) -> Answer:
    """Are these two recordings, or texts, of one person? It needs no store. `dates` says when each was made."""
    return Answer(call("compare", Comparing, options, a=a, b=b, dates=dates))


def enroll(
    name: str | None = None,
    sources: Sources | None = None,
    *,
    manifest: Tabular | None = None,
    date: Date | None = None,
    born: Date | None = None,
    age: float | None = None,
    keep_audio: bool | None = None,
    force: bool | None = None,
    **options: Unpack[Enrolling],
) -> Result:
    """Adds recordings or texts of a person to the store, or those of everyone in a manifest.

    `date` is when they were made; any two of it, `born` and `age` give the third. After `keep_audio=False` they cannot
    move to another model. `force` adds a recording even if it seems to be someone else.
    """
    own = {"date": date, "born": born, "age": age, "keep_audio": keep_audio, "force": force}
    outcome = Outcome("enroll", Enrolling, options, name=name, files=sources, manifest=manifest, **own)
    for one in outcome.result.warnings:
        warn(one.warning)
    return outcome.give(outcome.result)


def verify(name: str, source: Source, **options: Unpack[Verifying]) -> Answer:
    """Is this the enrolled person? A name that is not enrolled is an InputError."""
    return Answer(call("verify", Verifying, options, name=name, source=source))


def identify(
    sources: Sources | None = None,
    *,
    manifest: Tabular | None = None,
    top: int | None = None,
    timeline: bool | None = None,
    **options: Unpack[Identifying],
) -> list[Identity]:
    """Which enrolled person is this, if any? One answer for each source, or for each channel where they differ.

    Each lists the `top` candidates. With `timeline` there is one for each voice, whose `turns` have `start` and `end`.
    """
    if is_empty(sources := gathered(sources)) and manifest is None:
        return []
    outcome = Outcome("identify", Identifying, options, files=sources, manifest=manifest, top=top, timeline=timeline)
    answers = [Identity(one) for one in outcome.result.results]
    return outcome.give(answers)
