# What each component of Talus links. Both the build and the installed package read this.

# Finds a package, unless the host has its target already.
macro(talus_find target)
  if(NOT TARGET ${target})
    find_package(${ARGN} REQUIRED)
  endif()
endmacro()

# Finds what `component` needs, and lists the targets in `result`.
function(talus_find_dependencies result component)
  if(component STREQUAL "talus")
    talus_find(TBB::tbb TBB)
    talus_find(PNG::PNG PNG)
    talus_find(ZLIB::ZLIB ZLIB)
    talus_find(pugixml::pugixml pugixml)
    talus_find(zstd::libzstd zstd)
    set(${result} TBB::tbb PNG::PNG ZLIB::ZLIB pugixml::pugixml
                  # zstd has the first name from 1.5.6.
                  $<IF:$<TARGET_EXISTS:zstd::libzstd>,zstd::libzstd,zstd::libzstd_shared>)
  elseif(component STREQUAL "mpi")
    set(MPI_CXX_SKIP_MPICXX ON)  # Talus calls MPI's C interface.
    talus_find(MPI::MPI_CXX MPI COMPONENTS CXX)
    set(${result} MPI::MPI_CXX)
  elseif(component STREQUAL "bullet")
    if(NOT TARGET Bullet::Bullet)
      find_package(Bullet MODULE REQUIRED)
      add_library(Bullet::Bullet INTERFACE IMPORTED)
      target_include_directories(Bullet::Bullet INTERFACE ${BULLET_INCLUDE_DIRS})
      target_link_libraries(Bullet::Bullet INTERFACE ${BULLET_LIBRARIES})
    endif()
    set(${result} Bullet::Bullet)
  elseif(component STREQUAL "jolt")
    talus_find(Jolt::Jolt Jolt)
    # conda-forge's package claims two features that its library lacks, and then aborts at start.
    if(EXISTS "${Jolt_DIR}/../../../conda-meta")
      get_target_property(defines Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
      list(FILTER defines EXCLUDE REGEX "JPH_DEBUG_RENDERER|JPH_PROFILE_ENABLED")
      set_target_properties(Jolt::Jolt PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${defines}")
    endif()
    set(${result} Jolt::Jolt)
  endif()
  set(${result} ${${result}} PARENT_SCOPE)
endfunction()
