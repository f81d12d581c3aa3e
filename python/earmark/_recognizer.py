"""Anyone's embeddings as a recognizer."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from earmark import _native

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from earmark._inputs import File


class Recognizer:
    """A function that embeds speech, to be given as any function's `model`.

    `function` takes a quarter of a second to a minute of speech, as mono float32 at 16 kHz, and returns one vector.
    It is called from several threads: one at a time, unless `threadsafe`. It is tried here on a fixed sound, so that
    stores and model files can tell it from another function of the same `name`.

    Without `calibration`, a file that `calibrate` or `train` made for it, it scores and ranks but never decides.
    """

    def __init__(
        self,
        function: Callable[[NDArray[np.float32]], ArrayLike],
        *,
        name: str,
        calibration: File | None = None,
        threadsafe: bool = False,
    ) -> None:
        import numpy as np

        turn = nullcontext() if threadsafe else threading.Lock()

        def embed(speech: NDArray[np.float32]) -> NDArray[np.float32]:
            with turn:
                vector = np.array(function(speech[0]), np.float32, order="C").squeeze()
            if vector.ndim != 1:
                raise ValueError(f"{name} has to return one vector, and not an array of shape {vector.shape}")
            return vector

        self.name = name
        self.calibration = None if calibration is None else Path(calibration).absolute()
        self._network = _native.outside_network(name, embed)
        self._remake = partial(Recognizer, function, name=name, calibration=self.calibration, threadsafe=threadsafe)

    @property
    def model(self) -> str:
        """As results and stores name it."""
        return str(self.calibration or self._network.id)

    def __repr__(self) -> str:
        return f"<Recognizer {self.name!r}, {self.calibration or 'not calibrated'}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return self._remake, ()
