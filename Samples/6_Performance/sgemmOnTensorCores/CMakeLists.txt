cmake_minimum_required(VERSION 3.20...4.1)
project(sgemmOnTensorCores NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(sgemmOnTensorCores
  SUMMARY "Multiplies fp32 matrices on tensor cores, as accurately as fp32, by splitting each number in two"
  LEVEL advanced
  TAGS benchmark sweep
  APIS mma.sync wgmma cp.async.bulk.tensor setmaxnreg __floats2half2_rn cublasSgemm
  SOURCES main.c hard_product.c split_in_registers.cu split_operands.cu split_tensor.cu
    split_unfit.cu split_launcher.cu
  LIBRARIES cublas
  MIN_ARCH 75
  ARCH_SPECIFIC 90
  ARCH_SOURCES split_tensor.cu)
