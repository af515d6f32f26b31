find_package(Boost 1.74 REQUIRED COMPONENTS program_options)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)
find_library(MOOT_HIGHWAY_LIBRARY hwy REQUIRED)

# Each folder is one job of the library, and one file of a unity build.
add_library(moot_host SHARED)
add_library(moot::host ALIAS moot_host)
foreach(job base statistics neighbours loading config data data/text data/text/layout synthetic runtime features team combine model stream studies reports capi)
  string(MAKE_C_IDENTIFIER ${job} group)
  file(GLOB sources CONFIGURE_DEPENDS ${job}/*.cpp)
  target_sources(moot_host PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
endforeach()
# Highway compiles a kernel by including its file once per SIMD target.
set_source_files_properties(neighbours/scan_kernel.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(moot_host PROPERTIES
  OUTPUT_NAME moot EXPORT_NAME host SOVERSION 1 UNITY_BUILD_MODE GROUP)
target_include_directories(moot_host
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(moot_host PRIVATE BOOST_DLL_USE_STD_FS MOOT_VERSION="${PROJECT_VERSION}")
target_link_libraries(moot_host
  PUBLIC moot::sdk
  PRIVATE Boost::headers Eigen3::Eigen fmt::fmt nlohmann_json::nlohmann_json TBB::tbb ZLIB::ZLIB
          ${MOOT_HIGHWAY_LIBRARY} ${CMAKE_DL_LIBS})
target_link_options(moot_host PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" "LINKER:-Bsymbolic-functions")

# The library with its private headers, for the program, the tests and the benchmarks.
add_library(moot_internal INTERFACE)
target_include_directories(moot_internal INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(moot_internal INTERFACE moot_host fmt::fmt nlohmann_json::nlohmann_json)

file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp conformance/*.cpp)
add_executable(moot ${sources})
add_executable(moot::moot ALIAS moot)
set_target_properties(moot PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(moot PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(moot PRIVATE moot_internal Boost::program_options)
