# Links a sample's own objects a second time, as <name>.spoiled, with spoil.c wrapped around CUDA.
include_guard(GLOBAL)

function(add_spoiled_twin name)
  if(NOT TARGET spoil)
    add_library(spoil STATIC ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/spoil.c
      ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/spoil_runtime.c
      ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/spoil_driver.c)
    set_target_properties(spoil PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
    target_include_directories(spoil SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
    samples_compiler_options(spoil)
    foreach(function cudaMemcpy cudaMemcpyAsync cudaMemcpy2D cudaMemcpy2DAsync cudaLaunchKernel
        __cudaLaunchKernel cudaLaunchKernelExC cudaLaunchCooperativeKernel cudaGraphLaunch
        cuMemcpyDtoH_v2 cuMemcpyDtoHAsync_v2 cuLaunchKernel)
      target_link_options(spoil INTERFACE $<HOST_LINK:-Wl$<COMMA>--wrap=${function}>)
    endforeach()
  endif()

  add_executable(${name}.spoiled $<TARGET_OBJECTS:${name}>)
  add_dependencies(${name}.spoiled ${name})
  get_target_property(links ${name} LINK_LIBRARIES)
  # Common's own copies reach the wrappers too, so it stands on both sides of them.
  target_link_libraries(${name}.spoiled PRIVATE sample_common spoil ${links} CUDA::cudart_static)
  foreach(property CUDA_ARCHITECTURES CUDA_SEPARABLE_COMPILATION INSTALL_RPATH
      INSTALL_RPATH_USE_LINK_PATH BUILD_WITH_INSTALL_RPATH)
    get_target_property(value ${name} ${property})
    set_target_properties(${name}.spoiled PROPERTIES ${property} "${value}")
  endforeach()
  set_target_properties(${name}.spoiled PROPERTIES LINKER_LANGUAGE CUDA)
  samples_compiler_options(${name}.spoiled)
  add_gpu_test(spoil.${name} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/run ${name}
    $<TARGET_FILE:${name}.spoiled>)
endfunction()
