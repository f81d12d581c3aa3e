"""Speaker recognition that tells you how sure it is.

    >>> earmark.enroll("Ann", ["monday.wav", "friday.m4a"])
    >>> earmark.identify("call.wav")[0].speaker
    'Ann'

Functions and options have the names of the command line's, and its defaults. They release the GIL.
"""

import os

from earmark import _native, difficulty, log, models, review, speakers, watch
from earmark._audit import aging, audit, calibrate_scores, eer, metrics
from earmark._corpus import calibrate, embed, score, train
from earmark._features import draw, features, measures, tokens
from earmark._inputs import Audio, Text
from earmark._live import Listener
from earmark._recognize import compare, enroll, identify, verify
from earmark._recognizer import Recognizer
from earmark.errors import BatchError, EarmarkWarning, Error, FileError, InputError, ModelError, StoreError
from earmark.results import Answer, Identity, Report, Result, Table

__version__: str = _native.version
__all__ = [
    "Answer",
    "Audio",
    "BatchError",
    "EarmarkWarning",
    "Error",
    "FileError",
    "Identity",
    "InputError",
    "Listener",
    "ModelError",
    "Recognizer",
    "Report",
    "Result",
    "StoreError",
    "Table",
    "Text",
    "aging",
    "audit",
    "calibrate",
    "calibrate_scores",
    "clear_cache",
    "compare",
    "difficulty",
    "draw",
    "eer",
    "embed",
    "enroll",
    "features",
    "identify",
    "log",
    "measures",
    "metrics",
    "models",
    "review",
    "score",
    "speakers",
    "tokens",
    "train",
    "verify",
    "watch",
]


def clear_cache() -> None:
    """Lets go of the models, voiceprints and open stores that are kept between calls."""
    _native.clear_cache()


_native.prepare_process()
# SQLite forbids a child to use or close its parent's connections.
os.register_at_fork(after_in_child=_native.abandon_cache)
