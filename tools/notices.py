"""Adds to an unpacked wheel the license of everything in it. Usage: notices.py WHEEL WORK WEIGHT_WHEELS"""

import ctypes
import importlib.metadata
import re
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

HEADER_ONLY = ("boost/version.hpp", "CLI/CLI.hpp", "eigen3/Eigen/Core", "fast_float/fast_float.h", "nlohmann/json.hpp")
SUMMARY = """\
Earmark itself is under the Apache License 2.0 (../LICENSE). This folder has the notices of all else.

FFmpeg (libavcodec, libavformat, libavutil, libswresample) is under the GNU LGPL, 2.1 or later. It is loaded from
earmark.libs/, where you may replace it with a build of your own. It is the distribution's source package,
{source}, which comes beside this wheel. It was configured with:

{configuration}

docs/models.md in Earmark's source credits the data behind the built-in calibrations: LibriSpeech (Panayotov, Chen,
Povey and Khudanpur, 2015) and speechocean762 (Zhang and others, 2021), both under CC BY 4.0.
"""


def notice_of_file(pattern: str) -> tuple[str, str]:
    """That of the distribution's package that owns the file."""
    owner = subprocess.run(["dpkg-query", "--search", pattern], capture_output=True, text=True, check=True).stdout
    package = owner.split(":")[0]
    return package, Path("/usr/share/doc", package, "copyright").read_text()


def library_notices(wheel: Path, work: Path) -> Iterator[tuple[str, str]]:
    for library in sorted(wheel.glob("earmark.libs/*")):
        name = re.sub(r"-[0-9a-f]{8}(?=[-.])", "", library.name)
        if not (work / "lib" / name).exists():
            yield notice_of_file(f"*/lib/*-linux-gnu/{name}")
    yield notice_of_file("/usr/lib/*-linux-gnu/libstdc++.so.6")
    for header in HEADER_ONLY:
        yield notice_of_file(f"/usr/include/{header}")
    for name, files in {"ffmpeg": ("LICENSE.md", "COPYING.LGPLv2.1"), "curl": ("COPYING",)}.items():
        yield name, "\n".join(next(work.glob(f"{name}-*/{file}")).read_text() for file in files)


def python_notices(weight_wheels: Path) -> Iterator[tuple[str, str]]:
    files = importlib.metadata.files("nanobind") or []
    yield "nanobind", "\n".join(file.read_text() for file in files if file.name == "LICENSE")
    hash_map = next(file for file in files if file.name == "robin_map.h").read_text()
    yield "robin-map", hash_map[: hash_map.index("*/")]
    for path in weight_wheels.glob("*.whl"):
        with zipfile.ZipFile(path) as archive:
            licenses = [name for name in archive.namelist() if "LICENSE" in name]
            yield path.name.split("-")[0] + "-weights", "\n".join(archive.read(name).decode() for name in licenses)


def ffmpeg_says(wheel: Path, question: str) -> str:
    function = getattr(ctypes.CDLL(str(next(wheel.glob("earmark.libs/libavcodec*")))), f"avcodec_{question}")
    function.restype = ctypes.c_char_p
    return str(function().decode())


def main(wheel: Path, work: Path, weight_wheels: Path) -> None:
    if not (terms := ffmpeg_says(wheel, "license")).startswith("LGPL"):
        sys.exit(f"the wheel took an FFmpeg that is under the {terms}")
    notices = dict([*library_notices(wheel, work), *python_notices(weight_wheels)])
    if empty := [name for name, text in notices.items() if not text.strip()]:
        sys.exit(f"no license was found for {empty}")
    # Debian's notices only point to the common licenses.
    for name in set(re.findall(r"common-licenses/([\w.-]*\w)", "".join(notices.values()))):
        if (path := Path("/usr/share/common-licenses", name)).exists():
            notices[name] = path.read_text()
    configuration = ffmpeg_says(wheel, "configuration")
    notices["README"] = SUMMARY.format(source=next(work.glob("ffmpeg_*.dsc")).stem, configuration=configuration)
    folder = next(wheel.glob("*.dist-info")) / "licenses/third-party"
    folder.mkdir(parents=True)
    for name, text in notices.items():
        (folder / f"{name}.txt").write_text(text)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
