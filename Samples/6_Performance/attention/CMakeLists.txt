cmake_minimum_required(VERSION 3.20...4.1)
project(attention NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(attention
  SUMMARY "Computes attention in one fused kernel, from online softmax to wgmma with overlap"
  LEVEL advanced
  TAGS benchmark sweep
  APIS mma.sync ldmatrix cp.async wgmma cp.async.bulk.tensor mbarrier setmaxnreg
    cuTensorMapEncodeTiled
  SOURCES main.c attention_reference.c attention_cudnn.c attention_plain.cu
    attention_launcher.cu attention_online.cu attention_mma.cu attention_wgmma.cu
  LIBRARIES cublas
  OPTIONAL_LIBRARIES cudnn openmp
  ARCH_SPECIFIC 90
  ARCH_SOURCES attention_wgmma.cu)
