"""What the front ends make of a recording or a text."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, Unpack

from earmark._call import Outcome, call, call_for_table, scratch_file
from earmark._inputs import File, Source, Sources, Tabular, gathered, is_empty, is_one_source
from earmark.options import Batched, Modeled
from earmark.results import Figure, Table

if TYPE_CHECKING:
    from earmark._recognizer import Recognizer


def _front_end(options: dict[str, Any]) -> dict[str, Any]:
    return {name: options.pop(name) for name in options.keys() - Batched.__optional_keys__}


def features(
    sources: Sources | None = None, *, manifest: Tabular | None = None, out: File | None = None, **options: Any
) -> Any:
    """One source's features as an array with a row for each frame, or a list of those for several.

    `kind` is mfcc (the default), plp, lfcc, lpcc or fbank; or pitch, formants or voice. Beside `options.Batched`, the
    options are the front end's, such as `bands=80` or `deltas=2`, and Kaldi's by default. With `out`, a .npy or Kaldi
    .ark file, they are written there instead.
    """
    if is_empty(sources := gathered(sources)) and manifest is None and out is None:
        return []
    recipe = {"kind": "mfcc"} | _front_end(options)
    outcome = Outcome("features", Batched, options, files=sources, manifest=manifest, out=out, recipe=recipe)
    if out is not None:
        return outcome.give(outcome.result)
    return outcome.give(outcome.arrays[0] if manifest is None and is_one_source(sources) else outcome.arrays)


def measures(
    sources: Sources | None = None,
    *,
    manifest: Tabular | None = None,
    per_speaker: bool | None = None,
    **options: Unpack[Batched],
) -> Table:
    """Pitch, formants, jitter, shimmer and the spectrum's shape: a row for each recording, or `per_speaker`."""
    own = {"recipe": {"kind": "measures"}, "per_speaker": per_speaker}
    return call_for_table("features", Batched, options, files=sources, manifest=manifest, **own)


def draw(
    source: Source | None = None,
    *,
    what: Literal["filters", "spectrogram", "cepstra", "codebook"] = "cepstra",
    words: int | None = None,
    **options: Any,
) -> Figure:
    """A drawing, with the options of `features`. A codebook has so many `words`; the filters need no source."""
    with scratch_file("figure.svg") as out:
        call("features", Batched, options, recipe=_front_end(options), files=source, out=out, draw=what, words=words)
        return Figure(out.read_text(encoding="utf-8"))


def tokens(
    source: Source,
    *,
    kind: str | None = None,
    key_list: File | None = None,
    cues: Literal["words", "times", "intonation"] | None = None,
    model: File | Recognizer | None = None,
) -> list[str]:
    """A text's tokens, as a recognizer of words sees them.

    `kind` is prose (the default), words, characters, letters, keys, lines, pauses or durations; or mixtures, for the
    best of `model`'s in a recording.
    """
    recipe = {"kind": kind or ("keys" if key_list else "prose"), "key_list": key_list, "cues": cues}
    with scratch_file("tokens.txt") as out:
        call("features", Modeled, {"model": model}, files=[source], out=out, recipe=recipe)
        return out.read_text(encoding="utf-8").split()
