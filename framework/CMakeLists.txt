include(packaging/layers.cmake)
list(REMOVE_ITEM moot_layers include study/options fronts/server fronts/cli)

include(packaging/cold-sources.cmake)
list(TRANSFORM moot_cold_patterns APPEND .cpp)
file(GLOB_RECURSE cold_sources CONFIGURE_DEPENDS ${moot_cold_patterns})
add_library(moot_cold_objects OBJECT ${cold_sources})
target_compile_options(moot_cold_objects PRIVATE $<$<CONFIG:Release>:-Og>)

# Much of a file's compile time goes to the library headers that it includes. So a unity build
# compiles all the cold sources as one file, and the others as three.
set_target_properties(moot_cold_objects PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
add_library(moot_objects OBJECT)
set_target_properties(moot_objects PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(folder IN LISTS moot_layers)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(REMOVE_ITEM sources ${cold_sources})
  target_sources(moot_objects PRIVATE ${sources})
  if(folder MATCHES "^(core|data)")
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP below_system)
  elseif(folder MATCHES "^system")
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP system)
  else()
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP above_system)
  endif()
endforeach()
# Highway compiles a kernel by including its file once per SIMD target.
set_source_files_properties(system/neighbours/scan_kernel.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# ThreadSanitizer cannot see how oneTBB orders its own accesses, so the file that calls it is left out.
if(CMAKE_CXX_FLAGS MATCHES MOOT_THREAD_SANITIZER)
  set_source_files_properties(core/base/threads.cpp PROPERTIES
    COMPILE_OPTIONS "-O1;-fno-sanitize=thread" SKIP_UNITY_BUILD_INCLUSION ON)
endif()
foreach(objects moot_objects moot_cold_objects)
  target_include_directories(${objects} PRIVATE . include)
  target_compile_definitions(${objects} PRIVATE BOOST_DLL_USE_STD_FS MOOT_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${objects} PRIVATE moot::sdk
    Boost::headers Eigen3::Eigen EXPAT::EXPAT FastFloat::fast_float fmt::fmt nlohmann_json::nlohmann_json
    Iconv::Iconv simdjson::simdjson TBB::tbb ZLIB::ZLIB PkgConfig::MOOT_HIGHWAY PkgConfig::MOOT_HOST_LIBRARIES
    PkgConfig::MOOT_UTF8PROC ${CMAKE_DL_LIBS})
endforeach()

# The program and the library both read options, so each has these objects.
file(GLOB sources CONFIGURE_DEPENDS study/options/*.cpp)
add_library(moot_options OBJECT ${sources})
set_target_properties(moot_options PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(moot_options PRIVATE . include)
target_compile_options(moot_options PRIVATE $<$<CONFIG:Release>:-Og>)
target_link_libraries(moot_options PRIVATE moot::sdk fmt::fmt)

# A shared library of those objects that exports what `map` lists.
function(moot_library target map)
  add_library(${target} SHARED ${ARGN})
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
  # Of the copies of an inline function, the linker keeps the first, which must be the optimised one.
  target_link_libraries(${target} PUBLIC moot::sdk PRIVATE moot_objects moot_cold_objects moot_options)
  target_link_options(${target} PRIVATE "LINKER:--version-script=${map}" "LINKER:-Bsymbolic-functions")
  set_property(TARGET ${target} PROPERTY LINK_DEPENDS ${map})
endfunction()

moot_library(moot_host ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_library(moot::host ALIAS moot_host)
set_target_properties(moot_host PROPERTIES OUTPUT_NAME moot EXPORT_NAME host SOVERSION 1)

# The same library with its private headers and symbols, for the tests and the benchmarks.
if(MOOT_BUILD_TESTS OR MOOT_BUILD_FUZZERS)
  moot_library(moot_internal ${PROJECT_SOURCE_DIR}/tests/support/internal.map EXCLUDE_FROM_ALL)
  target_include_directories(moot_internal INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(moot_internal INTERFACE fmt::fmt nlohmann_json::nlohmann_json)
endif()

# The server and the program see only what the library exports.
file(GLOB sources CONFIGURE_DEPENDS fronts/server/*.cpp)
add_library(moot_server OBJECT ${sources})
set_target_properties(moot_server PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(moot_server PRIVATE . include)
target_compile_options(moot_server PRIVATE $<$<CONFIG:Release>:-O2>)
target_link_libraries(moot_server PRIVATE
  moot::sdk Boost::headers ZLIB::ZLIB Threads::Threads fmt::fmt nlohmann_json::nlohmann_json)

file(GLOB sources CONFIGURE_DEPENDS fronts/cli/*.cpp)
add_executable(moot ${sources})
add_executable(moot::moot ALIAS moot)
set_target_properties(moot PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(moot PRIVATE .)
target_compile_options(moot PRIVATE $<$<CONFIG:Release>:-Og>)
target_link_libraries(moot PRIVATE
  moot_server moot_options moot_host Boost::program_options fmt::fmt nlohmann_json::nlohmann_json)

add_subdirectory(data/parquet/module)
add_subdirectory(system/export/module)
