#!/usr/bin/env python3
"""Cut the middle out of every trace, and compare the cut with the whole.

    check_cut.py WAKELINE CORPUS

The events, and every complete row that lies inside the window, must be the same.
trace-cmd must print the same lines for a trace.dat.
"""

import csv
import io
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from traces import output_of, traces_in

Row = tuple[tuple[str, str], ...]
TABLES = ["events", "slices", "waits", "spans", "counters", "samples"]
BUILT_ON = {"binder", "binder_reply", "expected_frame", "actual_frame"}
# trace-cmd prints one of its formats once, and fails on it from then on.
UNSTEADY = {"printk-hard.dat"}
PRINTED_EVENT = re.compile(r"^.*-\d+ +\[\d{3}\].*? \d+[.\d]*: .*$", re.MULTILINE)


def rows_of(wakeline: str, trace: Path, table: str, start: int, end: int) -> list[dict[str, str]]:
    text = output_of(wakeline, "export", trace, "--table", table, "--from", f"{start}ns", "--to", f"{end}ns")
    return list(csv.DictReader(io.StringIO(text, newline="")))


def settled_after(wakeline: str, trace: Path, start: int) -> int:
    """Where the binder calls and frames end that began before the window. What builds on them is not in a cut."""
    spans = [row for row in rows_of(wakeline, trace, "spans", start, start) if row["kind"] in BUILT_ON]
    return max([start, *(int(row["ts_ns"]) + int(row["dur_ns"]) + 1 for row in spans)])


def comparable(rows: list[dict[str, str]], start: int, settled: int, end: int, ignored: set[str]) -> Counter[Row]:
    """The depth of a span that is no marker's counts only the spans that the trace has."""
    return Counter(
        tuple(cell for cell in row.items() if cell[0] not in ignored and (cell[0] != "depth" or row["kind"] == "sync"))
        for row in rows
        if row.get("complete", "1") == "1"
        and int(row["ts_ns"]) >= (settled if "depth" in row or row.get("event") == "frame_timeline" else start)
        and int(row["ts_ns"]) + int(row.get("dur_ns", 0)) <= end
    )


def printed(trace: Path) -> list[str]:
    run = subprocess.run(["trace-cmd", "report", "-N", "-t", trace], capture_output=True)
    return [" ".join(line.split()) for line in PRINTED_EVENT.findall(run.stdout.decode(errors="replace"))]


def check(wakeline: str, trace: Path) -> list[str]:
    is_perf = json.loads(output_of(wakeline, "info", trace, "--json"))["format"] == "perf.data"
    times = output_of(wakeline, "sql", trace, "select ts_ns from events").split()[1:]
    if len(times) < 3:
        return []
    start, end = int(times[len(times) // 3]), int(times[2 * len(times) // 3])
    # perf script spells its own records and unnamed frames in another way, and prints no flags of interrupts.
    ignored = {"index"} | ({"details", "stack", "waker_tid", "waker_context"} if is_perf else set())
    settled = settled_after(wakeline, trace, start)
    faults = []
    with tempfile.TemporaryDirectory() as folder:
        cut = Path(folder) / "cut"
        output_of(wakeline, "cut", trace, "--from", f"{start}ns", "--to", f"{end}ns", "-o", cut)
        for table in TABLES:
            whole, part = (
                comparable(rows_of(wakeline, one, table, start, end), start, settled, end, ignored)
                for one in (trace, cut)
            )
            if whole != part:
                lost, new = list(whole - part), list(part - whole)
                faults.append(f"{trace.name}, {table}: {len(lost)} lost and {len(new)} new: {lost[:1]} {new[:1]}")
        if cut.read_bytes().startswith(b"\x17\x08\x44") and trace.name not in UNSTEADY and (lines := printed(trace)):
            own = printed(cut)
            if not own or "\n".join(own) not in "\n".join(lines):
                faults.append(f"{trace.name}: trace-cmd prints other lines, such as {list(set(own) - set(lines))[:1]}")
    return faults


def main() -> None:
    wakeline, corpus = sys.argv[1:]
    csv.field_size_limit(1 << 30)
    traces = traces_in(wakeline, Path(corpus))
    with ThreadPoolExecutor(2) as pool:
        faults = [fault for some in pool.map(lambda trace: check(wakeline, trace), traces) for fault in some]
    print(*faults, f"Cuts: {len(faults)} faults in {len(traces)} traces", sep="\n")
    sys.exit(1 if faults or not traces else 0)


if __name__ == "__main__":
    main()
