# The libraries that a sample may name in add_sample(LIBRARIES ...).
include_guard(GLOBAL)

# TITLE           its name in messages
# PACKAGE         what brings it
# TARGETS         what to link
# FIND            arguments of the find_package() that defines the targets; CUDAToolkit by default
# TOOLKIT_HEADER  a header that the toolkit in use must hold
# HEADER, FILE    a header and libraries to look for, where CMake knows no target
# DOWNLOAD        dependencies.cmake finds it or downloads it, in need_<name>(); an export only looks
# SCRIPT          cmake/<name>.cmake finds it, in need_<name>(), for the suite and for exports
# PART            the folder Common/<name>, built for the samples that ask for it
# NEEDS, WANTS    what a part must have, and what it uses where found (it then sees HAVE_<NAME>)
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
  cmake_parse_arguments(library "ESSENTIAL;DOWNLOAD;SCRIPT;PART"
    "TITLE;PACKAGE;TOOLKIT_HEADER;HEADER" "TARGETS;FIND;FILE;NEEDS;WANTS" ${library_words})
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
declare_library(nvvm TITLE libNVVM PACKAGE cuda-nvvm SCRIPT)
declare_library(npp TITLE NPP PACKAGE libnpp-dev
  FILE nppicc nppif nppist nppc TOOLKIT_HEADER nppi.h)
declare_library(nvjpeg TITLE nvJPEG PACKAGE libnvjpeg-dev FILE nvjpeg TOOLKIT_HEADER nvjpeg.h)
declare_library(nvtx TITLE NVTX PACKAGE cuda-nvtx TOOLKIT_HEADER nvtx3/nvToolsExt.h)
declare_library(cub TITLE "CUB and Thrust" PACKAGE cuda-cccl TOOLKIT_HEADER cub/cub.cuh)
declare_library(driver TITLE "the driver API's link stub" PACKAGE cuda-driver-dev
  TARGETS CUDA::cuda_driver TOOLKIT_HEADER cuda.h)
declare_library(nccl TITLE NCCL PACKAGE libnccl-dev FILE nccl HEADER nccl.h)
declare_library(mpi TITLE MPI PACKAGE libopenmpi-dev FIND MPI COMPONENTS C TARGETS MPI::MPI_C)
declare_library(openmp TITLE OpenMP PACKAGE libomp-dev
  FIND OpenMP COMPONENTS C TARGETS OpenMP::OpenMP_C)
declare_library(vulkan TITLE Vulkan PACKAGE libvulkan-dev FILE vulkan HEADER vulkan/vulkan.h)
declare_library(stb TITLE "stb, for PNG and JPEG," PACKAGE libstb-dev HEADER stb_image_write.h
  DOWNLOAD)
declare_library(glew TITLE GLEW PACKAGE libglew-dev FILE GLEW GL HEADER GL/glew.h)
declare_library(glut TITLE FreeGLUT PACKAGE freeglut3-dev FILE glut HEADER GL/freeglut.h)
declare_library(egl TITLE EGL PACKAGE libegl-dev FILE EGL HEADER EGL/egl.h)

declare_library(channel PART)
declare_library(image PART WANTS stb)
declare_library(opengl PART NEEDS glew glut egl
  TITLE "OpenGL (GLEW, FreeGLUT, EGL)" PACKAGE "libglew-dev freeglut3-dev libegl-dev")
declare_library(viewer PART NEEDS image WANTS opengl)
