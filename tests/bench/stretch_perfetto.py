"""Make a long Perfetto trace with compact scheduling data from a real trace.dat.

    stretch_perfetto.py IN.dat COPIES OUT.pftrace

Takes the sched_switch and sched_waking events of a Linux 4.14+ recording (read
with trace-cmd) and repeats them end to end, in bundles of a recorder's usual size.
"""

import re
import subprocess
import sys
from collections import defaultdict
from itertools import pairwise

BUNDLE_EVENTS = 500
STATES = {"R": 0, "S": 1, "D": 2, "T": 4, "t": 8, "X": 16, "Z": 32, "P": 64, "I": 128, "R+": 256}
HEAD = r"\[(\d+)\] +(\d+)\.(\d{9}): "
SWITCH = re.compile(HEAD + r"sched_switch:.* prev_state=(\S+) ==> next_comm=(.*) next_pid=(\d+) next_prio=(\d+)")
WAKING = re.compile(HEAD + r"sched_waking: +comm=(.*) pid=(\d+) prio=(\d+) target_cpu=(\d+)")

Event = tuple[int, bool, str, tuple[int, int, int]]  # time, is a switch, comm, the other three fields
Bundle = tuple[bytes, bytes, list[tuple[int, int, bytes]]]  # CPU, fixed arrays, (field, first time, deltas)


def varints(*values: int) -> bytes:
    out = bytearray()
    for value in values:
        while value > 127:
            out.append(value & 127 | 128)
            value >>= 7
        out.append(value)
    return bytes(out)


def field(number: int, body: bytes) -> bytes:
    return varints(number << 3 | 2, len(body)) + body


def read(path: str) -> dict[int, list[Event]]:
    text = subprocess.check_output(["trace-cmd", "report", "-t", "-N", path], text=True, errors="replace")
    cpus: dict[int, list[Event]] = defaultdict(list)
    for line in text.splitlines():
        if m := SWITCH.search(line):
            cpus[int(m[1])].append((int(m[2] + m[3]), True, m[5], (STATES[m[4]], int(m[6]), int(m[7]))))
        elif m := WAKING.search(line):
            cpus[int(m[1])].append((int(m[2] + m[3]), False, m[4], (int(m[5]), int(m[7]), int(m[6]))))
    return cpus


def encode(cpu: int, events: list[Event]) -> Bundle:
    comms = sorted({event[2] for event in events})
    arrays, times = b"".join(field(5, comm.encode()) for comm in comms), []
    for is_switch, time_field, comm_field in ((True, 1, 6), (False, 7, 11)):
        if group := [event for event in events if event[1] == is_switch]:
            times.append((time_field, group[0][0], varints(*(b[0] - a[0] for a, b in pairwise(group)))))
            arrays += field(comm_field, varints(*(comms.index(event[2]) for event in group)))
            for column in range(3):
                arrays += field(time_field + 1 + column, varints(*(event[3][column] for event in group)))
    return varints(1 << 3, cpu), arrays, times


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    cpus = read(sys.argv[1])
    step = max(events[-1][0] for events in cpus.values()) - min(events[0][0] for events in cpus.values()) + 10**6
    runs = [
        (cpu, events[at:at + BUNDLE_EVENTS])
        for cpu, events in cpus.items()
        for at in range(0, len(events), BUNDLE_EVENTS)
    ]
    bundles = [encode(*run) for run in sorted(runs, key=lambda run: run[1][-1][0])]
    with open(sys.argv[3], "wb") as out:
        out.write(field(1, field(45, field(1, field(1, b"Linux") + field(3, b"6.1.0")))))
        for copy in range(int(sys.argv[2])):
            for cpu_field, arrays, times in bundles:
                stamps = b"".join(field(n, varints(first + copy * step) + deltas) for n, first, deltas in times)
                out.write(field(1, field(1, cpu_field + field(4, arrays + stamps))))


if __name__ == "__main__":
    main()
