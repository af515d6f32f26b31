# find_package(moot) gives
#   moot::sdk          the headers that plugins use
#   moot::host         the host library, for programs that embed it
#   moot::moot         the program
#   moot_add_plugin()
include(${CMAKE_CURRENT_LIST_DIR}/moot-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/moot-add-plugin.cmake)
