# Chooses the GPU architectures to build for. Exports include this too.
include_guard(GLOBAL)

# What this nvcc can build, lowest first: 75;80;86...
function(supported_architectures result)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE listing)
  string(REGEX MATCHALL "[0-9]+" numbers "${listing}")
  list(REMOVE_DUPLICATES numbers)
  list(SORT numbers COMPARE NATURAL)
  set(${result} ${numbers} PARENT_SCOPE)
endfunction()

# The GPUs of this machine, from the helper behind `nvcc -arch=native`.
function(present_architectures result)
  cmake_path(GET CMAKE_CUDA_COMPILER PARENT_PATH bin)
  find_program(SAMPLES_DEVICE_QUERY __nvcc_device_query
    HINTS ${bin} /usr/lib/nvidia-cuda-toolkit/bin)
  set(${result} "" PARENT_SCOPE)
  if(SAMPLES_DEVICE_QUERY AND NOT CMAKE_CROSSCOMPILING)
    execute_process(COMMAND ${SAMPLES_DEVICE_QUERY} TIMEOUT 20
      RESULT_VARIABLE failed OUTPUT_VARIABLE listing ERROR_QUIET)
    if(NOT failed)
      string(REGEX MATCHALL "[0-9]+" numbers "${listing}")
      set(${result} ${numbers} PARENT_SCOPE)
    endif()
  endif()
endfunction()

# Sets `result` from CMAKE_CUDA_ARCHITECTURES or CUDAARCHS. The words native, all and all-major are
# spelt out here, since CMake's own lists for them go stale with each new toolkit.
function(choose_architectures result)
  set(wish "${CMAKE_CUDA_ARCHITECTURES}")
  if(wish STREQUAL "")
    set(wish "$ENV{CUDAARCHS}")
    set(CMAKE_CUDA_ARCHITECTURES "${wish}" CACHE STRING "GPUs to build for; empty for those present")
  endif()

  if(wish MATCHES "^(native|all|all-major)$" OR wish STREQUAL "")
    supported_architectures(supported)
    set(chosen "")
    if(wish STREQUAL "all")
      set(chosen ${supported})
    elseif(NOT wish STREQUAL "all-major")
      present_architectures(present)
      foreach(number IN LISTS supported)
        if(number IN_LIST present)
          list(APPEND chosen ${number})
        endif()
      endforeach()
    endif()
    if(NOT chosen)
      list(GET supported 0 lowest)
      foreach(number IN LISTS supported)
        if(number EQUAL lowest OR number MATCHES "0$"
           OR (number EQUAL 87 AND CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64"))
          list(APPEND chosen ${number})
        endif()
      endforeach()
    endif()
    # Machine code for each, and PTX of the highest for GPUs yet to come.
    list(POP_BACK chosen highest)
    list(TRANSFORM chosen APPEND -real)
    set(wish ${chosen} ${highest})
  endif()
  message(STATUS "CUDA architectures: ${wish}")
  set(${result} "${wish}" PARENT_SCOPE)
endfunction()

# The part of `architectures` from `least` up. With `specific` (90), 90a-real is added beside 90.
function(sample_architectures result architectures least specific)
  set(kept "")
  foreach(architecture IN LISTS architectures)
    string(REGEX MATCH "^[0-9]+" number ${architecture})
    if(NOT number LESS "0${least}")
      list(APPEND kept ${architecture})
    endif()
  endforeach()
  if(specific AND ";${kept};" MATCHES ";${specific}(-real|-virtual)?;"
     AND NOT ";${kept};" MATCHES ";${specific}a(-real)?;")
    list(APPEND kept ${specific}a-real)
  endif()
  set(${result} "${kept}" PARENT_SCOPE)
endfunction()
