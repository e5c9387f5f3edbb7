cmake_minimum_required(VERSION 3.20...4.1)
project(graphConditionalNodes NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(graphConditionalNodes
  SUMMARY "A solver that loops on the GPU until it converges, with no trip to the host"
  LEVEL advanced
  APIS cudaGraphConditionalHandleCreate cudaGraphAddNode cudaStreamBeginCaptureToGraph
    cudaGraphSetConditional
  REPLACES jacobiCudaGraphs
  MIN_TOOLKIT 12.4
  SOURCES main.c jacobi.cu)
