# llmDecode's reader of models and its CPU reference, and llmChat on top of it.
if(CMAKE_CROSSCOMPILING OR NOT UNIX OR NOT TARGET llmDecode)
  return()
endif()

set(python ${SAMPLES_ROOT}/tests/python/python)
foreach(name models chat)
  add_test(NAME llm.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run test_${name}.py
    $<TARGET_FILE:llmDecode> $<TARGET_FILE_DIR:fake_python_driver>)
  set_tests_properties(llm.${name} PROPERTIES LABELS python TIMEOUT 300 SKIP_RETURN_CODE 77)
endforeach()

add_gpu_test(gpu.llmDecode.model $<TARGET_FILE:llmDecode> --model=${CMAKE_CURRENT_SOURCE_DIR}/tiny)
set(chat ${python} ${SAMPLES_ROOT}/Samples/python/llmChat/main.py)
add_gpu_test(gpu.python.llmChat ${chat} --program=$<TARGET_FILE:llmDecode>)
add_gpu_test(spoil.python.llmChat ${SAMPLES_ROOT}/tests/spoil/run llmDecode
  ${chat} --program=$<TARGET_FILE:llmDecode.spoiled>)
