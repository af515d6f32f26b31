#!/usr/bin/env bash
# Repeats the experiments of Štefka and Holeňa (2008), and writes a report of each to FOLDER.
# Usage: MOOT_DATA_DIR=... tests/experiments/slides.sh [FOLDER]
set -euo pipefail
build=${MOOT_BUILD_DIR:-$(dirname "$0")/../../build}
data=${MOOT_DATA_DIR:?must name the folder of public data sets, which has batch/}/batch
out=${1:-$build/experiments/slides}
mkdir -p "$out"

experiment() {
  "$build/bin/moot" "${@:2}" --report "$out/$1.html" --json "$out/$1.json" \
    --markdown "$out/$1.md" | tail -n 2
  printf 'Report: %s\n\n' "$out/$1.html"
}

experiment qdc compare qda-{mean,ga,ela,elm} \
  --data "$data"/{clouds,concentric,gauss3d,waveform,phoneme,pima,satimage,texture}.csv
experiment histograms assess qda-{ela,elm} --data "$data"/{waveform,phoneme}.csv
experiment forest compare forest-{mean,ga,ela,elm} --data "$data"/*.csv
experiment improvement-forest assess forest-{ela,elm} --data "$data"/*.csv
experiment improvement-qdc assess qda-{ela,elm} --data "$data"/*.csv
