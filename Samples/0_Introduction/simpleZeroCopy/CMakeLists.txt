cmake_minimum_required(VERSION 3.20...4.1)
project(simpleZeroCopy NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(simpleZeroCopy
  SUMMARY "Lets a kernel use the host's memory in place, and times that against copying"
  LEVEL beginner
  APIS cudaHostAlloc cudaHostRegister cudaHostGetDevicePointer
  SOURCES main.c pick.cu)
