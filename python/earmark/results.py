"""What comes back. Each result is a dictionary with the keys of the command line's `--json`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from os import PathLike

    from numpy.typing import NDArray


class Result(dict[str, Any]):
    """Its keys are attributes too."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"there is no {name!r}; this result has {', '.join(self)}") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


class Answer(Result):
    """True only for a match. As a string, it is its reason."""

    decision: Literal["match", "no_match", "cannot_tell"]
    llr: float | None
    """Calibrated, natural log; None when there was nothing to compare."""
    score: float | None
    model: str
    reason: str
    false_accept: float
    extrapolated: bool

    def __bool__(self) -> bool:
        return self.decision == "match"

    def __str__(self) -> str:
        return self.reason


class Identity(Answer):
    """Who one voice is, if anyone."""

    speaker: str | None
    """None unless it is a match."""
    file: str
    channel: int | None
    candidates: list[Result]
    """The likeliest first, each with `speaker`, `llr` and `score`."""


class Report(Result):
    """A notebook shows it as its page. As a string, it is its findings."""

    findings: list[str]
    cautions: list[str]
    html: str | None = None
    """The page; None after `report=False`."""

    def __str__(self) -> str:
        return "\n".join(self.findings + self.cautions)

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the page."""
        from pathlib import Path

        if self.html is None:
            raise ValueError("this report has no page, as report=False was given")
        Path(path).write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str | None:
        from html import escape

        # The frame keeps the page's styles and script apart from the notebook's.
        frame = '<iframe sandbox="allow-scripts" style="width:100%;height:80vh;border:0" srcdoc="{}"></iframe>'
        return self.html and frame.format(escape(self.html))


class Table(dict[str, "NDArray[Any]"]):
    """Columns by name. `pandas.DataFrame(table)` makes a data frame of it, and `audit` takes it as it is."""


class Figure(str):
    """SVG, which a notebook shows."""

    def _repr_svg_(self) -> str:
        return str(self)
