"""Run Wakeline over many traces on Spark's executors, and write one Parquet data set.

    spark-submit wakeline_fleet.py LIST OUT --build LABEL

LIST has a path on each line. Every executor needs those paths and Wakeline.
Traces that OUT already has for that build are skipped.
"""

import argparse
import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pyspark.errors import AnalysisException  # type: ignore
from pyspark.sql import SparkSession  # type: ignore

Row = dict[str, Any]

# `kind` is finding, waits or failure. The waits of a whole trace have no tid.
SCHEMA = (
    "build string, trace string, kind string, tid long, comm string, rank long, symptom string, cause string, "
    "culprit string, summary string, ts_ns long, dur_ns long, count long, p50_ns long, p99_ns long, max_ns long, "
    "total_ns long, error string"
)
FINDING_KEYS = ["tid", "comm", "rank", "symptom", "cause", "culprit", "summary", "ts_ns", "dur_ns"]
WAIT_KEYS = ["tid", "comm", "count", "p50_ns", "p99_ns", "max_ns", "total_ns"]


class Failure(Exception):
    """Wakeline cannot read a trace. Any other error, such as a missing program, stops the job."""


def result_of(options: argparse.Namespace, command: str, trace: str) -> Any:
    words = [options.wakeline, command, "--json", "--no-cache", "--threads", str(options.threads), "--", trace]
    run = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if run.returncode == 0:
        return json.loads(run.stdout)
    lines = run.stderr.strip().splitlines()
    raise Failure(lines[-1] if lines else f"Wakeline ended with status {run.returncode}.")


def rows_of(options: argparse.Namespace, trace: str) -> Iterator[Row]:
    common = {"build": options.build, "trace": trace}
    try:
        findings = result_of(options, "diagnose", trace)["findings"]
        waits = result_of(options, "latency", trace)
    except Failure as failure:
        yield common | {"kind": "failure", "error": str(failure)}
        return
    for finding in findings:
        yield common | {"kind": "finding"} | {key: finding[key] for key in FINDING_KEYS}
    for figures in [waits, *waits["threads"]]:
        yield common | {"kind": "waits"} | {key: figures.get(key) for key in WAIT_KEYS}


def traces_done(spark: Any, options: argparse.Namespace) -> set[str]:
    try:
        rows = spark.read.schema(SCHEMA).parquet(options.out)
    except AnalysisException:  # there is no data set yet
        return set()
    return {row.trace for row in rows.where(rows.build == options.build).select("trace").distinct().collect()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("list", type=Path, metavar="LIST")
    parser.add_argument("out", metavar="OUT")
    parser.add_argument("--build", default="", help="a label for these traces, such as a version")
    parser.add_argument("--wakeline", default="wakeline", help="the program, as the executors find it")
    parser.add_argument("--threads", type=int, default=1, help="threads for each trace (1)")
    parser.add_argument("--batch", type=int, default=1000, help="traces between two writes (1000)")
    options = parser.parse_args()

    spark = SparkSession.builder.appName("Wakeline").getOrCreate()
    listed = dict.fromkeys(line for line in options.list.read_text(encoding="utf-8-sig").splitlines() if line.strip())
    done = traces_done(spark, options)
    left = [trace for trace in listed if trace not in done]
    for start in range(0, len(left), options.batch):
        batch = left[start:start + options.batch]
        traces = spark.sparkContext.parallelize(batch, min(len(batch), 4 * spark.sparkContext.defaultParallelism))
        rows = spark.createDataFrame(traces.flatMap(lambda trace: rows_of(options, trace)), SCHEMA)
        rows.write.mode("append").option("compression", "zstd").parquet(options.out)
    print(f"Read {len(left)} traces, and skipped {len(listed) - len(left)} that were done.")
    spark.stop()


if __name__ == "__main__":
    main()
