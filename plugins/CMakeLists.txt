# The bundled plugins. They see the SDK and third-party libraries, as an outsider's would.
find_library(MOOT_SVM_LIBRARY svm REQUIRED)
find_path(MOOT_SVM_HEADERS svm.h PATH_SUFFIXES libsvm REQUIRED)

# g++ 12 sees overlapping copies in std::string's operator+ where there are none (its bug 105651).
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/moot/plugins)

add_library(moot_plugins_common STATIC common/linear_algebra.cpp common/simd.cpp)
set_target_properties(moot_plugins_common PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON UNITY_BUILD OFF)
target_include_directories(moot_plugins_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(moot_plugins_common
  PUBLIC moot::sdk PkgConfig::MOOT_HIGHWAY PRIVATE Eigen3::Eigen)

# Boosted trees serve a classifier, the transforms that screen features, and an aggregator.
add_library(moot_boosting STATIC
  boosting/booster.cpp boosting/graph.cpp boosting/grower.cpp boosting/histograms.cpp
  boosting/kernels.cpp boosting/trees.cpp)
set_target_properties(moot_boosting PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_link_libraries(moot_boosting PUBLIC moot_plugins_common)

# Decision trees serve classifiers and a neighbourhood.
add_library(moot_trees STATIC classifiers/trees/grow.cpp)
set_target_properties(moot_trees PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_link_libraries(moot_trees PUBLIC moot_plugins_common)

add_custom_target(moot_plugins)
function(moot_bundled_plugin name)
  moot_add_plugin(moot-${name} ${ARGN})
  target_link_libraries(moot-${name} PRIVATE moot_plugins_common)
  target_compile_definitions(moot-${name} PRIVATE MOOT_PLUGIN_VERSION="${PROJECT_VERSION}")
  add_dependencies(moot_plugins moot-${name})
  install(TARGETS moot-${name} LIBRARY DESTINATION lib/moot/plugins)
endfunction()

moot_bundled_plugin(transforms transforms/plugin.cpp)
moot_bundled_plugin(text text/plugin.cpp)
target_link_libraries(moot-text PRIVATE PkgConfig::MOOT_UTF8PROC)
moot_bundled_plugin(classifiers classifiers/plugin.cpp)
moot_bundled_plugin(neighbourhoods neighbourhoods/plugin.cpp)
foreach(plugin classifiers neighbourhoods)
  target_link_libraries(moot-${plugin} PRIVATE moot_trees)
endforeach()
moot_bundled_plugin(resamplers resamplers/plugin.cpp)
moot_bundled_plugin(gbdt classifiers/gbdt.cpp)
moot_bundled_plugin(hoeffding classifiers/hoeffding/plugin.cpp)
moot_bundled_plugin(network classifiers/network/plugin.cpp classifiers/network/kernels.cpp
  classifiers/network/realmlp_kernels.cpp)
# Highway compiles a kernel by including its file once per SIMD target.
set_source_files_properties(boosting/kernels.cpp classifiers/network/kernels.cpp
  classifiers/network/realmlp_kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
moot_bundled_plugin(svm classifiers/svm/plugin.cpp)
target_link_libraries(moot-svm PRIVATE ${MOOT_SVM_LIBRARY})
target_include_directories(moot-svm SYSTEM PRIVATE ${MOOT_SVM_HEADERS})
moot_bundled_plugin(confidence confidence/plugin.cpp)
target_link_libraries(moot-confidence PRIVATE Boost::headers)
moot_bundled_plugin(aggregators aggregators/plugin.cpp)
moot_bundled_plugin(features features/plugin.cpp features/screen.cpp)
foreach(plugin gbdt features aggregators)
  target_link_libraries(moot-${plugin} PRIVATE moot_boosting)
endforeach()
moot_bundled_plugin(updaters updaters/plugin.cpp)
target_link_libraries(moot-updaters PRIVATE Boost::headers)
moot_bundled_plugin(detectors detectors/plugin.cpp)
add_subdirectory(classifiers/onnx)
add_subdirectory(classifiers/xgboost)
add_subdirectory(neighbourhoods/approximate)
