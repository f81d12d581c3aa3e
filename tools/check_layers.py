"""Fails if a folder of src/ includes one that src/CMakeLists.txt declares after it."""

import re
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent / "src"


def faults() -> list[str]:
    layers = re.findall(r"^earmark_layer\((\w+)", (SOURCE / "CMakeLists.txt").read_text(), re.MULTILINE)
    found = []
    for path in sorted(SOURCE.glob("*/*")):
        if path.parent.name not in layers:
            found.append(f"{path}: its folder is not a declared layer")
            continue
        allowed = layers[: layers.index(path.parent.name) + 1]
        included = re.findall(r'^#include "(\w+)/', path.read_text(), re.MULTILINE)
        found += [f"{path}: includes {layer}/, which comes later" for layer in included if layer not in allowed]
    return found


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
