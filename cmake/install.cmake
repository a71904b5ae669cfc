# The install tree, which can be moved, and its archive.

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/talus)

foreach(component IN ITEMS talus ${components})
  get_target_property(target talus::${component} ALIASED_TARGET)
  install(TARGETS ${target} EXPORT talus-${component})
  install(EXPORT talus-${component} NAMESPACE talus:: DESTINATION ${package_folder})

  get_target_property(headers ${target} SOURCES)
  list(FILTER headers INCLUDE REGEX "\\.h$")
  foreach(header IN LISTS headers)
    cmake_path(RELATIVE_PATH header BASE_DIRECTORY ${talus_tree}/talus)
    cmake_path(GET header PARENT_PATH folder)
    if(NOT folder MATCHES "internal")
      install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/talus/${folder})
    endif()
  endforeach()
endforeach()

write_basic_package_version_file(talus-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/talus-config.cmake cmake/dependencies.cmake
              ${PROJECT_BINARY_DIR}/talus-config-version.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/talus.pc.in talus.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/talus.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${processor})
  include(CPack)
endif()
