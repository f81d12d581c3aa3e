"""Past each limit of docs/limits.md, the refusal is clear, and comes within a cap on memory and CPU time."""

import gzip
import hashlib
import json
import struct

import pytest
from audit_support import all_against_all
from support import voice

CAPS = ("prlimit", "--cpu=5", f"--data={600 << 20}", "--core=0")
MILLION = 1_000_000
TEXT = "/usr/share/common-licenses/Artistic"
DEEP = '{"a":' + "[" * 100_000 + "]" * 100_000 + "}"
SCORES = "".join(f"{t.enroll} {t.test} {t.score} {t.label}\n" for t in all_against_all(speakers=4, sessions=2))
EMBED = "embed --model builtin --out out.npy"


def bomb(piece, megabytes):
    return gzip.compress(piece * ((1 << 20) // len(piece))) * megabytes


def numpy_header(shape):
    header = f"{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}, }}\n".encode()
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header


def wav(rate=16000, channels=1, size=1000):
    """The header alone."""
    form = struct.pack("<IHHIIHH", 16, 1, channels, rate, 2 * rate * channels, 2 * channels, 16)
    return b"RIFF" + struct.pack("<I", 36 + size) + b"WAVEfmt " + form + b"data" + struct.pack("<I", size)


def model_file(header):
    body = f"earmark model 1\n{header}\n{{}}\n"
    return f"{body}\nsha256 {hashlib.sha256(body.encode()).hexdigest()}\n"


def wide(header, rows, columns):
    names = "".join(f",c{i}" for i in range(columns))
    return f"{header}{names}\n" + "".join(row + ",1" * columns + "\n" for row in rows)


def run(earmark, command, name, content):
    """A number for `content` is the size of a sparse file, and the name `-` is a pipe."""
    content = content()
    data = content.encode() if isinstance(content, str) else content
    (earmark.folder / "scores").write_text(SCORES)
    if name != "-":
        with (earmark.folder / name).open("wb") as file:
            file.truncate(data) if isinstance(data, int) else file.write(data)
    arguments = command.format(name, voice=voice("June"), text=TEXT).split()
    return earmark.run(*arguments, "--threads", 1, stdin=data if name == "-" else b"", under=CAPS)


REFUSED = {
    "sample rate": (EMBED + " {}", "a.wav", lambda: wav(rate=800_000) + bytes(1000), "768"),
    "channels": (EMBED + " {}", "a.wav", lambda: wav(channels=33, size=6600) + bytes(6600), "the limit is 32"),
    "name": ("enroll --manifest {}", "m.csv", lambda: f"path,speaker\n{voice('June')},{'a' * MILLION}", "512 bytes"),
    "line of scores": ("audit {}", "s.gz", lambda: bomb(b"a", 10_000), "16 MB"),
    "line of a manifest": (EMBED + " --manifest {}", "-", lambda: b"path\n" + b"a" * (17 << 20), "16 MB"),
    "open quote": (EMBED + " --manifest {}", "m.csv", lambda: 'path,sex\n"' + "a\n" * MILLION, "never closed"),
    "pairs": (
        "score --model vq --out out.tsv --manifest {}",
        "m.csv",
        lambda: "path\n" + "".join(f"{i}.wav\n" for i in range(64_000)),
        "choose some with --trials",
    ),
    "values of a column": (
        "audit {} --by room",
        "s.csv",
        lambda: "score,label,room\n" + "".join(f"0.{i},{i % 2},r{i}\n" for i in range(70_000)),
        "65,535",
    ),
    "groups": (
        "audit {} --by room",
        "s.csv",
        lambda: "score,label,room\n" + "".join(f"0.{i},{i % 2},r{i}\n" for i in range(1001)),
        "1,000 at most",
    ),
    "array": ("audit {}", "a.npy", lambda: numpy_header((10**10, 10**10)), "2,000,000,000 values"),
    "array that is only claimed": ("audit {}", "a.npy", lambda: numpy_header((1_900_000_000,)), "cut short"),
    "vector that is only claimed": (
        EMBED + " {voice} --embeddings {}",
        "a.ark",
        lambda: b"a \0BDV \4\xff\xff\xff\xff",
        "not a whole vector",
    ),
    "text": ("compare {} {text}", "a.txt", lambda: 1 << 40, "64 MB"),
    "piped text": ("compare {} {text}", "-", lambda: b"word " * (13 << 20), "64 MB"),
    "nested transcript": ("compare {} {text}", "a.json", lambda: DEEP, "32 levels"),
    "nested recipe": ("train {} --manifest scores --out out", "a.json", lambda: DEEP, "32 levels"),
    "nested model": ("compare {voice} {voice} --model {}", "model", lambda: model_file(DEEP), "32 levels"),
    "recipe": ("train {} --manifest scores --out out", "a.json", lambda: 1 << 30, "a.json"),
    "model": ("compare {voice} {voice} --model {}", "model", lambda: 1 << 30, "not an Earmark model"),
    "columns of metadata": ("audit scores --meta {}", "m.csv", lambda: wide("speaker", ["p00"], 200_000), "20,000"),
    "columns of scores": ("audit {}", "s.csv", lambda: wide("score,label", ["0.5,1", "0.1,0"], MILLION), "20,000"),
    "accents": ("compare {} {text}", "a.txt", lambda: "a" + "\u0301\u0316" * 200_000, "200 accents"),
    "objects": ("compare {} {text}", "a.json", lambda: '{"words":[' + "{}," * 15 * MILLION + "{}]}", "2,000,000"),
    "long cell": ("audit {}", "s.csv", lambda: f"score,label\n0.5,1\n0.1,0\n{'x' * MILLION},0\n", "not a number"),
    "long header": (EMBED + " --manifest {}", "m.csv", lambda: wide("speaker", ["Ann"], 5000), "no column 'path'"),
    "key-list": ("features {text} --key-list {} --out out", "keys", lambda: 1 << 40, "1 MB"),
    "keys": (
        "features {text} --key-list {} --out out",
        "keys",
        lambda: "".join(f"k{i} w{i}\n" for i in range(50_000)),
        "500 keys",
    ),
}


@pytest.mark.parametrize("limit", REFUSED)
def test_past_a_limit_the_refusal_is_quick_and_clear(earmark, limit):
    *job, message = REFUSED[limit]
    outcome = run(earmark, *job)
    assert (outcome.status, message in outcome.err) == (2, True), outcome.err[:500]
    assert len(outcome.err) < 1000
    assert not list(earmark.folder.glob("out*"))
    assert not earmark.store.exists()


def spoken(count):
    return [{"word": f" w{i % 999}", "start": i / 4, "end": i / 4 + 0.2} for i in range(count)]


TAKEN = {
    "wide manifest": (EMBED + " --manifest {}", "m.csv", lambda: wide("path", [str(voice("June"))], 16_384)),
    "wide metadata": ("audit scores --meta {}", "m.csv", lambda: wide("speaker", ["p00", "p01"], 16_384)),
    "manifest of long texts": (
        "features --kind words --where author=0 --out out --manifest {}",
        "m.csv",
        lambda: "author,text\n" + "".join(f"{n},{'x' * 700_000}\n" for n in range(25)),
    ),
    "words in one array": ("compare {} {text}", "a.json", lambda: json.dumps({"words": spoken(200_000)})),
    "one long word": ("compare {} {text}", "a.txt", lambda: "a" * 5 * MILLION),
    "open tags": ("compare {} {text}", "a.srt", lambda: "1\n00:00:01,000 --> 00:00:02,000\n" + "<v a" * 300_000),
    "long ids": ("audit {}", "s", lambda: SCORES.replace("p00/", "x-" * 20_000 + "/")),
}


@pytest.mark.parametrize("shape", TAKEN)
def test_an_odd_shape_within_the_limits_is_answered(earmark, shape):
    outcome = run(earmark, *TAKEN[shape])
    assert outcome.status != 2, outcome.err[:500]
