"""The keyword options that several functions share. What is left out, or None, is as on the command line."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from earmark._inputs import Date, File, Tabular, Text
    from earmark._recognizer import Recognizer


class Running(TypedDict, total=False):
    threads: int | None
    """Else every core."""
    progress: Callable[[str, int, int], object] | None
    """Called with the task, what is done and the total, up to ten times a second."""


class _Store(TypedDict, total=False):
    store: File | None
    """Else EARMARK_STORE, else in the user's data folder."""


class _Model(TypedDict, total=False):
    model: File | Recognizer | None
    """A name from `models.list()`, a file from `train` or `calibrate`, or a Recognizer."""


class _Rate(TypedDict, total=False):
    false_accept: float | None
    """The share of strangers that may be matched; else 0.001."""


class _Sound(TypedDict, total=False):
    channel: int | None
    """Use only this channel, from 1."""
    denoise: bool | None
    """Lower steady noise first; else as the model has it."""


class _Batch(TypedDict, total=False):
    where: Mapping[str, object] | None
    """Keep only the manifest's rows with this value, or one of these, in each column."""
    skip_failures: bool
    """Warn of recordings that cannot be used, in place of raising BatchError at the end."""


class Hearing(Running, _Model, _Sound, total=False):
    whole: bool
    """Use all the audio, with no speech detection."""


class _Arrays(_Batch, total=False):
    embeddings: File | ArrayLike | None
    """In place of the audio: a row for each recording, or a .npy or Kaldi .ark file."""


class _Words(TypedDict, total=False):
    transcript: File | Text | Sequence[File | Text] | None
    """The words of each recording, to be judged too."""


class Stored(Running, _Store):
    pass


class Modeled(Running, _Model):
    pass


class Deciding(Running, _Rate):
    pass


class Batched(Running, _Sound, _Batch):
    pass


class Corpus(Hearing, _Arrays):
    pass


class Comparing(Hearing, _Rate, _Words, total=False):
    explain: bool
    """List the words and habits that weighed most."""


class Verifying(Comparing, _Store, total=False):
    date: Date | None
    """When it was recorded: 2020, "2020-04", a date, or "today"."""
    history: bool
    """False leaves no note of a match in the store or its log."""
    renew: bool
    """Let a sure match keep the voiceprint up to date."""
    one_threshold: bool
    """Ask no more of a voice that strangers come near."""


class Identifying(Verifying, _Arrays):
    pass


class StoredCorpus(Corpus, _Store):
    pass


class Enrolling(StoredCorpus, _Words):
    pass


class Moving(Stored, _Model):
    pass


class StoredDeciding(Stored, _Rate):
    pass


class Listening(Moving, _Rate, total=False):
    denoise: bool | None
    date: Date | None
    history: bool


class Scratched(Corpus, total=False):
    scratch: File | None
    """A folder for the finished parts of a long job; else they go beside `out`."""


class Shared(Scratched, total=False):
    scheduler: Any
    """A Dask scheduler's address, or a client or cluster. Its workers have to see the same files."""


class Scoring(Shared, _Rate):
    pass


class _Reading(TypedDict, total=False):
    """How another system's scores are read; docs/score-files.md has the details."""

    key: Tabular | None
    """The trials' labels, if the scores have none."""
    meta: Tabular | Sequence[Tabular] | None
    """A manifest, or a table per speaker, session or recording."""
    column: str | int | None
    """The scores; else llr, else score."""
    direction: Literal["higher", "lower"] | None
    """Which way is more alike."""
    columns: Sequence[str] | None
    key_columns: Sequence[str] | None
    labels: Sequence[object] | None
    """How target and nontarget are spelled."""
    id_pattern: str | None
    """Its first group is the speaker in an id, its second the session."""
    join: Literal["id", "row"] | None
    keep_self_trials: bool


class _Reporting(_Reading, total=False):
    html: File | None
    """Write the page here too."""
    figures: File | None
    """A folder to save each figure in, as SVG."""
    report: bool
    """False draws no page unless `html` asks for one, which is quicker."""


class _Resampling(_Reporting, total=False):
    resamples: int | None
    """For the intervals."""
    seed: int | None


class Auditing(Deciding, _Resampling):
    pass


class Aging(Corpus, _Resampling):
    pass


class Pairing(StoredCorpus, _Reporting):
    pass


class Predicting(StoredCorpus, _Reading, _Rate):
    pass
