#!/usr/bin/env python3
"""Open cut and damaged copies of every trace in a corpus.

    check_damage.py WAKELINE CORPUS

Each run must end within 5 s, under a cap of 4 GiB of address space, with status 0, or with status 1 and a
message. The damage is seeded by the file's name, so a failure can be repeated.
"""

import gzip
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

FOLDERS = ["tracedat", "text", "perfetto", "perf"]
COMMANDS = [["info"], ["export"], ["export", "--table", "waits"], ["export", "--table", "spans"], ["latency"]]
TIMEOUT_SECONDS = 5
ADDRESS_SPACE = 4 << 30


def changed(data: bytes, dice: random.Random, count: int, reach: int) -> bytes:
    copy = bytearray(data)
    for _ in range(count):
        copy[dice.randrange(min(reach, len(copy)))] = dice.choice([0, 0xFF, dice.randrange(256)])
    return bytes(copy)


def damaged_copies(data: bytes, dice: random.Random) -> Iterator[tuple[str, bytes]]:
    for size in (dice.randrange(len(data)), len(data) - 1 - dice.randrange(len(data) // 50 + 1)):
        yield f"cut to {size} bytes", data[:size]
    yield "changed near its start", changed(data, dice, 3, 512)
    yield "changed throughout", changed(data, dice, 40, len(data))
    start = dice.randrange(len(data))
    block = dice.choice([bytes(4096), dice.randbytes(4096)])
    yield f"overwritten from {start}", data[:start] + block + data[start + len(block):]
    if len(data) < 1 << 18:
        packed = gzip.compress(data, 1, mtime=0)
        yield "packed and cut", packed[:dice.randrange(len(packed))]


def cases(corpus: Path, scratch: Path) -> Iterator[tuple[Path, Path, Path]]:
    """Yields a file of the corpus, where its damaged copy goes, and what to open."""
    for folder in FOLDERS:
        for original in sorted((corpus / folder).glob("*")):
            if original.is_file():
                yield original, scratch / "trace", scratch / "trace"
    for description in sorted(corpus.glob("lldb/*/trace.json")):
        bundle = scratch / description.parent.name
        shutil.copytree(description.parent, bundle, copy_function=shutil.copyfile)
        for folder_in_bundle in [bundle, *(path for path in bundle.rglob("*") if path.is_dir())]:
            folder_in_bundle.chmod(0o700)
        for original in [description, *sorted(description.parent.rglob("*trace"))]:
            copy = bundle / original.relative_to(description.parent)
            yield original, copy, bundle
            shutil.copyfile(original, copy)


def cap_address_space() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))


def outcome_of(command: list[str]) -> str:
    try:
        result = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False,
                                timeout=TIMEOUT_SECONDS, preexec_fn=cap_address_space)
    except subprocess.TimeoutExpired:
        return "it did not end in time"
    if result.returncode == 0:
        return "opened"
    # These files are small, so running out of memory means that a damaged size was believed.
    if result.returncode == 1 and b"Cannot " in result.stderr and b"not enough memory" not in result.stderr:
        return "refused"
    return f"status {result.returncode}, {result.stderr[-300:]!r}"


def main() -> int:
    if len(sys.argv) != 3:
        print(__doc__, file=sys.stderr)
        return 2
    program, corpus = sys.argv[1], Path(sys.argv[2])
    tally: Counter[str] = Counter()
    slowest = 0.0
    with tempfile.TemporaryDirectory() as scratch:
        for original, copy, opened in cases(corpus, Path(scratch)):
            if original.suffix == ".expected" or original.stat().st_size == 0:
                continue
            dice = random.Random(original.name)
            for damage, data in damaged_copies(original.read_bytes(), dice):
                copy.write_bytes(data)
                command = dice.choice(COMMANDS)
                start = time.monotonic()
                outcome = outcome_of([program, command[0], str(opened), *command[1:]])
                slowest = max(slowest, time.monotonic() - start)
                if outcome not in ("opened", "refused"):
                    print(f"{original}, {damage}: {' '.join(command)}: {outcome}")
                    outcome = "failed"
                tally[outcome] += 1
    print(f"{tally.total()} damaged copies: {tally['opened']} opened, {tally['refused']} refused with a message, "
          f"{tally['failed']} failed; the slowest took {slowest:.2f} s")
    return 0 if tally["opened"] > 0 and tally["failed"] == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
