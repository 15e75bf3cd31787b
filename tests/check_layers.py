#!/usr/bin/env python3
"""Checks that includes point one way, and that every source lies in a layer.

    check_layers.py ROOT
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A file may include its own layer and those before it. docs/development.md says what each holds.
LAYERS = """
    model/base model/source model/trace model/load model/cache model/analysis model/analysis/findings
    model/tables model/filter model/sql model/export model/reports
    parsers/io parsers/common parsers/symbols parsers/ftrace parsers/tracedat parsers/perf parsers/lldb
    parsers/perfetto parsers/text parsers
    views/common views/session views/tables views/tracks views/timeline views/panels
    app/files app/record app/window app/cli app
""".split()
INCLUDE = re.compile(r'^#include ([<"])(.*)[>"]', re.MULTILINE)


def why_not(layer: str, bracket: str, header: str) -> str | None:
    if bracket == "<":
        return "Qt belongs in views and app" if layer.startswith(("model", "parsers")) and header[0] == "Q" else None
    other = str(Path(header).parent)
    if other not in LAYERS or LAYERS.index(other) > LAYERS.index(layer):
        return f"{other} does not come before {layer}"
    return "the views know no format" if layer.startswith("views") and other.startswith("parsers") else None


def faults(root: Path) -> Iterator[str]:
    for top in ("model", "parsers", "views", "app"):
        for path in sorted(path for path in (root / top).rglob("*") if path.suffix in (".h", ".cpp")):
            name = path.relative_to(root)
            if str(name.parent) not in LAYERS:
                yield f"{name} lies in no layer"
                continue
            for bracket, header in INCLUDE.findall(path.read_text(encoding="utf-8")):
                if reason := why_not(str(name.parent), bracket, header):
                    yield f"{name} includes {header}, but {reason}"
    for path in [*root.glob("tests/*.cpp"), *root.glob("tests/*.h")]:
        yield f"{path.relative_to(root)} belongs in the folder of the layer that it tests"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]))) or None)
