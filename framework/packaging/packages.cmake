# `cpack` in the build folder writes a .deb and a tarball.
set(CPACK_GENERATOR TGZ)
find_program(MOOT_DPKG_SHLIBDEPS dpkg-shlibdeps)
if(MOOT_DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_VENDOR "The Moot maintainers")
set(CPACK_PACKAGE_CONTACT "The Moot maintainers" CACHE STRING "The .deb's Maintainer field")
set(CPACK_PACKAGE_FILE_NAME moot-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
if(MOOT_ARROW_ROOT)
  set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/leave-out-parquet.cmake)
endif()

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Compares, fits and streams teams of classifiers, whose confidence measures and
aggregators are plugins. Holds the program, the host library, the bundled
plugins and the SDK for writing more.")
# Dependencies come from the binaries, the plugins among them.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, g++, make, libxgboost0")
# This also runs ldconfig on installation.
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git(/|$)" "^${PROJECT_SOURCE_DIR}/(build|dist)/" "/__pycache__/" "/\\.[a-z]+_cache/")
include(CPack)
