# find_package(talus [COMPONENTS bullet gif jolt mpi readers])
# defines talus::talus and talus::<component>.

include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)

foreach(talus_part IN ITEMS talus ${talus_FIND_COMPONENTS})
  set(talus_${talus_part}_FOUND FALSE)
  if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/talus-${talus_part}.cmake)
    talus_find_dependencies(talus_dependencies ${talus_part})
    include(${CMAKE_CURRENT_LIST_DIR}/talus-${talus_part}.cmake)
    set(talus_${talus_part}_FOUND TRUE)
  elseif(talus_FIND_REQUIRED_${talus_part})
    string(TOUPPER ${talus_part} talus_option)
    set(talus_FOUND FALSE)
    set(talus_NOT_FOUND_MESSAGE "This Talus was not built with -DTALUS_${talus_option}=ON")
  endif()
endforeach()
