# Downloads a library that is not installed, and builds as little of it as Talus needs, statically.

include(FetchContent)

# Makes the source of `name` a part of the build. Further arguments are its options, as NAME=VALUE.
# With `folder` set to none, it only downloads.
macro(talus_fetch_source name repository tag folder)
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)  # Its option() calls leave these variables be.
  set(CMAKE_POLICY_DEFAULT_CMP0126 NEW)
  set(CMAKE_POLICY_VERSION_MINIMUM 3.10)
  set(BUILD_SHARED_LIBS OFF)
  set(BUILD_TESTING OFF)
  foreach(setting IN ITEMS ${ARGN})
    string(REPLACE "=" ";" setting ${setting})
    set(${setting})
  endforeach()
  FetchContent_Declare(${name} GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW ON
                       GIT_SUBMODULES "" SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(${name})
  set(source ${${name}_SOURCE_DIR})
  set(binary ${${name}_BINARY_DIR})
  set_property(GLOBAL APPEND PROPERTY talus_fetched ${name})
  if(NOT "${folder}" STREQUAL "none")
    set_property(DIRECTORY APPEND PROPERTY COMPILE_OPTIONS -w)
    add_subdirectory(${source}/${folder} ${binary} EXCLUDE_FROM_ALL SYSTEM)
    get_directory_property(options COMPILE_OPTIONS)
    list(REMOVE_ITEM options -w)
    set_directory_properties(PROPERTIES COMPILE_OPTIONS "${options}")
  endif()
endmacro()

# The target `target` of a library that is only headers, or that has a build of no use to us.
function(talus_plain_target target headers)
  string(MAKE_C_IDENTIFIER talus_${target} own)
  if(ARGN)
    add_library(${own} STATIC ${ARGN})
    target_compile_options(${own} PRIVATE -w)
    target_include_directories(${own} SYSTEM PUBLIC ${headers})
    add_library(${target} ALIAS ${own})
  else()
    add_library(${target} INTERFACE IMPORTED GLOBAL)
    target_include_directories(${target} INTERFACE ${headers})
  endif()
endfunction()

# Defines `target`, if `package` is one that this knows.
function(talus_fetch target package)
  set(github https://github.com)
  if(package STREQUAL "xsimd")
    talus_fetch_source(xsimd ${github}/xtensor-stack/xsimd 14.2.0 none)
    talus_plain_target(${target} ${source}/include)
  elseif(package STREQUAL "nlohmann_json")
    talus_fetch_source(json ${github}/nlohmann/json v3.11.3 none)
    talus_plain_target(${target} ${source}/single_include)
  elseif(package STREQUAL "CLI11")
    talus_fetch_source(cli11 ${github}/CLIUtils/CLI11 v2.7.2 none)
    talus_plain_target(${target} ${source}/include)
  elseif(package STREQUAL "indicators")
    talus_fetch_source(indicators ${github}/p-ranav/indicators v2.3 none)
    talus_plain_target(${target} ${source}/include)
  elseif(package STREQUAL "pugixml")
    talus_fetch_source(pugixml ${github}/zeux/pugixml v1.15 none)
    talus_plain_target(${target} ${source}/src ${source}/src/pugixml.cpp)
  elseif(package STREQUAL "GIF")
    talus_fetch_source(giflib https://git.code.sf.net/p/giflib/code 5.2.1 none)
    set(files egif_lib.c gif_hash.c gifalloc.c openbsd-reallocarray.c)
    list(TRANSFORM files PREPEND ${source}/)
    talus_plain_target(${target} ${source} ${files})
  elseif(package STREQUAL "ZLIB")
    # Its own build renames a file in its source.
    talus_fetch_source(zlib ${github}/madler/zlib v1.3.1 none)
    file(GLOB files ${source}/*.c)
    list(FILTER files EXCLUDE REGEX "/gz[a-z]*\\.c$")
    talus_plain_target(${target} ${source} ${files})
    # The libraries below look for it themselves.
    file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/zlib-config.cmake
         "set(ZLIB_LIBRARIES ${target})\nset(ZLIB_INCLUDE_DIR ${source})\n"
         "set(ZLIB_INCLUDE_DIRS ${source})\n")
  elseif(package STREQUAL "PNG")
    talus_fetch_source(libpng ${github}/pnggroup/libpng v1.6.58 . PNG_SHARED=OFF PNG_TESTS=OFF
                       PNG_TOOLS=OFF PNG_FRAMEWORK=OFF SKIP_INSTALL_ALL=ON)
    add_library(${target} ALIAS png_static)
  elseif(package STREQUAL "zstd")
    talus_fetch_source(zstd ${github}/facebook/zstd v1.5.6 none)
    file(GLOB files ${source}/lib/common/*.c ${source}/lib/compress/*.c ${source}/lib/decompress/*.c)
    talus_plain_target(${target} ${source}/lib ${files})
    target_compile_definitions(talus_zstd__libzstd PRIVATE ZSTD_DISABLE_ASM)
  elseif(package STREQUAL "TBB")
    talus_fetch_source(onetbb ${github}/uxlfoundation/oneTBB v2023.1.0 . TBB_TEST=OFF TBB_STRICT=OFF
                       TBB_INSTALL=OFF TBBMALLOC_BUILD=OFF TBB_ENABLE_IPO=OFF
                       TBB_DISABLE_HWLOC_AUTOMATIC_SEARCH=ON)
  elseif(package STREQUAL "octomap")
    talus_fetch_source(octomap ${github}/OctoMap/octomap v1.10.0 none)
    set(folder ${source}/octomap)
    file(GLOB files ${folder}/src/math/*.cpp ${folder}/src/Abstract*.cpp ${folder}/src/OcTree.cpp
         ${folder}/src/OcTreeNode.cpp ${folder}/src/Pointcloud.cpp ${folder}/src/CountingOcTree.cpp)
    talus_plain_target(${target} ${folder}/include ${files})
    set_target_properties(talus_octomap PROPERTIES CXX_STANDARD 17)
    add_library(octomath ALIAS talus_octomap)
  elseif(package STREQUAL "TIFF")
    talus_fetch_source(libtiff https://gitlab.com/libtiff/libtiff v4.7.1 . tiff-tools=OFF
                       tiff-tests=OFF tiff-contrib=OFF tiff-docs=OFF tiff-install=OFF tiff-cxx=OFF
                       cxx=OFF jbig=OFF jpeg=OFF lerc=OFF libdeflate=OFF lzma=OFF webp=OFF zstd=OFF)
    if(NOT TARGET ${target})
      add_library(${target} ALIAS tiff)
    endif()
  elseif(package STREQUAL "assimp")
    talus_fetch_source(assimp ${github}/assimp/assimp v6.0.5 . ASSIMP_BUILD_TESTS=OFF
                       ASSIMP_INSTALL=OFF ASSIMP_WARNINGS_AS_ERRORS=OFF ASSIMP_BUILD_ZLIB=OFF
                       ASSIMP_NO_EXPORT=ON ASSIMP_BUILD_ALL_IMPORTERS_BY_DEFAULT=OFF
                       ASSIMP_BUILD_GLTF_IMPORTER=ON ASSIMP_BUILD_OBJ_IMPORTER=ON
                       ASSIMP_BUILD_PLY_IMPORTER=ON ASSIMP_BUILD_STL_IMPORTER=ON
                       ASSIMP_BUILD_USE_CCACHE=OFF ASSIMP_IGNORE_GIT_HASH=ON)
  endif()
endfunction()
