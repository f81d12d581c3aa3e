"""Each message names the file or option at fault, the cause and, where there is one, the remedy."""

from typing import Any


class Error(Exception):
    """Any of Earmark's errors."""


class InputError(Error, ValueError):
    """A recording, table or option that the caller has to mend."""


class ModelError(Error):
    """Weights or a model that are missing, damaged or do not fit."""


class StoreError(Error):
    """A store that is damaged or busy."""


class FileError(Error, OSError):
    """The operating system refused to read or write."""


class BatchError(InputError):
    """Some recordings of a batch could not be used. The rest were, and `result` is what would have been returned."""

    failures: list[Any]
    """Each has `file` and `error`."""
    result: Any


class EarmarkWarning(UserWarning):
    """What the command line would note on standard error."""
