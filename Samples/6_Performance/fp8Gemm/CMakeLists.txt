cmake_minimum_required(VERSION 3.20...4.1)
project(fp8Gemm NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(fp8Gemm
  SUMMARY "Multiplies scaled fp8 matrices with sums in fp32, beside cuBLASLt"
  LEVEL advanced
  TAGS benchmark sweep
  APIS __nv_fp8_e4m3 mma.sync wgmma cp.async.bulk.tensor setmaxnreg cublasLtMatmul
  SOURCES main.c fp8_problem.c fp8_yardstick.c fp8_simple.cu fp8_mma.cu fp8_wgmma.cu fp8_launcher.cu
  LIBRARIES cublasLt
  MIN_ARCH 75
  ARCH_SPECIFIC 90
  ARCH_SOURCES fp8_wgmma.cu)
