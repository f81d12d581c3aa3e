"""A running answer."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING, Unpack

from earmark import _native
from earmark._call import native_arguments, parse_result
from earmark._inputs import Audio
from earmark.errors import InputError
from earmark.options import Listening
from earmark.results import Answer

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class Listener:
    """Who is speaking in a stream of mono samples at `rate`? `name` stands for the stream in the log.

    Each answer has `decision`, `speaker`, `llr`, `reason` and `seconds`. The false-accept rate is for each minute.
    """

    def __init__(self, rate: int, *, name: str = "stream", **options: Unpack[Listening]) -> None:
        self._rate = rate
        self._model = options.get("model")
        self._turn = threading.Lock()
        self._stream = _native.LiveSession(rate, native_arguments("Listener", Listening, options, {"source": name}))

    def feed(self, samples: ArrayLike) -> list[Answer]:
        """Takes a piece of any length, and gives the answers that it completes: about one each second."""
        array = Audio(samples, self._rate).samples
        if array.ndim == 2 and 1 not in array.shape:
            raise InputError("a Listener takes one channel; make one for each")
        full_scale = 2.0 ** (8 * array.itemsize - 1) if array.dtype.kind == "i" else 1
        with self._turn:
            answers = self._stream.feed((array.ravel() / full_scale).astype("float32", copy=False))
        return [Answer(parse_result(one)) for one in answers]

    def finish(self) -> Answer:
        """One last answer, which takes in whatever came after the one before."""
        with self._turn:
            return Answer(parse_result(self._stream.finish()))
