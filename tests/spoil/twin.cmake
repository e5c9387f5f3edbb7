# Builds a sample a second time, as <name>.spoiled: the same kernels, the C files with
# name_results.h in front, and spoil.c wrapped around CUDA.
include_guard(GLOBAL)

# The header comes before a file's own _GNU_SOURCE. The first build of a file has shown its warnings.
function(name_results_in target)
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE=)
  target_compile_options(${target} PRIVATE -w
    -include ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/name_results.h)
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

function(add_spoil_libraries)
  # Common/verify fetches results too. Those of repeats.c are named where it is called.
  file(GLOB checks CONFIGURE_DEPENDS ${SAMPLES_ROOT}/Common/verify/*.c)
  list(FILTER checks EXCLUDE REGEX "/repeats[.]c$")
  add_library(spoil_verify STATIC ${checks})
  target_link_libraries(spoil_verify PRIVATE sample_common spoil)
  name_results_in(spoil_verify)

  set(sources element.c spoil.c spoil_driver.c spoil_runtime.c)
  list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/)
  add_library(spoil STATIC ${sources})
  set_target_properties(spoil spoil_verify PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
  target_include_directories(spoil PRIVATE ${COMMON_FOLDERS})
  target_include_directories(spoil SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  samples_compiler_options(spoil)
  foreach(function cudaMemcpy cudaMemcpyAsync cudaMemcpy2D cudaMemcpy2DAsync cudaLaunchKernel
      __cudaLaunchKernel cudaLaunchKernelExC cudaLaunchCooperativeKernel cudaGraphLaunch
      cuMemcpyDtoH_v2 cuMemcpyDtoHAsync_v2 cuLaunchKernel)
    target_link_options(spoil INTERFACE $<HOST_LINK:-Wl$<COMMA>--wrap=${function}>)
  endforeach()
endfunction()

function(add_spoiled_twin name)
  if(NOT TARGET spoil)
    add_spoil_libraries()
  endif()
  get_target_property(links ${name} LINK_LIBRARIES)
  get_target_property(sources ${name} SOURCES)
  list(FILTER sources INCLUDE REGEX "[.]c$|TARGET_OBJECTS")
  if(sample_viewer IN_LIST links)  # It fetches the frames.
    file(GLOB viewer CONFIGURE_DEPENDS ${SAMPLES_ROOT}/Common/viewer/*.c)
    list(APPEND sources ${viewer})
  endif()
  add_executable(${name}.spoiled ${sources} "$<FILTER:$<TARGET_OBJECTS:${name}>,EXCLUDE,[.]c[.]o$>")
  add_dependencies(${name}.spoiled ${name})
  target_include_directories(${name}.spoiled PRIVATE $<TARGET_PROPERTY:${name},INCLUDE_DIRECTORIES>)
  target_compile_definitions(${name}.spoiled PRIVATE $<TARGET_PROPERTY:${name},COMPILE_DEFINITIONS>)
  name_results_in(${name}.spoiled)
  # Common's own copies reach the wrappers too, so it stands on both sides of them.
  target_link_libraries(${name}.spoiled PRIVATE spoil_verify sample_common spoil ${links}
    CUDA::cudart_static)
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
