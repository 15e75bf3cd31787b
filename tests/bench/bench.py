"""Measure Wakeline beside KernelShark's loader and trace-cmd, and print medians and ratios.

The inputs are made once, by repeating a real recording, and kept in BUILD/bench
(8 GB, and 15 GB of index cache for a while; 1.4 GB with --quick). Programs that are
compared take turns, so that a busy machine slows both.
"""

import argparse
import hashlib
import json
import math
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
SAMPLE = HERE.parent.parent / "resources" / "demo.dat"
COPIES_FOR_10M = 22
ENVIRONMENT = {"QT_QPA_PLATFORM": "offscreen"} | os.environ
SECTIONS = "load formats picture cache findings threads export sharing stacks window huge".split()
IN_ONE_GIGABYTE = ["prlimit", "--data=1073741824"]

Command = Sequence[str | Path]


@dataclass
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def empty_cache() -> None:
    shutil.rmtree(ENVIRONMENT["XDG_CACHE_HOME"], ignore_errors=True)


def measure(command: Command, with_cache: bool = False) -> Cost:
    if not with_cache:
        empty_cache()
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=ENVIRONMENT)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed with status {status}: {' '.join(map(str, command))}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6)


def in_turn(runs: int, *commands: Command) -> list[Cost]:
    return medians([[measure(command) for command in commands] for _ in range(runs)])


def medians(rounds: list[list[Cost]]) -> list[Cost]:
    return [
        Cost(statistics.median(cost.seconds for cost in costs), statistics.median(cost.megabytes for cost in costs))
        for costs in zip(*rounds)
    ]


def digest_of_output(command: Command) -> str:
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=ENVIRONMENT) as process:
        digest = hashlib.sha1()
        while process.stdout and (block := process.stdout.read(1 << 20)):
            digest.update(block)
    if process.returncode:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return digest.hexdigest()


def report(name: str, figures: str, target: str = "", is_met: bool = True) -> None:
    verdict = f"  [{target}: {'met' if is_met else 'MISSED'}]" if target else ""
    print(f"{name:<34}{figures}{verdict}", flush=True)


class Bench:
    def __init__(self, build: Path, runs: int, quick: bool) -> None:
        self.runs, self.quick = runs, quick
        self.wakeline = build / "wakeline"
        self.window_bench = build / "tests" / "window_bench"
        self.folder = build / "bench"
        self.folder.mkdir(exist_ok=True)
        ENVIRONMENT["XDG_CACHE_HOME"] = str(self.folder.resolve() / "cache")
        self.kshark = self.made(
            "kshark_load",
            lambda out: ["cc", "-O2", HERE / "kshark_load.c", "-I/usr/include/kernelshark", "-lkshark", "-o", out],
        )
        self.busy = self.made("busy.dat", lambda out: ["zstd", "-dqf", HERE / "busy.dat.zst", "-o", out])
        self.small = self.stretched("10m.dat", COPIES_FOR_10M)

    def made(self, name: str, recipe: Callable[[Path], Command]) -> Path:
        """The file, made if it is missing, and read once so that no program pays for the disk."""
        path, partial = self.folder / name, self.folder / f"{name}.partial"
        if not path.exists():
            print(f"Making {path}", file=sys.stderr)
            measure(recipe(partial))
            partial.rename(path)
            os.sync()
        measure(["cat", path])
        return path

    def stretched(self, name: str, copies: int) -> Path:
        return self.made(name, lambda out: [sys.executable, HERE / "stretch_trace.py", self.busy, str(copies), out])

    def largest(self) -> Path:
        return self.small if self.quick else self.stretched("100m.dat", 10 * COPIES_FOR_10M)

    def snapshot(self, trace: Path, output: str | Path = "") -> Command:
        return [self.wakeline, "snapshot", trace, "-o", output or self.folder / "snapshot.png"]

    def packed(self, name: str, plain: Path) -> Path:
        convert = ["trace-cmd", "convert", "--file-version", "7", "--compression", "zstd"]
        return self.made(name, lambda out: [*convert, "-i", plain, "-o", out])

    def printing(self) -> Command:
        return ["trace-cmd", "report", "-N", self.stretched("2m.dat", 5)]

    def text(self) -> Path:
        return self.made("2m.txt", lambda out: ["sh", "-c", '"$@" >"$0"', out, *self.printing()])

    def perfetto(self) -> Path:
        stretch = [sys.executable, str(HERE / "stretch_perfetto.py")]
        return self.made("10m.pftrace", lambda out: [*stretch, self.busy, str(2 * COPIES_FOR_10M), out])

    def against_kshark(self, name: str, trace: Path, peers_trace: Path, times: int, share: float) -> None:
        peer, ours = in_turn(self.runs, [self.kshark, peers_trace], self.snapshot(trace))
        speed, memory = peer.seconds / ours.seconds, ours.megabytes / peer.megabytes
        report(f"snapshot, 10M, {name}", f"{ours}; kshark_load of {peers_trace.name} {peer}")
        report("", f"{speed:.1f} times faster", str(times), speed >= times)
        report("", f"{memory:.0%} of the memory", f"{share:.0%}", memory <= share)

    def load(self) -> None:
        self.against_kshark("v6", self.small, self.small, 7, 0.25)
        packed = self.packed("10m-zstd.dat", self.small)
        self.against_kshark("v7 zstd", packed, packed, 9, 0.25)
        (sample,) = in_turn(self.runs, self.snapshot(SAMPLE))
        report("snapshot, the sample", str(sample), "0.3 s", sample.seconds <= 0.3)

    def formats(self) -> None:
        peer, ours = in_turn(min(self.runs, 5), self.printing(), self.snapshot(self.text()))
        speed = peer.seconds / ours.seconds
        report("snapshot, 2.3M lines of text", f"{ours}; trace-cmd prints them in {peer.seconds:.2f} s")
        report("", f"{speed:.1f} times sooner", "20, and 300 MB", speed >= 20 and ours.megabytes < 300)
        self.against_kshark("Perfetto", self.perfetto(), self.small, 6, 0.3)

    def first_picture(self, trace: Path) -> float:
        empty_cache()
        start = time.monotonic()
        run = subprocess.run(
            [self.window_bench, "--first-picture", trace], capture_output=True, check=True, env=ENVIRONMENT
        )
        return float(run.stdout) - start

    def picture(self) -> None:
        traces = [SAMPLE, self.largest(), self.packed("10m-zstd.dat", self.small), self.text(), self.perfetto()]
        rounds = [[self.first_picture(trace) for trace in traces] for _ in range(self.runs)]
        times = [statistics.median(column) for column in zip(*rounds)]
        for trace, seconds in zip(traces, times):
            figures = f"{seconds:.3f} s, {seconds / times[0]:.1f} times the sample's"
            report(f"first timeline, {trace.name}", figures, "3", seconds <= 3 * times[0])

    def cache(self) -> None:
        if self.quick:
            return
        large = self.largest()
        command = self.snapshot(large)
        without, first, again, limited = medians(
            [
                [
                    measure([*command, "--no-cache"]),
                    measure(command),
                    measure(command, with_cache=True),
                    measure([*IN_ONE_GIGABYTE, *command]),
                ]
                for _ in range(min(self.runs, 3))
            ]
        )
        report("snapshot, 100M", f"{first}; with --no-cache {without}")
        gain, cost = first.seconds / again.seconds, limited.seconds / first.seconds
        report("  opened again", f"{again}, {gain:.1f} times sooner", "10", gain >= 10)
        empty_cache()
        diagnose: Command = [self.wakeline, "diagnose", large, "--json", "--top", "1000"]
        variants: list[Command] = [[*diagnose, "--no-cache"], [*IN_ONE_GIGABYTE, *diagnose], diagnose]
        is_same = len(set(map(digest_of_output, variants))) == 1
        figures = f"{limited.seconds:.2f} s, {cost:.2f} times as long, {'the same' if is_same else 'OTHER'} findings"
        report("  in 1 GiB", figures, "2", cost <= 2 and is_same)

    def huge(self) -> None:
        if self.quick:
            return
        stretch: Command = [sys.executable, HERE / "stretch_zstd.py", self.busy, self.packed("busy.v7", self.busy)]
        trace = self.made("500m-zstd.dat", lambda out: [*stretch, str(50 * COPIES_FOR_10M), out])
        report_window(f"{trace.name}, in 1 GiB", [*IN_ONE_GIGABYTE, self.window_bench, "--frames", trace])

    def findings(self) -> None:
        for trace in dict.fromkeys((self.small, self.largest())):
            runs = self.runs if trace == self.small else min(self.runs, 3)
            loading, both = in_turn(runs, [self.wakeline, "info", trace], [self.wakeline, "diagnose", trace])
            extra = both.seconds - loading.seconds
            figures = f"{extra:.2f} s on top of {loading.seconds:.2f} s, {extra / loading.seconds:.0%}"
            report(f"findings, {trace.name}", figures, "25%", extra <= loading.seconds / 4)

    def threads(self) -> None:
        commands: dict[str, Command] = {
            "snapshot": self.snapshot(self.small, "-"),
            "info": [self.wakeline, "info", self.small, "--json"],
            "export": [self.wakeline, "export", self.small],
        }
        for name, command in commands.items():
            variants = [[*command, "--threads", count] for count in "12"]
            one, two = in_turn(self.runs, *variants)
            gain, is_same = one.seconds / two.seconds, len(set(map(digest_of_output, variants))) == 1
            figures = f"{two.seconds:.2f} s against {one.seconds:.2f} s, {gain:.2f} times faster"
            sameness = "identical" if is_same else "DIFFERENT"
            report(f"2 threads against 1, {name}", f"{figures}, {sameness} output", "1.6", gain >= 1.6 and is_same)

    def export(self) -> None:
        peer, ours, loading = in_turn(
            min(self.runs, 3),
            ["trace-cmd", "report", "-N", self.small],
            [self.wakeline, "export", self.small],
            [self.wakeline, "info", self.small],
        )
        speed = peer.seconds / ours.seconds
        report("export of events, 10M", f"{ours.seconds:.2f} s; trace-cmd report -N {peer.seconds:.2f} s")
        report("", f"{speed:.1f} times faster", "4", speed >= 4)
        report("", f"{ours.megabytes - loading.megabytes:.0f} MB more than loading alone")
        if not self.quick:
            large = self.largest()
            ours, loading = in_turn(1, [self.wakeline, "export", large], [self.wakeline, "info", large])
            report("export of events, 100M", f"{ours.seconds:.1f} s, {ours.megabytes - loading.megabytes:.0f} MB more")

    def sharing(self) -> None:
        csv, parquet = self.folder / "events.csv", self.folder / "events.parquet"
        export: Command = [self.wakeline, "export", self.small, "-o"]
        text, typed = in_turn(self.runs, [*export, csv], [*export, parquet])
        sizes = [out.stat().st_size / 1e6 for out in (csv, parquet)]
        csv.unlink()
        report("Parquet of events, 10M", f"{typed}; CSV {text}", "no slower", typed.seconds <= text.seconds)
        report("", f"{sizes[1]:.0f} MB against {sizes[0]:.0f} MB", "a quarter", sizes[1] <= sizes[0] / 4)
        large, window = self.largest(), ["--from", "+10s", "--to", "+10.05s"]
        cut, opening = in_turn(
            min(self.runs, 3), [self.wakeline, "cut", large, *window, "-o", "-"], self.snapshot(large)
        )
        report(f"cut of 50 ms, {large.name}", f"{cut}; snapshot {opening}", "no slower", cut.seconds <= opening.seconds)

    def stacks(self) -> None:
        # A copy, so that the recording stays true of it after the next build.
        program = self.made("profiled", lambda out: ["objcopy", "--strip-debug", self.wakeline, out])
        make: Command = [sys.executable, HERE / "make_profile.py", program, "1000000"]
        trace = self.made("1m.perf.data", lambda out: [*make, out])
        peer, ours = in_turn(
            min(self.runs, 5),
            ["perf", "report", "-i", trace, "--stdio", "--no-children", "--no-inline", "-g", "folded"],
            [self.wakeline, "profile", trace, "-o", self.folder / "profile.svg"],
        )
        is_met = ours.seconds <= min(1, peer.seconds)
        report("flame graph, 1M samples", f"{ours}; perf report {peer}", "1 s, and no slower", is_met)

    def window(self) -> None:
        wide = self.made("512-cpus.dat", lambda out: [self.window_bench, "--write-wide", out])
        for trace, thread, span in ((self.largest(), "hackbench", "mix"), (wide, "t10", "job 4")):
            report_window(trace.name, [self.window_bench, trace, thread, span])


def report_window(title: str, command: Command) -> None:
    empty_cache()
    run = subprocess.run(command, capture_output=True, check=True, env=ENVIRONMENT)
    samples: dict[str, list[float]] = json.loads(run.stdout)
    print(f"The window at 1920x1080 on {title}:")
    frames = sorted(ms for name, values in samples.items() if name.startswith("frame_") for ms in values)
    p99 = frames[math.ceil(0.99 * len(frames)) - 1]
    figures = f"median {statistics.median(frames):.1f} ms, 99% within {p99:.1f} ms, worst {frames[-1]:.1f} ms"
    report(f"  {len(frames)} frames", figures, "16 ms", p99 <= 16)
    measures = [
        ("first_picture", "opening to the first picture", 0),
        ("whole_picture", "from there to the whole", 0),
        ("findings", "from there to the findings", 0),
        ("table_jump", "jump to a table row", 50),
        ("click", "click to details", 50),
        ("totals", "totals for a selection", 200),
        ("search_thread", "search for a thread name", 1000),
        ("search_span", "search for a span name", 1000),
        ("text_first_hits", "free text, first hits", 0),
        ("text_whole", "free text, all hits", 0),
        ("filter_column", "filter on CPU, thread or event", 500),
        ("filter_field", "filter on a field", 3000),
        ("filter_first_hits", "filter on a field, first hits", 0),
        ("cancel_search", "cancel a search", 200),
        ("cancel_load", "cancel a load", 200),
        ("load_stall", "event loop turn while loading", 0),
        ("filter_key", "a key in the track filter", 0),
    ]
    for key, name, limit in measures:
        if values := samples.get(key):
            figures = f"median {statistics.median(values):.0f} ms, worst {max(values):.0f} ms"
            report(f"  {name}", figures, f"{limit} ms" if limit else "", max(values) <= limit)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--runs", type=int, default=7, help="how often each program runs (7)")
    parser.add_argument("--quick", action="store_true", help="leave out the traces of 100M and 500M events")
    parser.add_argument("--only", choices=SECTIONS, action="append", help="run this section alone")
    options = parser.parse_args()
    bench = Bench(options.build, options.runs, options.quick)
    for section in options.only or SECTIONS:
        getattr(bench, section)()
    empty_cache()


if __name__ == "__main__":
    main()
