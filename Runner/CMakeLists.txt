# run_tests, which needs cJSON and no CUDA.
need_cjson()
if(NOT TARGET samples::cjson)
  note_left_out(run_tests "cJSON was not found, and could not be downloaded" libcjson-dev)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(runner STATIC ${sources} ../Common/options.c ../Common/platform.c)
target_include_directories(runner PUBLIC . ../Common)
target_compile_definitions(runner PUBLIC _GNU_SOURCE)
target_link_libraries(runner PUBLIC samples::cjson m)
samples_compiler_options(runner)

add_executable(run_tests ../run_tests.c)
target_link_libraries(run_tests PRIVATE runner)
samples_compiler_options(run_tests)
set_target_properties(run_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install_program(run_tests)

configure_file(../test_args.json ${PROJECT_BINARY_DIR}/test_args.json COPYONLY)
install(FILES ../test_args.json DESTINATION ${SAMPLES_DESTINATION})
