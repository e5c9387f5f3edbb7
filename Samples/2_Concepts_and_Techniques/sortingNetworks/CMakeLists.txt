cmake_minimum_required(VERSION 3.20...4.1)
project(sortingNetworks NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(sortingNetworks
  SUMMARY "Sorts by comparing: a bitonic network, and merge sort with merge paths"
  LEVEL intermediate
  APIS __syncthreads __shared__
  REPLACES mergeSort
  SOURCES main.c bitonic.cu merge_path.cu)
