cmake_minimum_required(VERSION 3.20...4.1)
project(vectorAdd NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(vectorAdd
  SUMMARY "Adds two vectors: allocate, copy in, launch, copy out, check"
  LEVEL beginner
  APIS cudaMalloc cudaMemcpy cudaFree
  SOURCES main.c vector_add.cu)
