cmake_minimum_required(VERSION 3.20...4.1)
project(tensorMemoryAccelerator NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(tensorMemoryAccelerator
  SUMMARY "Moves 2D tiles with the tensor memory accelerator, which also handles the edges"
  LEVEL advanced
  APIS cuTensorMapEncodeTiled cp.async.bulk.tensor mbarrier __grid_constant__
  MIN_ARCH 90
  SOURCES main.c laplacian.cu)
