cmake_minimum_required(VERSION 3.20...4.1)
project(streamCompaction NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(streamCompaction
  SUMMARY "Keeps the elements that pass a test, in order, with ballots and a scan"
  LEVEL intermediate
  APIS __ballot_sync __popc __shfl_up_sync
  SOURCES main.c compact.cu)
