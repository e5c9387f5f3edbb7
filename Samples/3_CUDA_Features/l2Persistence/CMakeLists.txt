cmake_minimum_required(VERSION 3.20...4.1)
project(l2Persistence NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(l2Persistence
  SUMMARY "Keeps data that is used again and again in the L2 cache, while other data streams past"
  LEVEL advanced
  APIS cudaLimitPersistingL2CacheSize cudaStreamSetAttribute cudaAccessPolicyWindow
    cudaCtxResetPersistingL2Cache
  REPLACES simpleAttributes
  MIN_ARCH 80
  SOURCES main.c subtract.cu)
