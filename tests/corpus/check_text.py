#!/usr/bin/env python3
"""Compare the text that Wakeline gives events with the kernel's and with trace-cmd's.

    check_text.py WAKELINE CORPUS

Where CORPUS/text holds the kernel's own print of a recording, the two must be
equal. On the recordings of every event type, Wakeline must agree with
`trace-cmd report -N` for 99 % of the events that trace-cmd can print.
"""

import csv
import io
import re
import sys
from collections import Counter
from pathlib import Path

from traces import output_of

# pair-6.12.dat cannot take part: its symbol table lacks functions that its events name.
KERNEL_PAIRS = {
    "printk.dat": "printk.txt",
    "printk-hard.dat": "printk-hard.txt",
    "pair.dat": "pair-default.txt",
    "s390x.dat": "s390x.txt",
    "bigmarkers.dat": "bigmarkers.txt",
    "overwritten.dat": "overwritten.txt",
}
ALL_EVENTS = ["allevents.dat", "allevents-6.12.dat"]
REQUIRED_SHARE = 0.99

# A message with no newline runs into the next event, so this is not anchored to a line.
KERNEL_PREFIX = re.compile(r" +[^\n]{1,16}?-\d+ +(?:\([-\d ]+\) )?\[\d{3}\] \S{4,5} +\d+\.\d{6}: ")
REPORT_PREFIX = re.compile(r"^.*?-\d+ +\[\d{3}\] +\d+\.\d{9}: \w+:", re.MULTILINE)
# The kernel prints these with no event name.
MESSAGES = {"print", "bprint", "bputs", "raw_data"}
# Where trace-cmd departs from the kernel.
DEPARTURES = [
    (re.compile(r"(\+0x[0-9a-f]+)/0x[0-9a-f]+( \[\w+\])?"), r"\1"),
    (re.compile(r"(?<=[a-z_]) \[(ext4|jbd2|virtio\w*|mbcache)\]"), ""),
    (re.compile(r"\b0{16}\b"), "(nil)"),
    (re.compile(r"\bpage=\S+"), "page="),
]


def exported(wakeline: str, trace: Path) -> list[tuple[str, str]]:
    rows = csv.DictReader(io.StringIO(output_of(wakeline, "export", trace, "--verbatim"), newline=""))
    return [(row["event"], row["details"]) for row in rows]


def equals_kernel(wakeline: str, trace: Path, text: Path) -> bool:
    lines = [line for line in text.read_text(errors="replace").split("\n") if not line.startswith("#")]
    theirs = Counter(body.rstrip("\n") for body in KERNEL_PREFIX.split("\n".join(lines))[1:])
    ours = Counter(body if event in MESSAGES else f"{event}: {body}" for event, body in exported(wakeline, trace))
    print(f"{trace.name}: {(ours & theirs).total()} of {theirs.total()} texts equal the kernel's")
    for side, extra in (("kernel", theirs - ours), ("Wakeline", ours - theirs)):
        for body in list(extra)[:3]:
            print(f"  only {side}: {body[:200]!r}")
    return ours == theirs and ours.total() > 0


def normalised(text: str) -> str:
    for pattern, replacement in DEPARTURES:
        text = pattern.sub(replacement, text)
    return text.strip()


def agrees_with_trace_cmd(wakeline: str, trace: Path) -> bool:
    theirs = REPORT_PREFIX.split(output_of("trace-cmd", "report", "-t", "-N", trace))[1:]
    pairs = [
        (event, normalised(ours), normalised(reference))
        for (event, ours), reference in zip(exported(wakeline, trace), theirs, strict=True)
        if "[FAILED TO PARSE]" not in reference
    ]
    different = [pair for pair in pairs if pair[1] != pair[2]]
    share = 1 - len(different) / len(pairs)
    print(f"{trace.name}: {len(pairs) - len(different)} of {len(pairs)} texts agree with trace-cmd ({share:.2%})")
    counts = Counter(event for event, _, _ in different)
    for event, (ours, reference) in {event: (ours, reference) for event, ours, reference in different}.items():
        print(f"  {event} ({counts[event]}):\n    Wakeline:  {ours[:200]!r}\n    trace-cmd: {reference[:200]!r}")
    return share >= REQUIRED_SHARE


def main() -> int:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    wakeline, corpus = sys.argv[1], Path(sys.argv[2])
    results = [
        equals_kernel(wakeline, corpus / "tracedat" / trace, corpus / "text" / text)
        for trace, text in KERNEL_PAIRS.items()
    ] + [agrees_with_trace_cmd(wakeline, corpus / "tracedat" / trace) for trace in ALL_EVENTS]
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
