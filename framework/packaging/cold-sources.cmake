# The sources that run a few times for a command, and never for each row or cell. They are compiled
# with little optimisation, which takes less than half the time.
set(moot_cold_patterns
  authoring/*
  core/base/cpu_quota core/base/fail core/base/file* core/base/json core/base/option_names
  core/base/version core/config/* core/loading/* core/statistics/significance
  data/arrow/batches data/data_hash data/parquet/par* data/schema data/settle
  data/text/declared data/text/empty_target data/text/keel_folds data/text/read data/text/records
  data/workbook/archive data/workbook/contents data/workbook/workbook
  fronts/capi/call fronts/capi/components fronts/capi/model fronts/capi/study* fronts/capi/system
  live/files/checkpoint_file live/files/output_start live/files/stream_results
  live/files/stream_start live/files/warm_up_log live/journal/progress
  live/stream/warm_up
  study/inspection/* study/plans/* study/reports/* study/studies/*_json study/studies/assess
  study/studies/class_curves study/studies/compar* study/studies/drift study/studies/evaluate study/studies/journal
  study/studies/model_report study/studies/refits study/studies/boundaries study/studies/splits
  study/studies/pair_tests study/studies/run_comparison study/studies/split_loop
  system/distilling/distil system/export/*_graph system/export/builder system/export/export system/export/graph_check system/export/string_parts
  system/features/preparation_graph
  system/decisions/loss_matrix system/model/common_terms system/model/compression
  system/model/decision_state system/model/dropping system/model/format_* system/model/member_names
  system/model/model_file system/model/model_fit system/model/model_format system/model/sections
  system/model/time_limit system/model/tuning system/team/member_resampling
  system/model/typical_cells system/team/claims system/team/learner_file
  system/team/planner system/team/scheduler system/team/team_data system/team/team_fit)
