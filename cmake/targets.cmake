# How Talus's targets are made.

include(GNUInstallDirs)

# Headers are included as <talus/...>, so the build sees each file through a link under that name.
# Its place is the same however Talus is brought in, so a compiler cache serves every way.
set(talus_tree ${CMAKE_BINARY_DIR}/talus-sources)

# Links the C++ files that match the patterns, at any depth, and lists the links in `result`.
function(talus_link_files result)
  set(links "")
  foreach(pattern IN LISTS ARGN)
    set(files ${pattern})
    if(pattern MATCHES "\\*")
      file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
           ${PROJECT_SOURCE_DIR}/${pattern}.h ${PROJECT_SOURCE_DIR}/${pattern}.cc)
    endif()
    foreach(file IN LISTS files)
      set(link ${talus_tree}/talus/${file})
      cmake_path(GET link PARENT_PATH folder)
      file(MAKE_DIRECTORY ${folder})
      file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${file} ${link} SYMBOLIC COPY_ON_ERROR)
      list(APPEND links ${link})
    endforeach()
  endforeach()
  set(${result} ${links} PARENT_SCOPE)
endfunction()

# The static library talus::<component>.
function(talus_library component)
  talus_find_dependencies(dependencies ${component})
  if(component STREQUAL "talus")
    set(target talus)
    add_library(talus STATIC ${ARGN})
    target_compile_features(talus PUBLIC cxx_std_20)
    target_include_directories(talus PUBLIC $<BUILD_INTERFACE:${talus_tree}>
                                            $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(talus PRIVATE ${dependencies})
  else()
    set(target talus_${component})
    add_library(${target} STATIC ${ARGN})
    target_link_libraries(${target} PUBLIC talus ${dependencies})
  endif()
  add_library(talus::${component} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${component})
endfunction()

# Moves the kernel sources out of the list called `from`, into `result`.
function(talus_take_kernels result from)
  set(${result} ${${from}})
  list(FILTER ${result} INCLUDE REGEX "_kernel\\.cc$")
  list(REMOVE_ITEM ${from} ${${result}})
  return(PROPAGATE ${result} ${from})
endfunction()

# Adds to `library` a copy of the kernel sources for each instruction set of this processor.
function(talus_add_kernels library)
  foreach(isa IN LISTS instruction_sets)
    talus_bazel_flags(flags "[{,]${isa}:\\(")
    string(TOUPPER TALUS_ISA_${isa} define)
    add_library(talus_${isa} OBJECT ${ARGN})
    target_compile_options(talus_${isa} PRIVATE ${flags} -D${define})
    target_include_directories(talus_${isa} PRIVATE ${talus_tree})
    target_link_libraries(talus_${isa} PRIVATE xsimd)
    target_sources(${library} PRIVATE $<TARGET_OBJECTS:talus_${isa}>)
  endforeach()
endfunction()

# The program `name`, from the shared subcommands, its `main` and any further libraries.
function(talus_command name main)
  add_executable(${name}_command ${talus_tree}/talus/${main})
  target_link_libraries(${name}_command PRIVATE talus_commands ${ARGN})
  set_target_properties(${name}_command PROPERTIES OUTPUT_NAME ${name}
                                                   INSTALL_RPATH_USE_LINK_PATH ON)
  if(TALUS_INSTALL)
    install(TARGETS ${name}_command)
  endif()
endfunction()
