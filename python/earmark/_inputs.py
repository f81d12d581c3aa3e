"""What goes in, and its forms for the native module. NumPy is imported late, so that the command starts quickly."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypeIs

from earmark.errors import InputError

if TYPE_CHECKING:
    import datetime

    from numpy.typing import ArrayLike, NDArray

type File = str | os.PathLike[str]
type Date = str | int | datetime.date
type Source = File | Audio | Text | tuple[ArrayLike, int]
type Sources = Source | Iterable[Source]
type Tabular = Any
"""A file, a data frame, a mapping of columns, or a list of rows."""


class Audio:
    """Samples in memory, with their rate in Hz. A plain `(samples, rate)` pair serves as well.

    Floats run from -1 to 1; int16 and int32 over their whole range. Of two dimensions, the shorter is the channels.
    Contiguous samples are not copied. Results and the store know it by `name`.
    """

    def __init__(self, samples: ArrayLike, rate: int, *, name: str | None = None) -> None:
        import numpy as np

        array = np.asarray(samples)
        if array.ndim not in (1, 2) or array.dtype.char not in "hiefd":
            raise InputError(
                f"samples have one or two dimensions of floats, int16 or int32, and these have {array.ndim} of "
                f"{array.dtype}"
            )
        if not 0 < rate < 2**31 or rate != int(rate):
            raise InputError(f"the rate is {rate}, and has to be a whole number of samples a second")
        if array.dtype.char == "e" or not array.dtype.isnative:
            array = array.astype(np.promote_types(array.dtype, "h").newbyteorder("="))
        self.samples: NDArray[Any] = np.ascontiguousarray(array.T if array.flags.f_contiguous else array)
        self.rate = int(rate)
        self.name = name


class Text:
    """Words in memory, where a string would be taken for a file's name."""

    def __init__(self, words: str, *, name: str | None = None) -> None:
        self.words = words
        self.name = name


def is_file(value: object) -> TypeIs[File]:
    return isinstance(value, str) or hasattr(value, "__fspath__")


def is_pair(value: object) -> bool:
    return (
        isinstance(value, tuple) and len(value) == 2 and hasattr(value[1], "real") and not getattr(value[1], "ndim", 0)
    )


def is_one_source(value: object) -> bool:
    # An array is no source, but is refused as one.
    is_array = getattr(getattr(value, "dtype", None), "kind", "f") not in "OU" and hasattr(value, "dtype")
    return (
        is_file(value)
        or is_pair(value)
        or is_array
        or isinstance(value, bytes | io.IOBase)
        or not isinstance(value, Iterable)
    )


def gathered(sources: Any) -> Any:
    """With an iterator run through, so that an empty batch can be told."""
    return list(sources) if isinstance(sources, Iterator) and not is_one_source(sources) else sources


def is_empty(sources: object) -> bool:
    return isinstance(sources, list | tuple) and not sources


def listed(value: Any) -> list[Any]:
    """One value, or several."""
    return [value] if is_file(value) or not isinstance(value, Iterable) else list(value)


def spelled(value: object) -> str:
    """As the command line would take it."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple):
        return ",".join(map(spelled, value))
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


class Memory:
    """One call's sounds and texts, by the names that stand for them."""

    def __init__(self) -> None:
        self.sounds: dict[str, tuple[NDArray[Any], int]] = {}
        self.texts: dict[str, str] = {}
        self._named: dict[str, object] = {}

    def name(self, source: Any) -> File:
        if is_file(source):
            return source
        if is_pair(source):
            source = Audio(*source)
        if not isinstance(source, Audio | Text):
            raise TypeError(f"a source is a path, (samples, rate), Audio or Text, and not {type(source).__name__}")
        name = source.name or f"<{type(source).__name__.lower()} {len(self._named) + 1}>"
        if self._named.setdefault(os.path.normpath(name), source) is not source:
            raise InputError(f"two sources are called {name!r}; give each a name of its own")
        if isinstance(source, Audio):
            self.sounds[name] = (source.samples, source.rate)
        else:
            self.texts[name] = source.words
        return name

    def names(self, sources: Any) -> list[File]:
        if hasattr(sources, "columns") or isinstance(sources, Mapping):
            raise TypeError("a table of recordings is given as `manifest=`")
        return [self.name(one) for one in ([sources] if is_one_source(sources) else sources)]

    def table(self, value: Tabular, lone_column: str = "score") -> File | dict[str, Any]:
        """A bare array is one column."""
        if is_file(value):
            return value
        if isinstance(value, list | tuple) and value and isinstance(value[0], Mapping):
            value = {title: [row.get(title) for row in value] for title in dict.fromkeys(k for r in value for k in r)}
        elif hasattr(value, "index") and hasattr(value, "columns") and any(value.index.names):
            value = value.reset_index(drop=set(value.index.names) <= set(value.columns))
        titles = getattr(value, "column_names", None) or getattr(value, "columns", None)
        if isinstance(value, Mapping):
            titles = list(value)
        elif titles is None:
            titles = getattr(getattr(value, "dtype", None), "names", None)
        if titles is None:
            return {lone_column: self._column(lone_column, value)}
        return {str(title): self._column(str(title), value[title]) for title in titles}

    def _column(self, title: str, values: Any) -> NDArray[Any] | list[Any]:
        import numpy as np

        if title.lower() in ("path", "transcript"):
            return [self.name(one) if isinstance(one, Audio | Text | tuple) else one for one in values]
        # NumPy would spell a NaN among strings as a word.
        is_words = isinstance(values, list) and any(isinstance(one, str) for one in values)
        array = np.asarray(values, dtype=object if is_words else None)
        if array.ndim != 1:
            raise InputError(f"the column {title!r} has {array.ndim} dimensions, and has to have one")
        if array.dtype.kind == "f":
            return np.ascontiguousarray(array, np.float64)
        if np.can_cast(array.dtype, np.int64):
            return np.ascontiguousarray(array, np.int64)
        return list((array.astype("datetime64[D]") if array.dtype.kind == "M" else array).tolist())
