cmake_minimum_required(VERSION 3.20...4.1)
project(topK NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(topK
  SUMMARY "Finds the k largest of each row, reading a huge row only once"
  LEVEL advanced
  TAGS benchmark sweep
  APIS atomicAdd __shfl_xor_sync cub::DeviceTopK
  SOURCES main.c top_k.cu top_k_cub.cu top_k_data.cu
  LIBRARIES cub)
