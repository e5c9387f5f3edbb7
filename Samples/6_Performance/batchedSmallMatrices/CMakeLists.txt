cmake_minimum_required(VERSION 3.20...4.1)
project(batchedSmallMatrices NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(batchedSmallMatrices
  SUMMARY "Solves many small linear systems and eigenproblems in registers, beside cuBLAS and cuSOLVER"
  LEVEL advanced
  TAGS benchmark sweep
  APIS __shfl_sync cublasSgetrfBatched cublasSgetrsBatched cusolverDnSsyevjBatched
    cusolverDnXsyevBatched
  SOURCES main.c pool.c systems.c solve_ladder.c spectra.c eigen_ladder.c small_solve.cu
    small_solve_rungs.cu small_eigen.cu small_eigen_in_thread.cu
  LIBRARIES cublas cusolver)
