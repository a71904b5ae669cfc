# Gives this directory Bazel's compiler flags, whatever the host's are. None reaches the host.

if(MSVC)
  message(FATAL_ERROR "Talus needs the vector extensions of GCC or Clang. On Windows, use MinGW")
endif()

# Drop the inherited flags that would change a result, tie the library to one CPU or stop it
# compiling. The rest, such as sanitizers and ABI settings, stay.
set(unwanted
    -O[0-3gsz]? -Ofast -W[-+=a-z0-9]* -flto[=a-z0-9]* -fno-exceptions -fno-rtti
    -f[-a-z]*math[-a-z]* -ffp-[-=a-z]* -fno-signed-zeros -fsingle-precision-constant
    -march=[-+._a-z0-9]* -mcpu=[-+._a-z0-9]* -mfpmath=[+a-z0-9]* -mavx[a-z0-9]* -mfma4?
    -mbmi2? -ms+e[.a0-9]*)
list(JOIN unwanted "|" unwanted)
function(talus_drop_unwanted variable)
  set(before "")
  set(after " ${${variable}} ")
  while(NOT after STREQUAL before)  # Neighbours share a separator, so one pass can miss some.
    set(before "${after}")
    string(REGEX REPLACE "([ :;])(${unwanted})([ >;])" "\\1\\3" after "${before}")
  endwhile()
  string(STRIP "${after}" after)
  set(${variable} "${after}" PARENT_SCOPE)
endfunction()

talus_drop_unwanted(CMAKE_CXX_FLAGS)
foreach(type IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
  string(TOUPPER ${type} type)
  talus_drop_unwanted(CMAKE_CXX_FLAGS_${type})
  set(CMAKE_INTERPROCEDURAL_OPTIMIZATION_${type} OFF)
endforeach()
get_directory_property(inherited COMPILE_OPTIONS)
talus_drop_unwanted(inherited)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "${inherited}")
# What add_definitions() was given cannot be read. Later flags undo its -O and its fast math.
remove_definitions(-march=native -mavx2 -mfma -Werror -fno-exceptions -fno-rtti)

set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_UNITY_BUILD OFF)

set(flags_file ${PROJECT_SOURCE_DIR}/tools/bazel/flags.bzl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${flags_file})
file(READ ${flags_file} bazel_flags)
string(REGEX REPLACE "#[^\n]*|[\" \r\n]" "" bazel_flags "${bazel_flags}")

# Lists in `result` the flags that follow `heading` in flags.bzl.
function(talus_bazel_flags result heading)
  if(NOT bazel_flags MATCHES "${heading}\\[([^]]*)\\]")
    message(FATAL_ERROR "${flags_file} has no list after ${heading}")
  endif()
  string(REPLACE "," ";" flags "${CMAKE_MATCH_1}")
  set(${result} ${flags} PARENT_SCOPE)
endfunction()

# Optimized in debug builds too. The linker keeps one copy of each function that is not inlined: a
# kernel's copy could crash an older CPU, and a host's std::isfinite, under -ffast-math, pass a NaN.
talus_bazel_flags(common_flags "COPTS=")
list(FILTER common_flags EXCLUDE REGEX "^-std=")  # A fetched library may have its own.
add_compile_options(-O2 "$<$<COMPILE_LANGUAGE:CXX>:${common_flags}>")
if(MINGW)
  # GCC spills wide registers as if Windows aligned the stack for them (its bug 54412).
  add_compile_options(-Wa,-muse-unaligned-vector-move)
endif()
add_compile_definitions($<$<CONFIG:Debug>:TALUS_ASSERTIONS>)

string(TOLOWER ${CMAKE_SYSTEM_PROCESSOR} processor)
string(REPLACE "amd64" "x86_64" processor ${processor})
string(REPLACE "arm64" "aarch64" processor ${processor})
string(REGEX MATCHALL "[a-z0-9]+:\\(\\[[^]]*\\],(None|${processor})" instruction_sets "${bazel_flags}")
list(TRANSFORM instruction_sets REPLACE ":.*" "")
