# A test: system.json must learn the waveform data, where guessing is wrong two times in three and
# the best possible error is about 0.14.
execute_process(COMMAND ${MOOT} generate waveform --rows 1500 -o waveform.csv
  COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${MOOT} compare ${CMAKE_CURRENT_LIST_DIR}/system.json --folds 3
  --plugin-path ${PLUGIN} --json - --data waveform.csv
  OUTPUT_VARIABLE results COMMAND_ERROR_IS_FATAL ANY)
string(JSON error GET "${results}" results 0 error)
if(NOT error LESS 0.25)
  message(FATAL_ERROR "The error on waveform.csv is ${error}; expected less than 0.25")
endif()
