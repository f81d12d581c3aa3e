"""Real voices from Debian's Asterisk sound packages, and ways to write them to files."""

import os
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import soundfile

from bench.corpora import ROOT

RATE = 16000
WEIGHTS = ROOT / "build/test-models/campplus_cn_en_common.pt"
PEOPLE = {
    "Allison": "en_US_f_Allison",
    "June": "fr_CA_f_June",
    "Carlo": "it_IT_m_Carlo",
    "Russian": "ru_RU_f_IvrvoiceRU",
}
PROMPTS = ("vm-review", "dir-intro", "vm-instructions", "vm-intro", "demo-congrats", "demo-instruct")


def require(path):
    """Skips a test whose data is not on this machine; in CI, fails it."""
    if not path.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{path} is not here")
    return path


def voice(person, prompt=0):
    return Path("/usr/share/asterisk/sounds") / PEOPLE[person] / f"{PROMPTS[prompt]}.g722"


def ffmpeg(*arguments):
    return subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, arguments)], capture_output=True, check=True).stdout


@cache
def sound(person, prompt=0):
    return np.frombuffer(ffmpeg("-i", voice(person, prompt), "-f", "f32le", "-"), np.float32)


def write(path, samples, subtype=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, samples, RATE, subtype)
    return path


def embeddings(earmark, *arguments):
    earmark("embed", *arguments, "--out", "embeddings.npy")
    return np.load(earmark.folder / "embeddings.npy")


def read_table(path):
    header, *rows = (line.split("\t") for line in path.read_text().splitlines())
    return [dict(zip(header, row, strict=True)) for row in rows]


def enroll_three(earmark):
    for person in ("Allison", "June", "Carlo"):
        earmark("enroll", person, voice(person, 0), voice(person, 1))
