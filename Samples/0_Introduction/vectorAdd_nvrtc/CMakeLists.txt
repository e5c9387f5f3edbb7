cmake_minimum_required(VERSION 3.20...4.1)
project(vectorAdd_nvrtc NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(vectorAdd_nvrtc
  SUMMARY "Compiles a kernel around your own expression at run time, with NVRTC"
  LEVEL intermediate
  APIS nvrtcCreateProgram nvrtcCompileProgram nvrtcGetProgramLog nvrtcGetCUBIN cuModuleLoadData
  REPLACES clock_nvrtc matrixMul_nvrtc simpleAssert_nvrtc simpleAtomicIntrinsics_nvrtc
    inlinePTX_nvrtc BlackScholes_nvrtc binomialOptions_nvrtc quasirandomGenerator_nvrtc
  SOURCES main.c evaluate.c
  EMBED combine.cu
  LIBRARIES nvrtc driver)
