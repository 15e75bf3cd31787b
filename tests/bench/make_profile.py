"""Write a perf.data of cpu-clock samples whose stacks lie in a real program, so that both readers look up symbols.

Usage: make_profile.py PROGRAM SAMPLES OUT
"""

import random
import re
import struct
import subprocess
import sys
from pathlib import Path

BASE = 0x5555_0000_0000
PID, THREADS, STACKS, PERIOD = 1000, 8, 5000, 250_000
COMM, SAMPLE, MMAP2, FINISHED_ROUND = 3, 9, 10, 68
IN_USER_MODE, HAS_BUILD_ID = 2, 1 << 14
USER_CONTEXT = 2**64 - 512
IP_TID_TIME_CALLCHAIN_CPU_PERIOD = 0x1A7
HEADER_SIZE, ATTRIBUTES_SIZE = 104, 128


def output_of(*command: str) -> str:
    return subprocess.run(command, capture_output=True, check=True, text=True).stdout


def record(kind: int, flags: int, body: bytes) -> bytes:
    body += bytes(-len(body) % 8)
    return struct.pack("<IHH", kind, flags, 8 + len(body)) + body


def mapping_of(program: Path) -> bytes:
    notes = re.search(r"Build ID: (\w+)", output_of("readelf", "-n", str(program)))
    build_id = bytes.fromhex(notes.group(1) if notes else "")
    place = struct.pack("<IIQQQB3x20sII", PID, PID, BASE, program.stat().st_size, 0, len(build_id), build_id, 5, 2)
    return record(MMAP2, IN_USER_MODE | HAS_BUILD_ID, place + bytes(program) + b"\0")


def stacks_in(program: Path, chance: random.Random) -> list[list[int]]:
    """Each shares its outer calls with an earlier one, as real stacks do. The innermost comes first."""
    symbols = [line.split() for line in output_of("nm", "--defined-only", "-S", str(program)).splitlines()]
    places = [BASE + int(s[0], 16) + 8 for s in symbols if len(s) == 4 and s[2] in "tT" and int(s[1], 16) > 16]
    stacks = [chance.sample(places, 6)]
    while len(stacks) < STACKS:
        outer = chance.choice(stacks)
        stacks.append(chance.sample(places, chance.randint(1, 5)) + outer[chance.randint(0, 3):][-24:])
    return stacks


def main() -> None:
    program, count, chance = Path(sys.argv[1]).resolve(), int(sys.argv[2]), random.Random(1)
    records = [record(COMM, 0, struct.pack("<II", PID, PID + n) + b"worker%d\0" % n) for n in range(THREADS)]
    records.append(mapping_of(program))
    stacks = stacks_in(program, chance)
    chains = [struct.pack(f"<{len(stack) + 2}Q", len(stack) + 1, USER_CONTEXT, *stack) for stack in stacks]
    for sample in range(count):
        cpu, stack = sample % THREADS, int(STACKS * chance.random() ** 3)
        time = 10**9 + sample * PERIOD // THREADS
        fields = struct.pack("<QIIQI4xQ", stacks[stack][0], PID, PID + cpu, time, cpu, PERIOD)
        records.append(record(SAMPLE, IN_USER_MODE, fields + chains[stack]))
        if sample % 4096 == 0:
            records.append(record(FINISHED_ROUND, 0, b""))
    data = b"".join(records)
    attributes = struct.pack("<IIQQQ", 1, ATTRIBUTES_SIZE, 0, PERIOD, IP_TID_TIME_CALLCHAIN_CPU_PERIOD)
    entry = attributes.ljust(ATTRIBUTES_SIZE + 16, b"\0")
    sections = (HEADER_SIZE, len(entry), HEADER_SIZE + len(entry), len(data))
    header = struct.pack("<8s6Q", b"PERFILE2", HEADER_SIZE, len(entry), *sections).ljust(HEADER_SIZE, b"\0")
    Path(sys.argv[3]).write_bytes(header + entry + data)


if __name__ == "__main__":
    main()
