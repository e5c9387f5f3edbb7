cmake_minimum_required(VERSION 3.20...4.1)
project(expressionCompiler NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(expressionCompiler
  SUMMARY "Compiles a small language of your formulas to NVVM IR, and runs it on the GPU"
  LEVEL advanced
  APIS nvvmAddModuleToProgram nvvmCompileProgram cudaLibraryLoadData
  SOURCES main.c parse.c generate.c interpret.c
  EMBED map.ll
  LIBRARIES nvvm
  MIN_TOOLKIT 12.8)
