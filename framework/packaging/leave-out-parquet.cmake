# Run by CPack on the staged files. A Parquet module that was built on an Arrow outside the system
# would find none on another machine.
file(GLOB_RECURSE modules ${CPACK_TEMPORARY_DIRECTORY}/moot-parquet.so)
foreach(module IN LISTS modules)
  file(REMOVE ${module})
endforeach()
