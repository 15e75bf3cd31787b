#!/usr/bin/env python3
"""Read every table of every trace back from Parquet with DuckDB, and compare it with the CSV.

    check_parquet.py WAKELINE DUCKDB CORPUS

Each kind of event is compared for the recordings that have every type, and counted for the others.
"""

import csv
import io
import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from traces import output_of, traces_in

WITH_EVENT_TABLES = {"allevents-6.12.dat", "s390x.dat", "printk.txt"}


def numbers_in(text: str) -> list[int]:
    """Of an array such as {1,2}, or a list of CPUs such as 0,2-3."""
    if text.startswith("{"):
        return [int(item, 0) for item in text[1:-1].split(",") if item]
    ranges = [item.split("-") for item in text.split(",") if item]
    return [cpu for ends in ranges for cpu in range(int(ends[0]), int(ends[-1]) + 1)]


def is_same(text: str, value: Any, kind: str) -> bool:
    if value is None:
        return text == ""
    if kind.endswith("[]"):
        return numbers_in(text) == [int(number) for number in value]
    if kind == "BLOB":
        return bytes.fromhex(value) == (bytes(numbers_in(text)) if text.startswith("{") else bytes.fromhex(text))
    if kind == "DOUBLE":
        return float(text) == float(value) or text == "nan"
    return bool(text == value if kind == "VARCHAR" else int(text, 16 if "x" in text else 10) == int(value))


def read_back(duckdb: str, files: list[Path]) -> dict[str, list[tuple[str, str]]]:
    """Writes each file's rows beside it as JSON, and returns its columns with their types."""
    selects = [f"select '{file.stem}', column_name, column_type from (describe '{file}')" for file in files]
    columns: dict[str, list[tuple[str, str]]] = {}
    script = " union all ".join(selects) + ";"
    listing = subprocess.run([duckdb, "-csv", "-noheader"], input=script, capture_output=True, check=True, text=True)
    for name, column, kind in csv.reader(io.StringIO(listing.stdout)):
        columns.setdefault(name, []).append((column, kind))
    script = ""
    for file in files:
        cells = [f'hex("{name}") "{name}"' if kind == "BLOB" else f'"{name}"' for name, kind in columns[file.stem]]
        script += f"copy (select {', '.join(cells)} from '{file}') to '{file}.json';\n"
    subprocess.run([duckdb, "-bail"], input=script, check=True, text=True)
    return columns


def difference(expected: str, file: Path, columns: list[tuple[str, str]]) -> str:
    header, *rows = csv.reader(io.StringIO(expected, newline=""))
    found = [json.loads(line) for line in Path(f"{file}.json").read_bytes().splitlines()]
    if sorted(header) != sorted(name for name, _ in columns) or len(rows) != len(found):
        return f"{len(found)} rows of {columns}, and not {len(rows)} of {header}"
    kinds = dict(columns)
    for row, values in zip(rows, found):
        for name, text in zip(header, row):
            if text != values[name] and not is_same(text, values[name], kinds[name]):
                return f"{name} is {values[name]!r}, and not {text!r}"
    return ""


def check(wakeline: str, duckdb: str, trace: Path, tables: list[str]) -> tuple[int, list[str]]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name) / "all"
        output_of(wakeline, "export", trace, "--all", "-o", folder)
        choices = {table: ["--table", table] for table in tables}
        events = json.loads(output_of(wakeline, "info", trace, "--json"))["event_counts"]
        if trace.name in WITH_EVENT_TABLES:
            choices |= {event: ["--event", event] for event in events}
        files = {name: folder / f"{name}.parquet" for name in choices}
        columns = read_back(duckdb, list(files.values()))
        is_whole = len(list(folder.glob("*.parquet"))) >= len(tables) + len(events)
        faults = [] if is_whole else [f"{trace.name} lacks files"]
        for name, choice in choices.items():
            expected = output_of(wakeline, "export", trace, "--verbatim", *choice)
            if fault := difference(expected, files[name], columns[name]):
                faults.append(f"{trace.name}, {name}: {fault}")
        return len(choices), faults


def main() -> None:
    wakeline, duckdb, corpus = sys.argv[1:]
    csv.field_size_limit(1 << 30)
    listed = output_of(wakeline, "help", "export").split("Tables:\n")[1].split("\n\n")[0]
    tables = [line.split()[0] for line in listed.splitlines()]
    traces = traces_in(wakeline, Path(corpus))
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda trace: check(wakeline, duckdb, trace, tables), traces))
    faults = [fault for _, some in results for fault in some]
    compared = sum(count for count, _ in results)
    print(*faults, f"Parquet: {len(faults)} faults in {compared} tables of {len(traces)} traces", sep="\n")
    sys.exit(1 if faults or not traces else 0)


if __name__ == "__main__":
    main()
