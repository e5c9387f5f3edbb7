# The libraries that a sample may name in add_sample(LIBRARIES ...).
include_guard(GLOBAL)

# TITLE           its name in messages
# PACKAGE         what brings it
# TARGETS         what to link
# FIND            arguments of the find_package() that defines the targets; CUDAToolkit by default
# TOOLKIT_HEADER  a header that the toolkit in use must hold
# HEADER, FILE    a header and a library to look for, where CMake knows no target
# ESSENTIAL       part of a sound install: without it, its samples count as failed
function(declare_library name)
  set_property(GLOBAL PROPERTY sample_library_${name} "${ARGN}")
endfunction()

# Sets library_TITLE and so on.
macro(read_library name)
  get_property(library_words GLOBAL PROPERTY sample_library_${name})
  if(NOT library_words)
    message(FATAL_ERROR "'${name}' is not declared in cmake/libraries.cmake.")
  endif()
  cmake_parse_arguments(library "ESSENTIAL" "TITLE;PACKAGE;TOOLKIT_HEADER;HEADER;FILE"
    "TARGETS;FIND" ${library_words})
endmacro()

declare_library(cublas TITLE cuBLAS PACKAGE libcublas-dev ESSENTIAL
  TARGETS CUDA::cublas TOOLKIT_HEADER cublas_v2.h)
declare_library(cublasLt TITLE cuBLASLt PACKAGE libcublas-dev ESSENTIAL
  TARGETS CUDA::cublasLt CUDA::cublas TOOLKIT_HEADER cublasLt.h)
declare_library(cufft TITLE cuFFT PACKAGE libcufft-dev ESSENTIAL
  TARGETS CUDA::cufft TOOLKIT_HEADER cufft.h)
declare_library(curand TITLE cuRAND PACKAGE libcurand-dev ESSENTIAL
  TARGETS CUDA::curand TOOLKIT_HEADER curand.h)
declare_library(cusolver TITLE cuSOLVER PACKAGE libcusolver-dev
  TARGETS CUDA::cusolver TOOLKIT_HEADER cusolverDn.h)
declare_library(cusparse TITLE cuSPARSE PACKAGE libcusparse-dev
  TARGETS CUDA::cusparse TOOLKIT_HEADER cusparse.h)
declare_library(nvrtc TITLE NVRTC PACKAGE cuda-nvrtc-dev
  TARGETS CUDA::nvrtc TOOLKIT_HEADER nvrtc.h)
declare_library(nvjitlink TITLE nvJitLink PACKAGE libnvjitlink-dev
  FILE nvJitLink TOOLKIT_HEADER nvJitLink.h)
declare_library(cub TITLE "CUB and Thrust" PACKAGE cuda-cccl TOOLKIT_HEADER cub/cub.cuh)
declare_library(driver TITLE "the driver API's link stub" PACKAGE cuda-driver-dev
  TARGETS CUDA::cuda_driver TOOLKIT_HEADER cuda.h)
declare_library(nccl TITLE NCCL PACKAGE libnccl-dev FILE nccl HEADER nccl.h)
declare_library(mpi TITLE MPI PACKAGE libopenmpi-dev FIND MPI COMPONENTS C TARGETS MPI::MPI_C)
declare_library(openmp TITLE OpenMP PACKAGE libomp-dev
  FIND OpenMP COMPONENTS C TARGETS OpenMP::OpenMP_C)
