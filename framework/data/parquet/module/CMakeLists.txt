# The optional Parquet module, which the library opens when it meets such a file. The prefix stays
# out of CMAKE_PREFIX_PATH, where a conda environment's other libraries would be taken for the
# system's.
set(MOOT_ARROW_ROOT "$ENV{MOOT_ARROW_ROOT}" CACHE PATH "Where Apache Arrow's C++ library is installed")
find_path(parquet_headers parquet/arrow/reader.h NO_CACHE HINTS ${MOOT_ARROW_ROOT} PATH_SUFFIXES include)
if(NOT parquet_headers)
  if(MOOT_ARROW_ROOT)
    message(FATAL_ERROR "MOOT_ARROW_ROOT: ${MOOT_ARROW_ROOT} has no parquet/arrow/reader.h")
  endif()
  message(NOTICE "Skipping the optional Parquet module: `./run optional` builds it")
  return()
endif()
find_library(arrow_library arrow NO_CACHE REQUIRED HINTS ${MOOT_ARROW_ROOT} PATH_SUFFIXES lib)
find_library(parquet_library parquet NO_CACHE REQUIRED HINTS ${MOOT_ARROW_ROOT} PATH_SUFFIXES lib)

add_library(moot-parquet MODULE module.cpp)
# The folder is named outright, since INSTALL_RPATH_USE_LINK_PATH passes over one in the build tree.
cmake_path(GET arrow_library PARENT_PATH arrow_folder)
set_target_properties(moot-parquet PROPERTIES
  PREFIX "" CXX_VISIBILITY_PRESET hidden INSTALL_RPATH ${arrow_folder}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/moot)
target_include_directories(moot-parquet SYSTEM PRIVATE ${parquet_headers})
target_link_libraries(moot-parquet PRIVATE ${parquet_library} ${arrow_library})
add_dependencies(moot moot-parquet)
install(TARGETS moot-parquet LIBRARY DESTINATION lib/moot)
