cmake_minimum_required(VERSION 3.20...4.1)
project(cudaDoctor NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(cudaDoctor
  SUMMARY "Finds out whether CUDA works here and, if not, names the cause and the fix"
  LEVEL advanced
  TAGS quick
  APIS cudaDriverGetVersion cudaGetDeviceCount cudaMemcpyPeer NVML
  POSIX
  SOURCES main.c show.c warnings.c watch.c scramble.cu
    gather.c gather_cuda.c gather_libraries.c gather_nvml.c gather_system.c
    judge.c judge_gpu.c judge_library.c judge_system.c judge_visible.c)
