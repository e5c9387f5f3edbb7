# The libNVVM samples' compilers, with no GPU.
if(CMAKE_CROSSCOMPILING OR NOT UNIX)
  return()
endif()

foreach(sample ptxgen expressionCompiler)
  if(TARGET ${sample})
    add_test(NAME nvvm.${sample}
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${sample} $<TARGET_FILE:${sample}> ${CMAKE_CUDA_COMPILER})
    set_tests_properties(nvvm.${sample} PROPERTIES LABELS host TIMEOUT 300)
    set_property(GLOBAL APPEND PROPERTY samples_unit_tests ${sample})
  endif()
endforeach()

if(TARGET ptxgen)
  add_test(NAME nvvm.export
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/export ${CMAKE_COMMAND} ${CMAKE_CUDA_COMPILER})
  set_tests_properties(nvvm.export PROPERTIES LABELS build TIMEOUT 600)
  if(CMAKE_CUDA_HOST_COMPILER)
    set_property(TEST nvvm.export PROPERTY ENVIRONMENT CUDAHOSTCXX=${CMAKE_CUDA_HOST_COMPILER})
  endif()
endif()
