# The tests that need no GPU. Every folder here with a CMakeLists.txt is added.
need_cmocka()
if(NOT TARGET samples::cmocka)
  message(FATAL_ERROR "The tests need cmocka: install libcmocka-dev, or run scripts/test.")
endif()

include(unit_test.cmake)
add_compile_definitions(EMULATOR="${CMAKE_CROSSCOMPILING_EMULATOR}")  # Empty but in a cross build.
add_subdirectories(.)

get_property(unit_tests GLOBAL PROPERTY samples_unit_tests)
add_custom_target(unit_tests DEPENDS ${unit_tests})
