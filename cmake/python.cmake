# The Python package's extension module. pyproject.toml drives this.

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind 2.5 CONFIG REQUIRED)

talus_link_files(sources python/native/*)
nanobind_add_module(_native NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
target_compile_options(nanobind-static PRIVATE -Wno-shadow)
target_link_libraries(_native PRIVATE talus::readers TBB::tbb)
# Another copy of Talus in the process, of any version, must not stand in for parts of this one.
target_link_options(_native PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
set_target_properties(_native PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS _native DESTINATION talus)

# A wheel that carries libraries carries their licences.
foreach(name IN LISTS fetched)
  FetchContent_GetProperties(${name} SOURCE_DIR source)
  file(GLOB licences ${source}/LICENSE* ${source}/${name}/LICENSE*)
  install(FILES ${licences} DESTINATION talus/licences/${name})
endforeach()
