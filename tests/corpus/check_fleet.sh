#!/bin/bash
# Usage: check_fleet.sh WAKELINE TOOLS CORPUS
# Runs the Spark job on two local executors, over the corpus and one damaged file, and then once more. TOOLS is a
# conda environment with pyspark and duckdb-cli.
set -euo pipefail
wakeline=$(realpath "$1")
tools=$(realpath "$2")
corpus=$(realpath "$3")
root=$(dirname "$(realpath "$0")")/../..
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

head -c 300 "$root/resources/demo.dat" >"$work/damaged.dat"
find "$corpus" -mindepth 2 -maxdepth 2 -type f ! -name '*.expected' | sort >"$work/list"
echo "$work/damaged.dat" >>"$work/list"

export PATH=$tools/bin:$PATH JAVA_HOME=$tools/lib/jvm SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_DIRS=$work
SPARK_HOME=$(find_spark_home.py)
export SPARK_HOME
submit() {
    spark-submit --master 'local-cluster[2,1,1024]' --conf spark.ui.enabled=false "$root/packaging/wakeline_fleet.py" \
        "$work/list" "$work/out" --build one --wakeline "$wakeline" 2>"$work/log" || { tail -n 40 "$work/log" >&2; return 1; }
}
ask() {
    duckdb -csv -noheader -c "create view fleet as from '$work/out/*.parquet'; $1"
}
expect() {
    echo "$1: $2"
    [[ $2 == "$3" ]] || { echo "It should be $3." >&2; exit 1; }
}

submit
count=$(wc -l <"$work/list")
rows=$(ask 'select count(*) from fleet')
mapfile -t traces <"$work/list"
"$wakeline" diagnose "${traces[@]}" -o "$work/findings.parquet" 2>/dev/null || true
expect Traces "$(ask 'select count(distinct trace) from fleet')" "$count"
expect Findings "$(ask "select count(*) from fleet where kind = 'finding'")" \
    "$(ask "select count(*) from '$work/findings.parquet'")"
expect 'Failures of the damaged file' "$(ask "select count(error) from fleet where trace like '%/damaged.dat'")" 1
expect 'The second run' "$(submit | tail -n 1)" "Read 0 traces, and skipped $count that were done."
expect Rows "$(ask 'select count(*) from fleet')" "$rows"
