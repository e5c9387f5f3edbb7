cmake_minimum_required(VERSION 3.20...4.1)
project(errorHandling NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(errorHandling
  SUMMARY "Causes errors on purpose, to show which come at once, which come late and which stick"
  LEVEL beginner
  APIS cudaGetLastError cudaPeekAtLastError cudaGetErrorName assert
  REPLACES simpleAssert
  SOURCES main.c look_up.cu)
