# The Python samples, on a fake driver and on the GPU. Without Python 3.11 or later they are skipped.
if(CMAKE_CROSSCOMPILING OR NOT UNIX)
  return()
endif()

add_library(fake_python_driver MODULE fake_driver.c)
set_target_properties(fake_python_driver PROPERTIES PREFIX "" OUTPUT_NAME libcuda SUFFIX .so.1)
set(python ${CMAKE_CURRENT_SOURCE_DIR}/python)
add_test(NAME python COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run $<TARGET_FILE_DIR:fake_python_driver>
  $<TARGET_FILE:run_tests>)
set_tests_properties(python PROPERTIES LABELS python TIMEOUT 300 SKIP_RETURN_CODE 77)

file(GLOB programs CONFIGURE_DEPENDS ${SAMPLES_ROOT}/Samples/python/*/main.py)
foreach(program IN LISTS programs)
  cmake_path(GET program PARENT_PATH folder)
  cmake_path(GET folder FILENAME name)
  if(name STREQUAL llmChat)  # Its GPU work is llmDecode's, which tests/llm gives it.
    continue()
  endif()
  add_gpu_test(gpu.python.${name} ${python} ${program})
  add_gpu_test(spoil.python.${name} ${SAMPLES_ROOT}/tests/spoil/run python.${name}
    ${python} ${SAMPLES_ROOT}/tests/spoil/spoil.py ${program})
endforeach()
