cmake_minimum_required(VERSION 3.20...4.1)
project(threadBlockClusters NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(threadBlockClusters
  SUMMARY "Pools the shared memory of several blocks for a histogram too large for one"
  LEVEL advanced
  APIS cudaLaunchKernelEx cudaLaunchAttributeClusterDimension cudaOccupancyMaxActiveClusters
    this_cluster map_shared_rank
  MIN_ARCH 90
  SOURCES main.c wide_histogram.cu)
