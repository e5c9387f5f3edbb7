cmake_minimum_required(VERSION 3.20...4.1)
project(sgemm NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(sgemm
  SUMMARY "Multiplies fp32 matrices, from the naive kernel to the speed of cuBLAS"
  LEVEL intermediate
  TAGS benchmark sweep
  APIS __shared__ float4 cp.async cublasSgemm
  SOURCES main.c sgemm_rungs.cu sgemm.cu
  LIBRARIES cublas)
