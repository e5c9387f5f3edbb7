cmake_minimum_required(VERSION 3.20...4.1)
project(batchCUBLAS NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(batchCUBLAS
  SUMMARY "Multiplies and solves hundreds of small matrices in one call each"
  LEVEL intermediate
  APIS cublasSgemmBatched cublasSgemmStridedBatched cublasSgetrfBatched cublasSgetrsBatched
  REPLACES simpleCUBLAS_LU
  SOURCES main.c
  LIBRARIES cublas)
