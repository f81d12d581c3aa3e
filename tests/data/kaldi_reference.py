"""Writes kaldi_reference.json: every 40th frame of Kaldi's features for one prompt. Kaldi has to be on the PATH.

Run it from the repository's root, with PYTHONPATH=.:tests/system.
"""

import json
import subprocess
import tempfile
from pathlib import Path

import soundfile
from support import sound

MFCC = "compute-mfcc-feats --dither=0 {} scp:- ark:-"
PLP = "compute-plp-feats --dither=0 {} scp:- ark:-"
# The rate that the samples are said to have, Earmark's options, and Kaldi's pipeline.
CASES = [
    (16000, "--kind mfcc", MFCC.format("")),
    (16000, "--kind plp", PLP.format("")),
    (16000, "--kind fbank --bands 30", "compute-fbank-feats --dither=0 --num-mel-bins=30 scp:- ark:-"),
    (8000, "--kind plp --rate 8000 --zeroth cepstrum", PLP.format("--sample-frequency=8000 --use-energy=false")),
    (
        8000,
        "--rate 8000 --high-hz 3700 --cepstra 19 --zeroth cepstrum",
        MFCC.format("--sample-frequency=8000 --high-freq=3700 --num-ceps=20 --use-energy=false"),
    ),
    (
        16000,
        "--deltas 2 --normalize variance --sliding-seconds 3",
        MFCC.format("")
        + " | add-deltas ark:- ark:- | apply-cmvn-sliding --center --norm-vars --cmn-window=300 ark:- ark:-",
    ),
    (
        16000,
        "--energy-vad",
        MFCC.format("")
        + " >m.ark; compute-vad --vad-energy-threshold=5.5 ark:m.ark ark:-"
        + " | select-voiced-frames ark:m.ark ark,s,cs:- ark:-",
    ),
]

lines = []
for rate, options, pipeline in CASES:
    with tempfile.TemporaryDirectory() as folder:
        soundfile.write(Path(folder) / "a.wav", sound("Allison"), rate)
        command = f"echo a a.wav | {pipeline} | copy-feats ark:- ark,t:-"
        text = subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True, check=True).stdout
    frames = [[round(float(value), 3) for value in line.strip(" ]").split()] for line in text.splitlines()[1:]]
    lines.append(
        json.dumps(
            {"rate": rate, "options": options, "frames": len(frames), "values": frames[::40]}, separators=(",", ":")
        )
    )
Path(__file__).with_suffix(".json").write_text("[\n" + ",\n".join(lines) + "\n]\n")
