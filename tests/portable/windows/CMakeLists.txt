# The library, the command and the pinned checksums. tools/test_on_windows builds it.
cmake_minimum_required(VERSION 3.25...4.4)
project(windows LANGUAGES C CXX)

set(INSTALL_GTEST OFF)
add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL SYSTEM)
set(TALUS_COMMAND ON)
add_subdirectory(../../.. talus)

set(PROJECT_SOURCE_DIR ${talus_SOURCE_DIR})
include(${PROJECT_SOURCE_DIR}/cmake/flags.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/targets.cmake)
talus_link_files(sources tests/portable/* tests/support/*)
list(FILTER sources INCLUDE REGEX "/tests/(portable/|support/tile_)")
add_executable(portable_test ${sources})
target_link_libraries(portable_test PRIVATE gmock_main talus::talus)
