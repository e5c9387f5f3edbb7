get_property(samples GLOBAL PROPERTY samples_built)
foreach(name IN LISTS samples)
  add_test(NAME interface.${name}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/interface $<TARGET_FILE:${name}> ${CUDA_cuda_driver_LIBRARY})
  set_tests_properties(interface.${name} PROPERTIES LABELS interface TIMEOUT 120
    ENVIRONMENT EMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR})
endforeach()

add_test(NAME index_is_current COMMAND ${CMAKE_COMMAND} -DCHECK=ON -P ${SAMPLES_ROOT}/cmake/index.cmake)
add_test(NAME conventions COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/conventions.cmake)

# At this size the planted overrun could leave mapped memory.
add_test(NAME findTheBug_stays_harmless COMMAND findTheBug --bug=overrun --n=512K)
set_tests_properties(findTheBug_stays_harmless PROPERTIES LABELS interface
  PASS_REGULAR_EXPRESSION "no multiple of 64")
