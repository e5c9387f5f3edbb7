# The tests that need no GPU. Every folder here with a CMakeLists.txt is added.
need_cmocka()
if(NOT TARGET samples::cmocka)
  message(FATAL_ERROR "The tests need cmocka: install libcmocka-dev, or run scripts/test.")
endif()

# A cmocka program, which is one ctest entry.
function(add_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${test_SOURCES})
  target_include_directories(${name} PRIVATE ${SAMPLES_ROOT}/tests)
  target_link_libraries(${name} PRIVATE ${test_LIBRARIES} samples::cmocka)
  samples_compiler_options(${name})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS host TIMEOUT 300)
  set_property(GLOBAL APPEND PROPERTY samples_unit_tests ${name})
endfunction()

add_subdirectories(.)

get_property(unit_tests GLOBAL PROPERTY samples_unit_tests)
add_custom_target(unit_tests DEPENDS ${unit_tests})
