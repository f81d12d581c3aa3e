"""From a function's keywords to the native module, and back."""

from __future__ import annotations

import json
import re
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from earmark import _native
from earmark._inputs import File, Memory, is_file, listed, spelled
from earmark._recognizer import Recognizer
from earmark.errors import BatchError, EarmarkWarning, Error
from earmark.results import Report, Result, Table

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


_DECODER = json.JSONDecoder(object_hook=Result)


def parse_result(text: str) -> Result:
    result: Result = _DECODER.raw_decode(text)[0]
    return result


def _each(value: object) -> list[str]:
    return [spelled(one) for one in listed(value)]


def _tables(memory: Memory, value: Any) -> list[Any]:
    several = isinstance(value, list | tuple) and not (value and _is_row(value[0]))
    return [memory.table(one) for one in (value if several else [value])]


def _is_row(value: object) -> bool:
    return isinstance(value, Mapping) and all(
        isinstance(one, str) or not hasattr(one, "__len__") for one in value.values()
    )


def _rows(value: Any) -> Any:
    import numpy as np

    return value if is_file(value) else np.ascontiguousarray(value, np.float32)


def _model(value: Any) -> str:
    return value.model if isinstance(value, Recognizer) else spelled(value)


# How each keyword's value is put, where the native module does not take it as it is.
_FORMS: dict[str, Callable[[Memory, Any], Any]] = {
    **dict.fromkeys(("a", "b", "source"), Memory.name),
    **dict.fromkeys(("files", "transcript"), Memory.names),
    **dict.fromkeys(("manifest", "enroll", "trial_list", "scores", "versus", "measures"), Memory.table),
    **dict.fromkeys(("meta", "systems", "others"), _tables),
    **dict.fromkeys(
        ("date", "born", "age", "since", "until", "before", "column", "versus_column", "method", "cut"),
        lambda _, value: spelled(value),
    ),
    **dict.fromkeys(
        ("dates", "only", "cost", "by", "columns", "key_columns", "labels", "balance"), lambda _, value: _each(value)
    ),
    **dict.fromkeys(("names", "recordings"), lambda _, value: listed(value)),
    "key": lambda memory, value: memory.table(value, "label"),
    "embeddings": lambda _, value: _rows(value),
    "model": lambda _, value: _model(value),
    "models": lambda _, value: [_model(one) for one in listed(value)],
    "where": lambda _, value: [f"{column}={one}" for column, values in value.items() for one in _each(values) or [""]],
    "recipe": lambda _, value: {name.replace("_", "-"): spelled(one) for name, one in value.items() if one is not None},
}


def _in_python_terms(message: str) -> str:
    """An option is spelled as a keyword, except in a command that the message quotes."""
    plain, *command = re.split(r"(?=\bearmark [a-z])", message, maxsplit=1)
    keyword = re.sub(r"(?<= )--([a-z][a-z-]+)\b(?![./])", lambda found: f"`{found[1].replace('-', '_')}`", " " + plain)
    return keyword[1:] + "".join(command)


def warn(message: str) -> None:
    """In the name of the caller's own line."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(_in_python_terms(message), EarmarkWarning, stacklevel=level)


def native_arguments(operation: str, kind: Any, options: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    """`kind` is the class of `earmark.options` that lists what `options` may hold."""
    if unknown := options.keys() - kind.__optional_keys__:
        raise TypeError(f"{operation}() got an unexpected keyword argument {min(unknown)!r}")
    memory = Memory()
    arguments = {
        name: _FORMS[name](memory, value) if name in _FORMS else value
        for name, value in {**options, **own}.items()
        if value is not None
    }
    if "date" in options and "date" in arguments:
        arguments["dates"] = [arguments["date"]]
    if memory.sounds:
        arguments["sounds"] = memory.sounds
    if memory.texts:
        arguments["texts"] = memory.texts
    return arguments


class Outcome:
    """One finished operation."""

    def __init__(self, operation: str, kind: Any, options: Mapping[str, Any], /, **own: Any) -> None:
        arguments = native_arguments(operation, kind, options, own)
        try:
            if "scheduler" in arguments:
                from earmark._cluster import call_on_cluster

                text, notices, arrays = call_on_cluster(operation, arguments, options.get("model"))
            else:
                text, notices, arrays = _native.call(operation, arguments)
        except Error as error:
            error.args = (_in_python_terms(str(error)),)
            raise
        for notice in notices:
            warn(notice)
        self.result = parse_result(text)
        self.arrays: list[NDArray[np.float32]] = arrays
        self._skip_failures = options.get("skip_failures")

    def give[T](self, value: T) -> T:
        """`value`, unless some recordings failed."""
        if failures := self.result.get("failures"):
            message = failures[0].error + (f" (and {len(failures) - 1} more failed)" if failures[1:] else "")
            if not self._skip_failures:
                error = BatchError(_in_python_terms(message))
                error.failures, error.result = failures, value
                raise error
            warn(message)
        return value


def call(operation: str, kind: Any, options: Mapping[str, Any], /, **own: Any) -> Result:
    outcome = Outcome(operation, kind, options, **own)
    return outcome.give(outcome.result)


@contextmanager
def scratch_file(name: str, folder: File | None = None) -> Iterator[Path]:
    """For an output that is to be returned."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="earmark-", dir=folder) as own:
        yield Path(own, name)


def call_for_table(operation: str, kind: Any, options: Mapping[str, Any], /, **own: Any) -> Table:
    import numpy as np

    words = {"enroll", "test", "path", "decision", "label", "note", "sex"}
    words |= {side + name for side in ("", "enroll_", "test_") for name in ("speaker", "session", "date", "age")}
    with scratch_file("table.tsv", options.get("scratch")) as out:
        outcome = Outcome(operation, kind, options, **own | {"out": out})
        columns = _native.read_table(out, words)
    for name in words & columns.keys():
        codes, values = columns[name]
        columns[name] = np.array(values, dtype=object)[codes]
    return outcome.give(Table(columns))


def call_for_report(operation: str, kind: Any, options: Mapping[str, Any], /, **own: Any) -> Report:
    def shown(value: Any) -> str:
        plain = (
            all(isinstance(one, str | int | float | Path) for one in value[:9]) if isinstance(value, list) else False
        )
        short = isinstance(value, str | int | float | Path) or (plain and len(value) < 9)
        return repr(spelled(value) if isinstance(value, Path) else value) if short else f"<{type(value).__name__}>"

    public = {"cut": "threshold", "measure": "by", "models": "model"}
    given = (f"{public.get(name, name)}={shown(one)}" for name, one in {**own, **options}.items() if one is not None)
    own["command"] = f"earmark.{operation}({', '.join(given)})"
    with scratch_file("report.html") as page:
        html = options.get("html") or (page if options.get("report", True) else None)
        outcome = Outcome(operation, kind, options, **own, html=html)
        report = Report(outcome.result)
        report.html = Path(html).read_text(encoding="utf-8", errors="replace") if html else None
    report["written"] = [path for path in report.written if path != str(page)]
    return outcome.give(report)
