cmake_minimum_required(VERSION 3.20...4.1)
project(virtualMemory NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(virtualMemory
  SUMMARY "A buffer that grows without moving, in plain and in compressible memory"
  LEVEL advanced
  APIS cuMemAddressReserve cuMemCreate cuMemMap cuMemSetAccess cuMemUnmap
  REPLACES vectorAddMMAP cudaCompressibleMemory
  SOURCES main.c growable.c triple.cu
  LIBRARIES driver)
