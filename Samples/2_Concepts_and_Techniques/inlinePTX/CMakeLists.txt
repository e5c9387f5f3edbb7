cmake_minimum_required(VERSION 3.20...4.1)
project(inlinePTX NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(inlinePTX
  SUMMARY "Inline PTX: sums rounded down and up that enclose the truth, and the cycle counter"
  LEVEL intermediate
  APIS asm add.rm.f32 add.rp.f32 %clock64
  REPLACES clock interval
  SOURCES main.c enclose.cu)
