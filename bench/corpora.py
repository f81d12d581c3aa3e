"""The shared speech corpora, and running Earmark on them."""

import argparse
import csv
import json
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
EARMARK = Path(os.environ.get("EARMARK_PROGRAM", ROOT / "build/earmark"))
SHARED = ROOT.parent / "shared"
SPEECH = SHARED / "data/speech"

Row = dict[str, str]


def read_rows(corpus: str, split: str = "eval") -> list[Row]:
    """A corpus's manifest, with absolute paths."""
    with (SPEECH / corpus / "manifest.tsv").open() as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [row | {"path": str(SPEECH / corpus / row["path"])} for row in rows if row["split"] == split]


def write_table(path: Path, rows: list[Row], columns: tuple[str, ...] = ("path", "speaker", "session")) -> Path:
    path.write_text(
        "".join("\t".join(cells) + "\n" for cells in [columns, *([row[c] for c in columns] for row in rows)])
    )
    return path


def earmark(*arguments: object) -> Any:  # noqa: ANN401
    """Runs a command that has to succeed, but for recordings in which it finds too little speech. Returns its JSON."""
    done = subprocess.run([EARMARK, *map(str, arguments), "--json"], capture_output=True, text=True, check=False)
    result = json.loads(done.stdout or "{}")
    failures = [failure["error"] for failure in result.get("failures", ())]
    if done.returncode != 0 and not (failures and all("speech was found" in error for error in failures)):
        raise RuntimeError(f"earmark {arguments[0]} gave {done.returncode}: {done.stderr}")
    return result


def run_sections(sections: dict[str, Callable[[Path, str], None]]) -> None:
    """Those that the command line names, or else all. Each is given an empty folder, and the split to measure on."""
    parser = argparse.ArgumentParser()
    parser.add_argument("--split", default="eval", help="background is the one to tune on")
    parser.add_argument("sections", nargs="*", help=", ".join(sections))
    arguments = parser.parse_args()
    for name in arguments.sections or sections:
        with tempfile.TemporaryDirectory() as folder:
            sections[name](Path(folder), arguments.split)
