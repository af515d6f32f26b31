# Sourced by each script of experiments, which takes a folder for its results as its argument.
set -euo pipefail
here=$(dirname "$0")
build=${MOOT_BUILD_DIR:-$here/../../build}
out=${1:-$build/experiments/$(basename "$0" .sh)}
mkdir -p "$out"

# experiment NAME COMMAND...: writes NAME.html, NAME.json and NAME.txt, and prints the verdict.
experiment() {
  "$build/bin/moot" "${@:2}" --report "$out/$1.html" --json "$out/$1.json" |
    tee "$out/$1.txt" | tail -n 2
  printf 'Report: %s\n\n' "$out/$1.html"
}
