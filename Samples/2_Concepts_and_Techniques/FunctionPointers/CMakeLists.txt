cmake_minimum_required(VERSION 3.20...4.1)
project(FunctionPointers NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(FunctionPointers
  SUMMARY "A kernel calls functions from another file, chosen at run time through pointers"
  LEVEL intermediate
  APIS __device__ cudaMemcpyFromSymbol -rdc
  SEPARABLE
  SOURCES main.c curves.cu apply_curves.cu)
