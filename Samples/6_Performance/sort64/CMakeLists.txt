cmake_minimum_required(VERSION 3.20...4.1)
project(sort64 NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(sort64
  SUMMARY "Sorts 64-bit keys, skewed ones too, by sample sort, beside CUB"
  LEVEL advanced
  TAGS benchmark sweep
  APIS atomicAdd __syncthreads_or cub::DeviceRadixSort
  SOURCES main.c sort64.cu sort64_cub.cu sort64_keys.cu
  LIBRARIES cub)
