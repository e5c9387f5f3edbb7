cmake_minimum_required(VERSION 3.20...4.1)
project(simpleWmma NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(simpleWmma
  SUMMARY "One matrix product on tensor cores in fp16, bf16, tf32, int8 and fp64"
  LEVEL intermediate
  APIS wmma::fragment wmma::load_matrix_sync wmma::mma_sync wmma::store_matrix_sync
  REPLACES cudaTensorCoreGemm tf32TensorCoreGemm immaTensorCoreGemm dmmaTensorCoreGemm
  MIN_ARCH 75
  SOURCES main.c wmma_product.cu)
