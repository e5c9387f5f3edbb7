cmake_minimum_required(VERSION 3.20...4.1)
project(segmentedReduce NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(segmentedReduce
  SUMMARY "Reduces segments of any lengths at the speed of memory, beside CUB and cuSPARSE"
  LEVEL advanced
  TAGS benchmark sweep
  APIS __ballot_sync __shfl_up_sync cub::DeviceSegmentedReduce cub::DeviceReduce::ReduceByKey
  SOURCES main.c lengths.c yardsticks.c segmented_reduce.cu segment_sums.cu segment_sums_cub.cu
  LIBRARIES cub cusparse)
