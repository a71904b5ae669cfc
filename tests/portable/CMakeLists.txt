# `core` and `simd` with their tests, for a processor that oneTBB and the file libraries are not at
# hand for. tools/test_portability builds it.
cmake_minimum_required(VERSION 3.25...4.4)
project(portable LANGUAGES CXX)

set(INSTALL_GTEST OFF)
add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL SYSTEM)
add_library(xsimd INTERFACE IMPORTED)
target_include_directories(xsimd INTERFACE $ENV{TALUS_ENV}/include)

cmake_path(SET PROJECT_SOURCE_DIR NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
include(${PROJECT_SOURCE_DIR}/cmake/flags.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/targets.cmake)
add_compile_options(-Werror)

talus_link_files(sources core/* simd/* tests/portable/* tests/simd/* tests/support/*)
list(FILTER sources EXCLUDE REGEX "/tests/simd/tile/|/threads_test")  # These need threads.
talus_take_kernels(kernels sources)
add_executable(portable_test ${sources})
target_include_directories(portable_test PRIVATE ${talus_tree})
target_link_libraries(portable_test PRIVATE gmock_main xsimd)
talus_add_kernels(portable_test ${kernels})
