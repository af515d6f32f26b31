#!/usr/bin/env bash
# Repeats the simulations of Tomas (2008); docs/experiments.md says which report has which figure.
source "$(dirname "$0")/common.sh"

# simulation NAME SCENARIO STEPS SYSTEM...
simulation() {
  experiment "$1" simulate "${@:4}" --scenario "$2" --steps "$3" --runs "${RUNS:-100}"
}
updater=aggregator.updater
variances=(--sweep "$updater.variance=0,0.005,0.05,0.5")

simulation constraints crossing 1000 thesis-{nonnegative,swapped,unconstrained} \
  "$here/best-member.json"

for name in gaussian dglm particle; do
  simulation "$name-stationary" stationary 200 "thesis-$name" "${variances[@]}"
  simulation "$name-slow" slow 1000 "thesis-$name" "${variances[@]}"
done
simulation particle-slow-200 slow 200 thesis-particle "${variances[@]}"

simulation variance-stationary stationary 200 thesis-particle --sweep "$updater.variance=0,unknown,varying"
simulation variance-slow-200 slow 200 thesis-particle --sweep "$updater.variance=0.05,unknown,varying"
simulation variance-slow slow 1000 thesis-particle --sweep "$updater.variance=0.05,unknown,varying"

# Each updater with the variance that serves it best.
simulation updaters-stationary stationary 200 thesis-{gaussian,dglm,particle} --set "$updater.variance=0"
simulation updaters-slow slow 1000 thesis-{gaussian,dglm,particle} --set "$updater.variance=0.005"

inflated=(thesis-particle --set "$updater.variance=0.05")
simulation penalty-power stationary 200 "${inflated[@]}" --set "$updater.penalty=power" \
  --sweep "$updater.gamma=0,0.1,0.5,1"
simulation penalty-exponential stationary 200 "${inflated[@]}" --set "$updater.penalty=exponential" \
  --sweep "$updater.gamma=0,0.01,0.1,0.5"
simulation pseudo-observations stationary 200 "${inflated[@]}" \
  --sweep "$updater.pseudo_observations=[1,0],[0.99,0.01],[0.9,0.1],[0.8,0.2]"
