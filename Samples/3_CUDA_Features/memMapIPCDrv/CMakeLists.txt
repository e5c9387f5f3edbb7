cmake_minimum_required(VERSION 3.20...4.1)
project(memMapIPCDrv NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(memMapIPCDrv
  SUMMARY "Shares GPU memory with another process by sending it a file descriptor"
  LEVEL advanced
  APIS cuMemCreate cuMemExportToShareableHandle cuMemImportFromShareableHandle cuMemMap
  POSIX
  SOURCES main.c invert.cu
  LIBRARIES driver channel)
