cmake_minimum_required(VERSION 3.20...4.1)
project(simplePrintf NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(simplePrintf
  SUMMARY "Shows how grids, blocks, warps and threads are numbered, through printf in a kernel"
  LEVEL beginner
  APIS printf dim3 cudaDeviceSetLimit cudaDeviceSynchronize
  SOURCES main.c roll_call.cu)
