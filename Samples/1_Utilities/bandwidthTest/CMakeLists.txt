cmake_minimum_required(VERSION 3.20...4.1)
project(bandwidthTest NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(bandwidthTest
  SUMMARY "Times and verifies copies to, from and within the GPU"
  LEVEL beginner
  TAGS quick
  APIS cudaMemcpyAsync cudaHostAlloc
  SOURCES main.c copies.c)
