cmake_minimum_required(VERSION 3.20...4.1)
project(asyncCopy NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(asyncCopy
  SUMMARY "Fills shared memory in the background: cp.async, a pipeline, and a producer warp"
  LEVEL advanced
  APIS __pipeline_memcpy_async cuda::memcpy_async cuda::pipeline cuda::barrier
  REPLACES globalToShmemAsyncCopy simpleAWBarrier
  MIN_ARCH 80
  SOURCES main.c window_sum.cu)
