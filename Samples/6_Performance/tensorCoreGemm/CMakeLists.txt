cmake_minimum_required(VERSION 3.20...4.1)
project(tensorCoreGemm NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(tensorCoreGemm
  SUMMARY "Multiplies bf16 or fp16 matrices, from ordinary cores to wgmma at the speed of cuBLAS"
  LEVEL advanced
  TAGS benchmark sweep
  APIS wmma mma.sync ldmatrix cp.async wgmma cp.async.bulk.tensor mbarrier cuTensorMapEncodeTiled
    cudaLaunchKernelEx cublasGemmEx
  REPLACES bf16TensorCoreGemm
  SOURCES main.c gemm_cuda_cores.cu gemm_wmma.cu gemm_mma.cu gemm_wgmma.cu gemm_pipeline.cu
    gemm_small.cu gemm_launcher.cu
  LIBRARIES cublas
  ARCH_SPECIFIC 90
  ARCH_SOURCES gemm_wgmma.cu gemm_pipeline.cu)
