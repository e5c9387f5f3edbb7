# The Python samples, on a fake driver. The test is skipped without Python 3.11 or later.
if(CMAKE_CROSSCOMPILING OR NOT UNIX)
  return()
endif()

add_library(fake_python_driver MODULE fake_driver.c)
set_target_properties(fake_python_driver PROPERTIES PREFIX "" OUTPUT_NAME libcuda SUFFIX .so.1)
add_test(NAME python COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run $<TARGET_FILE_DIR:fake_python_driver>
  $<TARGET_FILE:run_tests>)
set_tests_properties(python PROPERTIES LABELS python TIMEOUT 300 SKIP_RETURN_CODE 77)
