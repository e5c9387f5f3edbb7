cmake_minimum_required(VERSION 3.20...4.1)
project(pageRank NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(pageRank
  SUMMARY "Ranks the pages of a web graph by repeated sparse products"
  LEVEL intermediate
  APIS cusparseCsr2cscEx2 cusparseSpMV cublasDasum cublasDaxpy
  SOURCES main.c rank.c
  LIBRARIES cusparse cublas)
