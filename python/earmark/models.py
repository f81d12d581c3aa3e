"""What can be used, and its download."""

from __future__ import annotations

import builtins
from typing import Unpack

from earmark._call import call
from earmark.options import Running
from earmark.results import Result


def list() -> builtins.list[Result]:
    """Each has `name`, `summary`, `license`, `default` and `downloaded`."""
    return [*call("models.list", Running, {}).models]


def get(name: str | None = None, **options: Unpack[Running]) -> Result:
    """Downloads a model's weights, or else the default's, unless they are there and intact."""
    return Result(call("models.get", Running, options, name=name).models[0])
