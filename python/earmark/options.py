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


class Stored(Running, total=False):
    store: File | None
    """Else EARMARK_STORE, else in the user's data folder."""


class Modeled(Running, total=False):
    model: File | Recognizer | None
    """A name from `models.list()`, a file from `train` or `calibrate`, or a Recognizer."""


class Deciding(Running, total=False):
    false_accept: float | None
    """The share of strangers that may be matched; else 0.001."""


class Decoding(Running, total=False):
    channel: int | None
    """Use only this channel, from 1."""
    denoise: bool | None
    """Lower steady noise first; else as the model has it."""


class Batched(Decoding, total=False):
    where: Mapping[str, object] | None
    """Keep only the manifest's rows with this value, or one of these, in each column."""
    skip_failures: bool
    """Warn of recordings that cannot be used, in place of raising BatchError at the end."""


class Hearing(Decoding, Modeled, total=False):
    whole: bool
    """Use all the audio, with no speech detection."""


class Corpus(Hearing, Batched, total=False):
    embeddings: File | ArrayLike | None
    """In place of the audio: a row for each recording, or a .npy or Kaldi .ark file."""


class Worded(TypedDict, total=False):
    transcript: File | Text | Sequence[File | Text] | None
    """The words of each recording, to be judged too."""


class Comparing(Hearing, Deciding, Worded, total=False):
    explain: bool
    """List the words and habits that weighed most."""


class Verifying(Comparing, Stored, total=False):
    date: Date | None
    """When it was recorded: 2020, "2020-04", a date, or "today"."""
    history: bool
    """False leaves no note of a match in the store or its log."""
    renew: bool
    """Let a sure match keep the voiceprint up to date."""
    one_threshold: bool
    """Ask no more of a voice that strangers come near."""


class Identifying(Verifying, Corpus, total=False):
    pass


class StoredCorpus(Corpus, Stored, total=False):
    pass


class Enrolling(StoredCorpus, Worded, total=False):
    pass


class Moving(Stored, Modeled, total=False):
    pass


class StoredDeciding(Stored, Deciding, total=False):
    pass


class Listening(Moving, Deciding, total=False):
    denoise: bool | None
    date: Date | None
    history: bool


class Scratched(Corpus, total=False):
    scratch: File | None
    """A folder for the finished parts of a long job; else they go beside `out`."""


class Shared(Scratched, total=False):
    scheduler: Any
    """A Dask scheduler's address, or a client or cluster. Its workers have to see the same files."""


class Scoring(Shared, Deciding, total=False):
    pass


class Reading(Running, total=False):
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


class Reporting(Reading, total=False):
    html: File | None
    """Write the page here too."""
    figures: File | None
    """A folder to save each figure in, as SVG."""
    report: bool
    """False draws no page unless `html` asks for one, which is quicker."""


class Resampling(Reporting, total=False):
    resamples: int | None
    """For the intervals."""
    seed: int | None


class Auditing(Resampling, Deciding, total=False):
    pass


class Aging(Resampling, Corpus, total=False):
    pass


class Pairing(Reporting, StoredCorpus, total=False):
    pass


class Predicting(Reading, StoredCorpus, Deciding, total=False):
    pass
