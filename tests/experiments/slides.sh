#!/usr/bin/env bash
# Repeats the experiments of Štefka and Holeňa (2008); see docs/experiments.md.
source "$(dirname "$0")/common.sh"
data=${MOOT_DATA_DIR:?must name the folder of public data sets, which has batch/}/batch

experiment qdc compare qda-{mean,ga,ela,elm} \
  --data "$data"/{clouds,concentric,gauss3d,waveform,phoneme,pima,satimage,texture}.csv
experiment qdc-all compare qda-{mean,ga,ela,elm} --data "$data"/*.csv
experiment histograms assess qda-{ela,elm} --data "$data"/{waveform,phoneme}.csv
experiment forest compare forest-{mean,ga,ela,elm} --data "$data"/*.csv
experiment forest-out-of-bag compare forest-{mean,ga,ela,elm} --set validation=out_of_bag \
  --data "$data"/*.csv
experiment improvement-forest assess forest-{ela,elm} --data "$data"/*.csv
experiment improvement-qdc assess qda-{ela,elm} --data "$data"/*.csv
